"""The lines of a whole export, and its verification with no server or database."""

import base64
import io
import re
from collections.abc import Collection, Iterator, Sequence
from uuid import UUID

from pydantic import BaseModel, ConfigDict, ValidationError

from toolkeep.audit.checkpoints import Checkpoint
from toolkeep.audit.handovers import Handover, LogKeys
from toolkeep.audit.verifier import Broken, Seen, Verification, Verifier

_MARK = b'{"checkpoint":'
_HANDOVER = b'{"handover":'
_ROW_ID = re.compile(rb'\{"id":"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"')
_LONGEST_LINE = 256 * 1024 * 1024
_NOT_WHOLE = (
    "This does not start as a whole export does. CSV cannot be verified, and neither can an export that was "
    "filtered, that spans tenants, or that was made with a key limited to some workspaces."
)


class _MarkLine(BaseModel):
    model_config = ConfigDict(extra="forbid")

    checkpoint: Checkpoint
    entries: str


class _HandoverLine(BaseModel):
    model_config = ConfigDict(extra="forbid")

    handover: Handover


def handover_line(handover: Handover) -> bytes:
    """These come first, in the export of a log that was imported."""
    return _HandoverLine(handover=handover).model_dump_json().encode()


def checkpoint_line(checkpoint: Checkpoint, entries: bytes) -> bytes:
    return _MarkLine(checkpoint=checkpoint, entries=base64.b64encode(entries).decode()).model_dump_json().encode()


def verify_export(file: io.BufferedReader, public_keys: Collection[str], kept: Sequence[Checkpoint]) -> Verification:
    keys = LogKeys(public_keys)
    verifier = Verifier(keys, None, kept)
    begun = ended = False
    number = 0
    try:
        for number, line in _lines(file):
            if ended:
                raise Broken("inserted", "Something follows the export's end mark.", line=number)
            if not begun and line.startswith(_HANDOVER):
                keys.add(_read_handover(line, number))
                continue
            mark, entries = _read_mark(verifier, line, number) if line.startswith(_MARK) else (None, b"")
            if not begun and not (mark and mark.kind == "start"):
                raise Broken("unverifiable", _NOT_WHOLE, line=number)
            begun = True
            if mark:
                verifier.checkpoint(mark, entries, number)
                ended = mark.kind == "end"
            else:
                found = _ROW_ID.match(line)
                verifier.row(Seen.of(line, UUID(found[1].decode()) if found else None, number))
        if not ended:
            _fail_at_the_cut(verifier, number)
        verifier.finish(number)
    except Broken as broken:
        return verifier.outcome(broken.problem)
    return verifier.outcome()


def _read_handover(line: bytes, number: int) -> Handover:
    try:
        return _HandoverLine.model_validate_json(line).handover
    except ValidationError:
        raise Broken("bad_checkpoint", "The record of the log's import cannot be read.", line=number) from None


def _read_mark(verifier: Verifier, line: bytes, number: int) -> tuple[Checkpoint, bytes]:
    try:
        parsed = _MarkLine.model_validate_json(line)
        return parsed.checkpoint, base64.b64decode(parsed.entries, validate=True)
    except (ValidationError, ValueError):
        verifier.close_rows(number)  # A problem in the rows above comes first.
        raise Broken("bad_checkpoint", "The checkpoint cannot be read.", line=number) from None


def _fail_at_the_cut(verifier: Verifier, last_line: int) -> None:
    try:
        verifier.close_rows(last_line + 1)
    except Broken as broken:
        if broken.problem.line != last_line + 1:
            raise
    message = "The export stops before its end mark: it was cut short." if last_line else "The file is empty."
    raise Broken("cut_off", message, position=verifier.position + 1, line=last_line + 1)


def _lines(file: io.BufferedReader) -> Iterator[tuple[int, bytes]]:
    """As UTF-8, however an editor or a shell's redirection has saved them since."""
    utf16 = file.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")
    encoding, errors = ("utf-16", "replace") if utf16 else ("utf-8-sig", "surrogateescape")
    text = io.TextIOWrapper(file, encoding, errors, newline="\n")
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
            if stripped := line.strip(" \t\r\n"):
                yield number, stripped.encode(errors="surrogateescape")
    finally:
        if not file.closed:
            text.detach()
