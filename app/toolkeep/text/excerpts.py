"""Masks a page by what surrounds it in the file. A page can start or end inside a secret, or after its name."""

from toolkeep.text.paging import TextPage, _line_start
from toolkeep.text.secrets import mask_bytes

_CONTEXT_BYTES = 16 * 1024  # More than the largest private key.


def masked_page(text: bytes, page: TextPage, offset: int, column: int) -> dict[str, str] | None:
    """The page's content with its masked form, for `Output.log_as`. None if the two are the same."""
    start = _line_start(text, offset) + column - 1
    content = page.content.encode()
    lead = min(start, _CONTEXT_BYTES)
    window = text[start - lead : start + len(content) + _CONTEXT_BYTES]
    if (masked := mask_bytes(window)) == window:
        return None
    if page.resume and page.resume[0] == offset:  # One cut line, which a notice follows.
        masked = masked[: lead + page.resume[1] - column]
    rows = []
    for row, line in zip(content.split(b"\n"), masked[lead:].split(b"\n"), strict=False):
        number, tab, shown = row.partition(b"\t")
        rows.append(number + tab + line + shown[len(line) :])
    return {page.content: b"\n".join(rows).decode()}
