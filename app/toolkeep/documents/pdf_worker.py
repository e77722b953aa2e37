"""The child process of `pdf.py`. It takes a PDF on stdin, and answers with JSON on stdout."""

import json
import os
import resource
import sys
from contextlib import suppress
from typing import Any

import pypdfium2
import pypdfium2.raw

_LIMITS = {
    resource.RLIMIT_DATA: 768 * 1024 * 1024,
    resource.RLIMIT_CPU: 60,  # The service kills it sooner. This ends it if the service is gone.
    resource.RLIMIT_CORE: 0,
    resource.RLIMIT_FSIZE: 0,
}
_NICENESS = 10
_MOST_CHARACTERS = 16_000_000


def main(task: str) -> None:
    os.nice(_NICENESS)
    for limit, most in _LIMITS.items():
        with suppress(ValueError):  # The system has a lower limit already.
            resource.setrlimit(limit, (most, most))
    try:
        answer = _read(sys.stdin.buffer.read(), with_text=task == "text")
    except pypdfium2.PdfiumError as error:
        answer = {"flaw": "needs a password" if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD else "is damaged"}
    json.dump(answer, sys.stdout)


def _read(data: bytes, *, with_text: bool) -> dict[str, Any]:
    document = pypdfium2.PdfDocument(data)
    texts, characters = [], 0
    for number, page in enumerate(document, 1):
        if with_text and (text := page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip()):
            texts.append(f"[Page {number}]\n{text}")
            if (characters := characters + len(text)) > _MOST_CHARACTERS:
                return {"flaw": f"has more than {_MOST_CHARACTERS} characters"}
        page.close()
    encrypted = pypdfium2.raw.FPDF_GetSecurityHandlerRevision(document) != -1
    return {"pages": len(document), "encrypted": encrypted, "text": "\n\n".join(texts)}
