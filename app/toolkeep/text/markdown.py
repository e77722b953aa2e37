"""Writes parsed HTML as Markdown, in one pass, with every word and with code exactly as it is.

markdownify and html-to-markdown indent code in lists, put it on one line in tables, and fail on deep nesting.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urljoin

from toolkeep.core.offload import checkpoint
from toolkeep.text.superscripts import marked, settled

Event = str | tuple[str, Mapping[str, str] | None]
"""Text, a start tag with its attributes, or an end tag with None."""

_SPACE, _LINE, _PARAGRAPH = " ", "\n", "\n\n"
_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_CODE_BLOCKS = {"pre", "textarea", "xmp", "listing", "plaintext"}
_GAPS = {
    **dict.fromkeys(("button", "label", "select", "option", "text", "rt", "img", "input"), _SPACE),
    **dict.fromkeys(("optgroup", "mi", "mn", "mo", "mtext", "mtd"), _SPACE),
    **dict.fromkeys(("br", "div", "li", "dt", "dd", "tr", "summary", "legend", "figcaption", "center"), _LINE),
    **dict.fromkeys(("p", "hr", "dl", "table", "caption", "blockquote", "address", "figure", "details"), _PARAGRAPH),
    **dict.fromkeys(("main", "article", "section", "aside", "header", "footer", "nav", "form"), _PARAGRAPH),
    **dict.fromkeys(("fieldset", "dialog", "noscript", "hgroup", "search", *_HEADINGS), _PARAGRAPH),
}
_MARKS = {
    **dict.fromkeys(("b", "strong"), ("**", "**")),
    **dict.fromkeys(("i", "em"), ("*", "*")),
    **dict.fromkeys(("s", "del", "strike"), ("~~", "~~")),
    "code": ("`", "`"),
    "q": ("“", "”"),
    "sup": ("^(", ")"),
    # MathML. Without these a half would read as 12.
    "mfrac": ("frac(", ")"),
    "msqrt": ("sqrt(", ")"),
    "mroot": ("root(", ")"),
    "msup": ("pow(", ")"),
    "msub": ("sub(", ")"),
    "msubsup": ("subsup(", ")"),
    "mrow": ("{", "}"),
}
_STYLED_AS_CODE = re.compile(r"white-space\s*:\s*pre(?![\w-])", re.IGNORECASE)
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")
# These three keep a small page from making a vast text.
_DEEPEST_INDENT = 24
_WIDEST_SPAN = 32
_MOST_LINK_CHARACTERS = 8_000_000


def to_markdown(events: Iterable[Event], url: str) -> str:
    return _Converter(url).convert(iter(events))


def to_searchable_text(events: Iterable[Event]) -> str:
    """With no marks inside a sentence, so that it is found as people type it. Links' addresses come last."""
    converter = _UnmarkedConverter()
    return "\n".join([settled(converter.convert(iter(events))), *(f"[Link: {each}]" for each in converter.links)])


class _Writer:
    """Holds back gaps and opening marks until a word follows, so that empty elements leave nothing behind."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.indent = ""
        self.in_cell = self.is_raised = False
        self._gap = ""
        self._marks: list[str] = []
        self._after_code = False

    def gap(self, gap: str) -> None:
        """The widest of several gaps in a row counts. A table's cell stays on its line."""
        self._gap = max(self._gap, _SPACE if gap and self.in_cell else gap, key=("", _SPACE, _LINE, _PARAGRAPH).index)

    def leave_cell(self) -> None:
        """A cell that holds a table or a main heading only lays out the page, so what follows gets its own lines."""
        self.in_cell = False
        self.gap(_PARAGRAPH)

    def text(self, text: str) -> None:
        self.gap(_SPACE * text[:1].isspace())
        if words := " ".join((marked(text) if self.is_raised else text).split()):
            self.write(words.replace("|", r"\|") if self.in_cell else words)
            self.gap(_SPACE * text[-1].isspace())

    def write(self, words: str) -> None:
        self.pieces += [self._gap if self.pieces else "", self.indent if "\n" in self._gap else "", *self._marks, words]
        self._gap, self._marks, self._after_code = "", [], False

    def open_mark(self, mark: str) -> None:
        self._marks.append(mark)

    def close_mark(self, mark: str) -> None:
        if self._marks:
            self._marks.pop()
        elif mark and self._after_code:
            self.write(mark)
        else:
            self.pieces.append(mark)

    def code_block(self, code: str, language: str) -> None:
        """At the margin, even in a list or a table: an indent would become part of what the model copies."""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        self.pieces += [_PARAGRAPH * bool(self.pieces), fence, language, "\n", code.removesuffix("\n"), "\n", fence]
        self._gap, self._after_code, self.in_cell = _PARAGRAPH, True, False


