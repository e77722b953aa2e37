"""A web page as text for a model: all that a reader sees, except the navigation."""

import re
from collections.abc import Mapping

from toolkeep.core.offload import checkpoint
from toolkeep.text.markdown import Event, to_markdown, to_searchable_text

_FED_BYTES = 4096
# libxml2 compares a stray end tag with every open element, so a page's unclosed elements are kept near this number.
_DEEPEST = 2048
_READ_AS_TEXT = {"script", "style", "title", "iframe", "noembed", "noframes", "textarea", "xmp", "plaintext", "pre"}
_NEVER_SHOWN = {"script", "style", "title", "desc", "metadata", "iframe", "noembed", "datalist", "annotation"}
_HIDING_STYLE = re.compile(r"(?<![\w-])display\s*:\s*none", re.IGNORECASE)
# Navigation or a hidden element is kept if it holds one of these: it was left unclosed, or a script shows it.
_SIGNS_OF_CONTENT = {"body", "main", "article", "section", "h1", "pre"}
# These have no end tag. lxml does not know that, and puts what follows them inside them.
_EMPTY = {"embed", "source", "track", "wbr", "keygen", "bgsound"}
# A menu is mostly links. With more text than this outside its links, an element is more than a menu.
_MOST_UNLINKED_CHARACTERS = 200


def read_html(html: str, url: str) -> tuple[str | None, str]:
    """The title, and the page as Markdown."""
    page = _parse(html, keep_all=False)
    if text := to_markdown(page.events, url):
        return page.title, text
    return page.title, to_markdown(_parse(html, keep_all=True).events, url)  # A table of contents, for example.


def text_of_html(html: str) -> str:
    """For HTML that is a document, such as a mail. Nothing is left out as navigation, or for being hidden."""
    return to_searchable_text(_parse(html, keep_all=True).events)


def _parse(html: str, *, keep_all: bool) -> "_Page":
    import lxml.etree  # It takes a long time to load, and most processes never need it.

    # A target gets the whole page, where a tree would end at the 2,048th unclosed tag.
    page = _Page(keep_all)
    parser = lxml.etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    data = html.encode() or b" "
    start = 0
    while start < len(data):
        checkpoint()
        is_too_deep, events_before = page.depth > _DEEPEST, len(page.events)
        # End tags can be put in only right after a tag of the page's own, so it is then fed a tag at a time.
        end = (data.find(b">", start) + 1 or len(data)) if is_too_deep else start + _FED_BYTES
        parser.feed(data[start:end])
        if is_too_deep and len(page.events) > events_before and page.may_close_now:
            parser.feed(page.end_tags(down_to=_DEEPEST // 2).encode())
        start = end
    parser.close()
    return page


class _Page:
    """lxml calls its methods as it parses. It keeps the events of the elements that are to be shown."""

    def __init__(self, keep_all: bool) -> None:
        self.title: str | None = None
        self.events: list[Event] = []
        self._keep_all = keep_all
        # For each open element: its place in `events`, its attributes, and `_unlinked_characters` at its start.
        self._open: list[tuple[int, Mapping[str, str], int]] = []
        self._unlinked_characters = 0
        self._open_links = 0
        self._last_sign_of_content = -1
        self._open_drawings = 0

    @property
    def depth(self) -> int:
        return len(self._open)

    @property
    def may_close_now(self) -> bool:
        """Whether the last thing read is the start of an element in which an end tag is markup."""
        last = self.events[-1]
        return not isinstance(last, str) and last[1] is not None and last[0] not in _READ_AS_TEXT

    def end_tags(self, *, down_to: int) -> str:
        return "".join(f"</{self.events[place][0]}>" for place, _, _ in reversed(self._open[down_to:]))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _SIGNS_OF_CONTENT:
            self._last_sign_of_content = len(self.events)
        self._open_drawings += tag == "svg"
        self._open_links += tag == "a"
        self._open.append((len(self.events), attributes, self._unlinked_characters))
        self.events.append((tag, attributes))

    def data(self, text: str) -> None:
        self._unlinked_characters += 0 if self._open_links else len(text.strip())
        self.events.append(text)

    def end(self, tag: str) -> None:
        start, attributes, unlinked_before = self._open.pop()
        self._open_links -= tag == "a"
        self._open_drawings -= tag == "svg"
        if tag == "title" and self.title is None and not self._open_drawings:
            self.title = (
                " ".join("".join(each for each in self.events[start:] if isinstance(each, str)).split()) or None
            )
        may_leave_out = not self._keep_all and self._last_sign_of_content < start and tag not in _EMPTY
        is_menu = (tag == "nav" or attributes.get("role") == "navigation") and (
            self._unlinked_characters - unlinked_before <= _MOST_UNLINKED_CHARACTERS
        )
        if _is_never_shown(tag, attributes) or (may_leave_out and (is_menu or _is_hidden(attributes))):
            del self.events[start:]
            self._unlinked_characters = unlinked_before
            self._last_sign_of_content = min(self._last_sign_of_content, start - 1)
        else:
            self.events.append((tag, None))

    def close(self) -> None:
        """lxml requires it."""


def _is_never_shown(tag: str, attributes: Mapping[str, str]) -> bool:
    return tag in _NEVER_SHOWN or (tag == "template" and "shadowrootmode" not in attributes)


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    # A click or a search opens these. React sends the late parts of a page hidden, under IDs that start with "S:".
    opens = attributes.get("role") in ("tabpanel", "region") or attributes.get("hidden") == "until-found"
    if opens or attributes.get("id", "").startswith("S:"):
        return False
    return "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", "")) is not None
