"""What a worker does: it takes one task on standard input, and answers there."""

import gc
import json
from collections.abc import Callable
from typing import Any

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers import pdf
from toolkeep.documents.parsers.choice import parse
from toolkeep.documents.wire import LENGTHS

Answer = tuple[dict[str, Any], list[bytes]]


def warm_up() -> None:
    """Does once, in the launcher, what each worker would otherwise do first."""
    pdf.warm_up()


def serve() -> None:
    gc.disable()  # Parsers make many objects and few cycles, and the process is about to end.
    with open(0, "rb", closefd=False) as channel:
        task_size, data_size = LENGTHS.unpack(channel.read(LENGTHS.size))
        task, data = json.loads(channel.read(task_size)), channel.read(data_size)
    head, body = _answer(task, data)
    encoded = json.dumps(head).encode()
    with open(0, "wb", closefd=False) as answer:
        answer.writelines([LENGTHS.pack(len(encoded), sum(map(len, body))), encoded, *body])


def _answer(task: dict[str, Any], data: bytes) -> Answer:
    try:
        return _TASKS[task.pop("do")](data, **task)
    except Unreadable as error:
        return {"flaw": error.flaw.cause}, []
    except (MemoryError, ImportError):  # The exit status tells of these. The second is no flaw of the file.
        raise
    except RecursionError:
        return {"flaw": "is nested too deeply to read"}, []
    except BaseException:  # Parsers raise many types for damaged input, and a panic in Rust is no `Exception`.
        return {"flaw": "is damaged"}, []


def _extract(data: bytes, kind: str) -> Answer:
    text = parse(kind, data)
    return {"parts": text.parts, "scans": text.scans}, text.pieces


def _draw(data: bytes, pages: list[int]) -> Answer:
    pictures = pdf.draw(data, pages)
    return {"sizes": [len(each) for each in pictures]}, pictures


def _inspect(data: bytes) -> Answer:
    pages, is_encrypted = pdf.inspect(data)
    return {"pages": pages, "is_encrypted": is_encrypted}, []


_TASKS: dict[str, Callable[..., Answer]] = {"extract": _extract, "draw": _draw, "inspect": _inspect}