@dataclass(slots=True)
class _Table:
    row: int = 0
    column: int = 0
    has_header: bool = False
    spanned_until: dict[int, int] = field(default_factory=dict)
    """For each column, the row in which the cell above no longer covers it."""


class _Converter:
    def __init__(self, url: str) -> None:
        self._out = _Writer()
        self._base = url
        self._link_characters = 0
        self._next_numbers: list[int | None] = [None]  # For each open list. None stands for bullets.
        self._tables = [_Table()]
        self._at_end: list[list[Callable[[], object]]] = []  # What to do when each open element ends.

    def convert(self, events: Iterator[Event]) -> str:
        for event in events:
            if isinstance(event, str):
                self._out.text(event)
                continue
            tag, attributes = event
            if attributes is None:
                for step in self._at_end.pop():
                    step()
                self._out.gap(_GAPS.get(tag, ""))
            elif tag in _CODE_BLOCKS or (tag == "div" and _STYLED_AS_CODE.search(attributes.get("style", ""))):
                code, language = _read_code(events, attributes)
                if code.strip():
                    self._out.code_block(code, language)
            else:
                checkpoint()
                self._out.gap(_GAPS.get(tag, ""))
                self._at_end.append(self._start(tag, attributes))
        return "".join(self._out.pieces)

    def _start(self, tag: str, attributes: Mapping[str, str]) -> list[Callable[[], object]]:
        """Begins an element, and returns the steps that end it."""
        out = self._out
        if tag in _MARKS:
            return self._marked(*_MARKS[tag])
        if tag in _HEADINGS:
            if tag in ("h1", "h2"):
                out.leave_cell()
            return self._marked(_HEADINGS[tag], "")
        match tag:
            case "a" if address := self._address(attributes.get("href", "")):
                return self._marked("[", f"]({address})")
            case "blockquote":
                return self._indented("> ")
            case "ul" | "ol" | "menu":
                gap = _LINE if len(self._next_numbers) > 1 else _PARAGRAPH
                out.gap(gap)
                self._next_numbers.append(_number(attributes, "start", 1) if tag == "ol" else None)
                return [*self._indented("  " if gap == _LINE else ""), self._next_numbers.pop, partial(out.gap, gap)]
            case "li":
                return self._marked(self._item_mark(attributes), "")
            case "table":
                out.leave_cell()
                self._tables.append(_Table())
                return [self._tables.pop]
            case "tr":
                return [self._end_row]
            case "td" | "th":
                return self._cell(attributes)
            case "img" if label := " ".join(attributes.get("alt", "").split()):
                out.text(f"![{label}]({self._address(attributes.get('src', ''))})")
            case "input":
                out.text(_shown_in_input(attributes))
            case "optgroup":
                out.text(attributes.get("label", ""))
            case "base":
                self._base = self._address(attributes.get("href", "")) or self._base
        return []

    def _marked(self, opening: str, closing: str) -> list[Callable[[], object]]:
        self._out.open_mark(opening)
        return [partial(self._out.close_mark, closing)]

    def _indented(self, more: str) -> list[Callable[[], object]]:
        before = self._out.indent
        self._out.indent = (before + more)[:_DEEPEST_INDENT]
        return [partial(setattr, self._out, "indent", before)]

    def _item_mark(self, attributes: Mapping[str, str]) -> str:
        if (number := self._next_numbers[-1]) is None:
            return "- "
        number = _number(attributes, "value", number)
        self._next_numbers[-1] = number + 1
        return f"{number}. "

    def _cell(self, attributes: Mapping[str, str]) -> list[Callable[[], object]]:
        """A cell that spans rows or columns leaves empty ones there, so that each value stays under its heading."""
        table, out = self._tables[-1], self._out
        first = table.column
        while table.spanned_until.get(table.column, 0) > table.row:
            table.column += 1
        out.gap(_SPACE)
        out.write("| " * (table.column - first) + "|")
        out.gap(_SPACE)
        width = min(max(_number(attributes, "colspan", 1), 1), _WIDEST_SPAN)
        for column in range(table.column, min(table.column + width, _WIDEST_SPAN)):
            table.spanned_until[column] = table.row + _number(attributes, "rowspan", 1)
        table.column += width
        out.in_cell = True
        return [partial(self._end_cell, width)]

    def _end_cell(self, width: int) -> None:
        self._out.in_cell = False
        if width > 1:
            self._out.text(" |" * (width - 1))

    def _end_row(self) -> None:
        table, out = self._tables[-1], self._out
        if table.column:
            out.text(" |")
            if not table.has_header:
                out.gap(_LINE)
                out.write("|---" * table.column + "|")
                table.has_header = True
        table.row, table.column = table.row + 1, 0

    def _address(self, link: str) -> str:
        """Absolute, or empty for a link that leads to no other page."""
        link = link.strip()
        if not link or link.lower().startswith(("#", "javascript:", "data:")):
            return ""
        self._link_characters += len(self._base)
        with suppress(ValueError):
            link = urljoin(self._base, link) if self._link_characters < _MOST_LINK_CHARACTERS else link
        return "%20".join(link.split())


