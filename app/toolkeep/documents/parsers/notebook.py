"""Jupyter's notebooks."""

import json
import re
from collections.abc import Iterator
from typing import Any

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers.output import Text
from toolkeep.text.encoding import decode
from toolkeep.text.webpage import text_of_html

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_EMBEDDED = re.compile(r"(data:[\w/+.-]+;base64,)[A-Za-z0-9+/=]{100,}")
_BARE_NAME = re.compile(r"<[\w.]+(?: object)?(?: at 0x\w+)?>")
_OLD_TYPES = {"text": "text/plain", "html": "text/html", "png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg"}


def read(data: bytes, text: Text) -> None:
    try:
        notebook = json.loads(decode(data)[0], strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable(f"is damaged: it is not valid JSON at line {error.lineno}") from None
    if "cells" not in notebook and "worksheets" not in notebook:
        raise Unreadable("is not a notebook: it has no list of cells")
    cells = [cell for sheet in notebook.get("worksheets") or [notebook] for cell in sheet.get("cells", [])]
    for number, cell in enumerate(cells, 1):
        kind, source = cell.get("cell_type", "code"), _joined(cell.get("source") or cell.get("input"))
        lines = [f"[Cell {number}: {kind}]", source if kind == "code" else _EMBEDDED.sub(r"\1…", source)]
        lines += [f"[Attachment: {name}]" for name in cell.get("attachments") or ()]
        if outputs := [line for output in cell.get("outputs") or () for line in _output(output)]:
            lines += ["[Output]", *outputs]
        text.write_exactly("\n".join(filter(None, lines)))


def _output(output: dict[str, Any]) -> Iterator[str]:
    if "traceback" in output:
        said, trace = f"{output.get('ename')}: {output.get('evalue')}", _printed("\n".join(output["traceback"]))
        yield from [trace] if said in trace else [trace, said]
        return
    forms = output.get("data") or {new: output[old] for old, new in _OLD_TYPES.items() if old in output}
    plain = _printed(_joined(forms.get("text/plain")))
    if pictures := [name for name in forms if name.startswith("image/") or "plotly" in name or "vega" in name]:
        yield f"[Plot: {pictures[0]}]"
    if plain and not (_BARE_NAME.fullmatch(plain) and len(forms) > 1):
        yield plain
    elif written := forms.get("text/markdown") or forms.get("text/latex"):
        yield _EMBEDDED.sub(r"\1…", _joined(written))
    elif "application/json" in forms:
        yield json.dumps(forms["application/json"], ensure_ascii=False)
    elif not pictures and (others := sorted(forms.keys() - {"text/plain"})):
        yield text_of_html(_joined(forms.get("text/html"))) or f"[{others[0]}]"


def _printed(text: str) -> str:
    """As a terminal leaves it: a progress bar has only its last state."""
    lines = _COLOUR.sub("", text).rstrip().split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)


def _joined(value: str | list[str] | None) -> str:
    return "".join(value or "").rstrip("\n")
