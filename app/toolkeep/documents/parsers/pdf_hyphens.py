"""Makes whole again the words that a PDF splits at the end of a line."""

import re
import string

HYPHEN = "\ufffe"
"""What PDFium puts for a hyphen that ends a line."""

_SPLIT = re.compile(rf"{HYPHEN}\n?([\w{HYPHEN}]{{0,40}})")
_WORD_END = re.compile(r"[\w-]*\Z")
_PUNCTUATION = string.punctuation + "“”‘’„«»"
# They seldom start a word that was split by chance, and often one that has a hyphen of its own.
_PREFIXES = {"non", "self", "well", "cross", "half", "third", "long", "short", "full", "high", "low", "e"}


def mend_hyphens(pages: list[str]) -> list[str]:
    """A hyphen goes, as in "termi-nation", unless the document suggests that it belongs, as in "third-party"."""
    if not any(HYPHEN in page for page in pages):
        return pages
    whole = {word for page in pages for word in page.replace(f"{HYPHEN}\n", HYPHEN).split()}
    words = {word.strip(_PUNCTUATION).lower() for word in whole}

    def mended(split: re.Match[str]) -> str:
        before = _WORD_END.search(split.string[max(0, split.start() - 40) : split.start()])
        after = split[1].replace(HYPHEN, "")
        return "-" * _belongs(before[0] if before else "", after, words) + after

    return [_SPLIT.sub(mended, page) for page in pages]


def _belongs(before: str, after: str, words: set[str]) -> bool:
    if not (before[-1:].isalpha() and after[:1].isalpha()):
        return True
    start, end = before.lower(), after.lower()
    if start + end in words:
        return False
    if f"{start}-{end}" in words or "-" in start or start in _PREFIXES or before.isupper() != after.isupper():
        return True
    return after.istitle() or (min(len(start), len(end)) > 3 and start in words and end in words)
