"""Makes whole again the words that a PDF splits at the end of a line."""

import re
import string
from collections.abc import Iterator

from toolkeep.documents.parsers.output import aside

HYPHEN = "\ufffe"
"""What PDFium puts for a hyphen that ends a line."""

_SPLIT = re.compile(rf"{HYPHEN}\n?([\w{HYPHEN}]{{0,40}})")
_PUNCTUATION = string.punctuation + "“”‘’„«»"
# They seldom start a word that was split by chance, and often one that has a hyphen of its own.
_FIRST_WORDS = {"self", "well", "third", "e"}
# These do both.
_PREFIXES = {"anti", "co", "cross", "end", "full", "half", "high", "long", "low", "multi", "non", "post", "pre", "sub"}


def mend_hyphens(pages: list[str]) -> Iterator[str]:
    """A hyphen goes, as in "termi-nation", unless the document suggests that it belongs, as in "third-party".

    Where either could be meant, the page ends with the other spelling, so that a search finds both.
    """
    if not any(HYPHEN in page for page in pages):
        yield from pages
        return
    whole = {word for page in pages for word in page.replace(f"{HYPHEN}\n", HYPHEN).split()}
    words = {word.strip(_PUNCTUATION).lower() for word in whole}
    doubtful: list[str] = []

    def mended(split: re.Match[str]) -> str:
        before = re.split(r"[^\w-]", split.string[max(0, split.start() - 40) : split.start()])[-1]
        after = split[1].replace(HYPHEN, "")
        belongs = _belongs(before, after, words)
        if belongs is None:
            doubtful.append(f"{before}-{after}")
        return f"-{after}" if belongs else after

    for page in pages:
        doubtful.clear()
        page = _SPLIT.sub(mended, page)
        yield "\n".join([page, aside("Or with a hyphen", ", ".join(doubtful))]) if doubtful else page


def _belongs(before: str, after: str, words: set[str]) -> bool | None:
    if not (before[-1:].isalpha() and after[:1].isalpha()):
        return True
    start, end = before.lower(), after.lower()
    if start + end in words:
        return False
    if f"{start}-{end}" in words or "-" in start or before.isupper() != after.isupper() or after.istitle():
        return True
    if start in _FIRST_WORDS:
        return True
    is_doubtful = start in _PREFIXES or any(len(half) > 2 and half in words for half in (start, end))
    return None if is_doubtful or (len(end) > 4 and end.endswith("ed")) else False
