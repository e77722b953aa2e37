"""EPUB. anydoc passes over a chapter that is locked, missing or loosely written, and does not say so."""

import posixpath
import re
from urllib.parse import unquote

from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers.output import DRM, Text
from toolkeep.documents.parsers.packages import Package
from toolkeep.text.charsets import decode_page
from toolkeep.text.webpage import text_of_html

CONTAINER = "META-INF/container.xml"

_ENCRYPTION = "META-INF/encryption.xml"
# XHTML can close these at once. Read as HTML, they would swallow the rest of the chapter.
_SELF_CLOSED = re.compile(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>")


def read(package: Package, text: Text) -> None:
    main = package.xml(CONTAINER).find(".//{*}rootfile").get("full-path")
    book = package.xml(main)
    items = {each.get("id"): each for each in book.iter("{*}item")}
    references = package.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in package else ()
    locked = {unquote(each.get("URI", "")) for each in references}  # Books without DRM list their fonts here.
    for item in (items[each.get("idref")] for each in book.iter("{*}itemref")):
        name = posixpath.normpath(posixpath.join(posixpath.dirname(main), unquote(item.get("href"))))
        if name in locked:
            raise Unreadable(DRM)
        if name not in package:
            raise Unreadable("is damaged: a chapter is missing")
        if item.get("media-type", "").endswith("ml"):
            text.write(text_of_html(_SELF_CLOSED.sub("", decode_page(package.read(name), None, is_markup=True))))
        else:
            text.write("[Picture]")
