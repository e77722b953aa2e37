"""Running text, from anydoc's model of a document. Its own Markdown would escape words and put marks inside them."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import anydoc

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers.output import LOCKED, Text, aside, row
from toolkeep.text.superscripts import marked

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}


def read(data: bytes, form: anydoc.Format, text: Text) -> None:
    """anydoc does not tell what is raised. In `doc` and `rtf`, the caller has made italics stand for that."""
    try:
        document = anydoc.to_document(data, form)  # This call, unlike `to_markdown`, has no way to a hosted service.
    except anydoc.EncryptedError:
        raise Unreadable(LOCKED) from None
    except anydoc.ResourceLimitError:
        raise Unreadable("is too large: it unpacks to more than its parser takes") from None
    except anydoc.UnsupportedError:
        raise Unreadable("is in a version of its format that cannot be read") from None
    notes = document.notes
    writer = _Writer({note.id: number for number, note in enumerate(notes, 1)}, form in ("doc", "rtf"))
    text.write(*writer.lines(document.blocks))
    for number, note in enumerate(notes, 1):
        text.write(f"[^{number}]: {' '.join(writer.lines(note.blocks)).strip()}")


class _Writer:
    def __init__(self, note_numbers: dict[str, int], italic_is_raised: bool) -> None:
        self._italic_is_raised = italic_is_raised
        self._note_numbers = note_numbers

    def lines(self, blocks: Iterable[anydoc.Block]) -> Iterator[str]:
        for block in blocks:
            if (content := block.content) is not None:
                if words := self._paragraph(content):
                    yield f"{'#' * block.level} {words}" if block.level else words
            elif listing := block.list:
                yield from self._items(listing)
            elif table := block.table:
                yield from self._rows(table)
            elif inner := block.blocks:
                yield from (f"> {line}" for line in self.lines(inner))
            elif block.text:
                yield block.text

    def _paragraph(self, inlines: list[anydoc.Inline]) -> str:
        """Links' addresses follow the paragraph, where they split no sentence."""
        links: list[str] = []
        words = self._words(inlines, links).rstrip()
        return " ".join([words, *(f"<{each}>" for each in links if each.removeprefix("mailto:") not in words)])

    def _words(self, inlines: list[anydoc.Inline], links: list[str]) -> str:
        pieces = []
        for is_struck, run in groupby(inlines, lambda inline: bool(inline.style and inline.style.strike)):
            words = "".join([self._inline(each, links) for each in run])
            pieces.append(f"~~{words}~~" if is_struck and words.strip() else words)
        return "".join(pieces)

    def _inline(self, inline: anydoc.Inline, links: list[str]) -> str:
        match inline.kind:
            case "link":
                if inline.target and inline.target.kind == "external":
                    links.append(inline.target.value)
                return self._words(inline.content or [], links)
            case "image":
                return aside("Picture", inline.alt or "") or "[Picture]"
            case "note_ref":
                return f"[^{self._note_numbers.get(inline.note_id or '', '?')}]"
            case "line_break":
                return "\n"
            case "checkbox":
                return "[x] " if inline.checked else "[ ] "
            case "math":
                return f"${inline.text}$"
        is_raised = self._italic_is_raised and inline.style and inline.style.italic
        return marked(inline.text or "") if is_raised else inline.text or ""

    def _items(self, listing: anydoc.List) -> Iterator[str]:
        for number, item in enumerate(listing.items, listing.start):
            first, *others = list(self.lines(item.blocks)) or [""]
            yield f"{item.marker_label or _marker(listing.marker, number)} {first}"
            yield from (f"  {line}" for line in others)

    def _rows(self, table: anydoc.Table) -> Iterator[str]:
        for slots in table.grid:
            cells = [list(self.lines(slot.cell.blocks)) if slot.cell else [] for slot in slots]
            if table.kind == "layout":
                yield from (line for lines in cells for line in lines)
            elif line := row(" ".join(lines) for lines in cells):
                yield line


def _marker(style: str, number: int) -> str:
    if style == "bullet":
        return "-"
    label = str(number)
    if style.endswith("alpha") and 0 < number < 1000:
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("roman") and 0 < number < 4000:
        label = ""
        for value, letters in _ROMAN.items():
            times, number = divmod(number, value)
            label += letters * times
    return f"{label.upper() if style.startswith('upper') else label}."