class _UnmarkedConverter(_Converter):
    def __init__(self) -> None:
        super().__init__("")
        self.links: dict[str, None] = {}

    def _start(self, tag: str, attributes: Mapping[str, str]) -> list[Callable[[], object]]:
        if tag == "a" and ":" in (address := self._address(attributes.get("href", ""))):
            self.links[address] = None
        if tag == "sup":
            was_raised, self._out.is_raised = self._out.is_raised, True
            return [partial(setattr, self._out, "is_raised", was_raised)]
        return [] if tag in ("a", "b", "strong", "i", "em", "code") else super()._start(tag, attributes)


def _read_code(events: Iterator[Event], attributes: Mapping[str, str]) -> tuple[str, str]:
    """Takes the events up to the end of a code block, and returns its text and its language."""
    pieces: list[str] = []
    classes, depth, button_depth = [attributes.get("class", "")], 1, 0
    for position, event in enumerate(events):
        if isinstance(event, str):
            text = event if position else event.removeprefix("\n")  # HTML drops a newline right after the tag.
            if text and not button_depth:  # A button says "Copy", and is no part of the code.
                pieces.append(text)
            continue
        tag, inner = event
        depth += -1 if inner is None else 1
        if not depth:
            break
        if tag == "button":
            button_depth += -1 if inner is None else 1
        elif tag == "code" and inner:
            classes.append(inner.get("class", ""))
        elif tag == "br":
            pieces += ["\n"] if inner is None else []
        elif _GAPS.get(tag, _SPACE) != _SPACE and pieces and not pieces[-1].endswith("\n"):
            pieces.append("\n")  # Some highlighters put each line in a <div>.
    language = _LANGUAGE.search(" ".join(classes))
    return "".join(pieces), language[1] if language else ""


def _shown_in_input(attributes: Mapping[str, str]) -> str:
    kind = attributes.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return "[x]" if "checked" in attributes else "[ ]"
    return "" if kind in ("hidden", "password") else attributes.get("value") or attributes.get("placeholder", "")


def _number(attributes: Mapping[str, str], name: str, default: int) -> int:
    text = attributes.get(name, "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else default
