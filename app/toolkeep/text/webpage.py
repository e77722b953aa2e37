"""A web page as text for a model."""

import codecs
import re
from typing import Any

from toolkeep.core.json_values import well_formed
from toolkeep.text.encoding import decode

_DECLARED = re.compile(rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_SNIFFED_BYTES = 2048
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Python's names for the encodings of the web. Its other codecs include escapes and some that take quadratic time.
_OF_THE_WEB = re.compile(r"utf-16.*|iso8859-\d+|iso2022_jp|cp\d+|koi8-.|mac-.*|gb.*|big5.*|euc_..|shift_jis|tis-620")
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_MOST_ELEMENTS = 15_000  # Finding the main content costs far more than linear time.
_DEEPEST = 256
_UNSEEN = ("script", "style", "template", "svg", "head")
_BLOCKS = ("p", "div", "br", "li", "tr", "pre", "dt", "dd", "section", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")


def decode_page(data: bytes, charset: str | None, *, is_markup: bool) -> str:
    """By its BOM, its header or its own declaration, in that order. Otherwise as a file would be read."""
    if not charset and is_markup and (declared := _DECLARED.search(data[:_SNIFFED_BYTES])):
        charset = declared[1].decode().lower().replace("utf-16", "utf-8")  # It has just been read as ASCII.
    try:
        name = codecs.lookup(charset or "").name
    except (LookupError, ValueError):
        name = ""
    if data.startswith(_BOMS) or name in ("iso8859-1", "cp1252"):
        return well_formed(decode(data)[0])
    if name == "utf-8" or _OF_THE_WEB.fullmatch(name):
        return well_formed(data.decode(_SUPERSETS.get(name, name), "replace"))
    return decode(data)[0]


def read_html(html: str, url: str) -> tuple[str | None, str]:
    """The title, and the main content as Markdown. Where none can be told apart, all the visible text."""
    # These take a long time to load, and most processes never need them.
    import lxml.etree
    import lxml.html
    import trafilatura

    # Without `huge_tree`, a page ends at its 256th unclosed tag.
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        tree = lxml.html.document_fromstring(html.encode(), parser)
    except lxml.etree.LxmlError:
        return None, ""
    title = " ".join((tree.findtext("head/title") or "").split()) or None
    if tree.xpath("count(//*)") <= _MOST_ELEMENTS and not tree.xpath(f"boolean({'/*' * _DEEPEST})"):
        try:
            tree.make_links_absolute(url, handle_failures="ignore")
            main = trafilatura.extract(
                tree, url, output_format="markdown", include_links=True, favor_recall=True, fast=True
            )
        except (ValueError, RecursionError):  # lxml reads control characters that it then refuses to write.
            main = None
        if main:
            return title, main
    return title, _visible_text(tree)


def _visible_text(tree: Any) -> str:
    import lxml.etree

    lxml.etree.strip_elements(tree, *_UNSEEN, with_tail=False)
    pieces = []
    for event, element in lxml.etree.iterwalk(tree, events=("start", "end")):
        gap = "\n" if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else ""
        pieces += [gap, (element.text if event == "start" else element.tail) or ""]
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return "\n".join(filter(None, lines))
