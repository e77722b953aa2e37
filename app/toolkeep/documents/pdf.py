"""Opens a PDF in a child process, since a bad one can crash or stall its parser."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

from toolkeep.core.json_values import well_formed

_START = "import sys; sys.path[:] = sys.argv[2:]; from toolkeep.documents.pdf_worker import main; main(sys.argv[1])"


class UnreadablePdf(Exception):
    """Its message completes "The PDF …"."""


@dataclass(frozen=True, slots=True)
class Pdf:
    pages: int
    encrypted: bool
    text: str


def read_pdf(data: bytes, seconds: float, *, with_text: bool = False) -> Pdf:
    """Opens every page, and blocks for at most `seconds`. Raises `UnreadablePdf`."""
    command = [sys.executable, "-I", "-c", _START, "text" if with_text else "check", *map(os.path.abspath, sys.path)]
    try:
        done = subprocess.run(
            command, input=data, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env={}, cwd="/", timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise UnreadablePdf("takes too long to read") from None
    if done.returncode:
        raise UnreadablePdf("is damaged, or takes too much memory to read")
    answer = json.loads(done.stdout)
    if "flaw" in answer:
        raise UnreadablePdf(answer["flaw"])
    return Pdf(answer["pages"], answer["encrypted"], well_formed(answer["text"]))
