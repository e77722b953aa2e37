"""Word's XML. anydoc leaves out headers, comments and tracked changes, so they are first made into paragraphs."""

import re
from itertools import groupby, pairwise

from lxml import etree

from toolkeep.documents.parsers import prose
from toolkeep.documents.parsers.output import Text, aside
from toolkeep.documents.parsers.packages import Element, Package, attribute, tag_of

_CHANGES = {"ins": "Inserted", "del": "Deleted", "moveTo": "Moved here", "moveFrom": "Moved away"}
_REWRITTEN = (*_CHANGES, "commentReference", "noBreakHyphen")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "p": " ", "noBreakHyphen": "-"}


def read(package: Package, main: str, text: Text) -> None:
    comments = {
        attribute(each, "id"): aside("Comment", _words(each), attribute(each, "author"))
        for name in package.linked(main, "comments")
        for each in package.xml(name)
    }
    rewritten = {}
    for name in [main, *package.linked(main, "footnotes", "endnotes")]:
        root = package.xml(name)  # It fails on a damaged part, of which anydoc would pass off the start as the whole.
        if next(root.iter(*(f"{{*}}{tag}" for tag in _REWRITTEN)), None) is not None:
            rewritten[name] = _rewritten(root, comments)
    text.write(*_margins(package, main, "header"))
    prose.read(package.with_parts(rewritten), "docx", text)
    text.write(*comments.values(), *_margins(package, main, "footer"))


def _margins(package: Package, main: str, kind: str) -> list[str]:
    """Sections often repeat one another's."""
    return list(dict.fromkeys(aside(kind.title(), _words(package.xml(name))) for name in package.linked(main, kind)))


def _rewritten(root: Element, comments: dict[str, str]) -> Element:
    """A paragraph reads as if its changes were accepted. They follow it, with its comments, which leave `comments`."""
    word = root.tag.removesuffix(tag_of(root))
    for hyphen in list(root.iter(f"{word}noBreakHyphen")):
        hyphen.tag, hyphen.text = f"{word}t", "-"
    marks = [each for each in root.iter(*(word + tag for tag in [*_CHANGES, "commentReference"])) if _is_shown(each)]
    for paragraph, its_marks in groupby(marks, lambda mark: next(mark.iterancestors(f"{word}p"), None)):
        if paragraph is None:
            continue
        lines = []
        for (tag, author), run in groupby(its_marks, lambda mark: (tag_of(mark), attribute(mark, "author"))):
            if tag in _CHANGES:
                lines.append(aside(_CHANGES[tag], _changed_words(list(run)), author))
            else:
                lines += [comments.pop(attribute(mark, "id"), "") for mark in run]
        for line in filter(None, reversed(lines)):
            paragraph.addnext(added := etree.Element(f"{word}p"))
            etree.SubElement(etree.SubElement(added, f"{word}r"), f"{word}t").text = line
    return root


def _changed_words(changes: list[Element]) -> str:
    """Word splits one change into several, even inside a word."""
    gaps = ["" if each.getprevious() is before else " … " for before, each in pairwise(changes)]
    return "".join(gap + _words(each) for gap, each in zip(["", *gaps], changes, strict=True)).strip(" …")


def _words(element: Element) -> str:
    pieces = [
        (each.text or "") if (tag := tag_of(each)) in ("t", "delText") else _CHARACTERS.get(tag, "")
        for each in element.iter("{*}t", "{*}delText", *(f"{{*}}{tag}" for tag in _CHARACTERS))
        if _is_shown(each)
    ]
    return re.sub(" +", " ", "".join(pieces))


def _is_shown(element: Element) -> bool:
    """A text box is stored twice, the second time for older programs."""
    return next(element.iterancestors("{*}Fallback"), None) is None
