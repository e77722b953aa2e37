"""`toolkeep audit verify`, `checkpoints` and `public-key`."""

import io
import json
import re
import sys
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from toolkeep.cli.remote import Remote, remote_command
from toolkeep.cli.terminal import local_time, say, show_json
from toolkeep.cli.values import text_or_file
from toolkeep.client.types import Checkpoint, Verification

_PUBLIC_KEY = re.compile("[0-9a-f]{64}")
_SPACE = re.compile(r"[\s\ufeff]*")


@remote_command
def verify(
    remote: Remote,
    file: Annotated[
        Path | None,
        typer.Argument(help="An export to check offline, or - for standard input.", dir_okay=False, allow_dash=True),
    ] = None,
    public_key: Annotated[
        list[str] | None, typer.Option(help="For an export: a key from `audit public-key`, or a file of them.")
    ] = None,
    checkpoint: Annotated[
        list[Path] | None, typer.Option(help="A file of checkpoints that were kept elsewhere.", dir_okay=False)
    ] = None,
) -> None:
    """Check a tenant's log on the service, or an export with no service at all. Exits with 1 if it is not intact."""
    kept = [each for path in checkpoint or () for each in _kept_in(path)]
    if file:
        keys = {key for given in public_key or () for key in _keys_in(given)} or {each["public_key"] for each in kept}
        outcome = _verify_file(file, keys, kept)
    elif public_key:
        raise typer.BadParameter("name the export to check with it.", param_hint="--public-key")
    else:
        outcome = remote.client.verify_audit(kept)
    if remote.as_json:
        show_json(outcome)
    else:
        _explain(outcome)
    raise typer.Exit(0 if outcome["ok"] else 1)


@remote_command
def checkpoints(
    remote: Remote, limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many to show.")] = 20
) -> None:
    """Show the latest signed checkpoints. Keep what --json prints elsewhere, for `audit verify --checkpoint`."""
    remote.show_all(
        islice(remote.client.audit_checkpoints(page_size=min(limit, 1000)), limit),
        {
            "SIGNED": lambda each: local_time(each["time"]),
            "KIND": lambda each: each["kind"],
            "POSITION": lambda each: each["position"],
            "ROWS": lambda each: each["rows"],
            "HASH": lambda each: each["hash"],
        },
        if_empty="No rows have been sealed yet.",
    )


@remote_command
def public_key(remote: Remote) -> None:
    """Print the keys that verify this service's exports, the current one first."""
    keys = remote.client.audit_chain()["public_keys"]
    if remote.as_json:
        show_json(keys)
    else:
        say("\n".join(keys))


def _verify_file(file: Path, keys: set[str], kept: list[Checkpoint]) -> Verification:
    from toolkeep.audit.checkpoints import Checkpoint as Signed
    from toolkeep.audit.export_file import verify_export

    if not keys:
        message = (
            "give the service's key, from `toolkeep audit public-key`. The export's own word for it proves nothing."
        )
        raise typer.BadParameter(message, param_hint="--public-key")
    with cast(io.BufferedReader, sys.stdin.buffer) if str(file) == "-" else file.open("rb") as stream:
        outcome = verify_export(stream, keys, [Signed.model_validate(each) for each in kept])
    return cast(Verification, outcome.model_dump(mode="json"))


def _keys_in(given: str) -> list[str]:
    if _PUBLIC_KEY.fullmatch(key := given.strip().lower()):
        return [key]
    text = text_or_file(f"@{given.removeprefix('@')}", "--public-key").lower()
    words = re.findall(r"\w+", text)
    if not words or not all(map(_PUBLIC_KEY.fullmatch, words)):
        raise typer.BadParameter(f"{given} must hold only keys of 64 hexadecimal digits.", param_hint="--public-key")
    return words


def _kept_in(path: Path) -> list[Checkpoint]:
    """Whatever `--json` or the API gave, once or appended again and again."""
    from toolkeep.audit.checkpoints import Checkpoint as Signed

    text, at, found = text_or_file(f"@{path}", "--checkpoint"), 0, []
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = json.JSONDecoder().raw_decode(text, space.end())
            found += [Signed.model_validate(each) for each in _unwrapped(value)]
    except ValueError as error:
        reason = error if isinstance(error, json.JSONDecodeError) else "it holds something else"
        raise typer.BadParameter(f"{path} is not a file of checkpoints: {reason}.", param_hint="--checkpoint") from None
    if not found:
        raise typer.BadParameter(f"{path} holds no checkpoint.", param_hint="--checkpoint")
    return [cast(Checkpoint, each.model_dump(mode="json")) for each in dict.fromkeys(found)]


def _unwrapped(value: Any) -> list[Any]:
    for wrapper in ("items", "last", "checkpoint"):
        if isinstance(value, dict) and wrapper in value:
            value = value[wrapper] or []
    return value if isinstance(value, list) else [value]


def _explain(outcome: Verification) -> None:
    if problem := outcome["problem"]:
        place = f" at line {problem['line']}" if problem["line"] else ""
        say(f"FAILED{place}: {problem['message']}\nRows found intact before that: {outcome['checked']}.")
        return
    last, start = outcome["last"], outcome["start"]
    whose = f" of {last['tenant']}, sealed up to {local_time(last['time'])}" if last else ""
    say(f"Intact: {outcome['checked']} rows{whose}.")
    if outcome["erased"]:
        say(f"Erased by the service, with a signed proof: {outcome['erased']} of them.")
    if start:
        say(f"Retention removed the first {start['position']} rows, from before {local_time(start['oldest'])}.")
    say(f"The longest that a row waited to be sealed: {outcome['longest_unsealed_seconds']:.0f} s.")
    if outcome["compared"]:
        say(f"Kept checkpoints that match: {outcome['compared']}.")
    else:
        say("Only a checkpoint that was kept elsewhere (--checkpoint) can show that the log's end was not cut off.")
