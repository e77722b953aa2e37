"""Word's XML. anydoc leaves out headers, comments and tracked changes, so they are first made into paragraphs."""

import re
from itertools import groupby, pairwise, takewhile

from lxml import etree

from toolkeep.documents.parsers import prose
from toolkeep.documents.parsers.output import Text, aside
from toolkeep.documents.parsers.packages import Element, Package, attribute, tag_of
from toolkeep.text.superscripts import marked

_CHANGES = {"ins": "Inserted", "del": "Deleted", "moveTo": "Moved here", "moveFrom": "Moved away"}
_REWRITTEN = (*_CHANGES, "commentReference", "noBreakHyphen", "sym", "ruby", "ddList", "sdt", "customXml")
# What the codes of two fonts of symbols draw.
_SYMBOLS = {
    "Symbol": {
        **dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x41)),
        **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x61)),
        **dict(zip(b"+-<=>\xa3\xa5\xae\xb0\xb1\xb3\xb4\xb8\xb9\xbb", "+-<=>≤∞→°±≥×÷≠≈", strict=True)),
    },
    "Wingdings": dict(zip(b"\x6f\xa8\xfb\xfc\xfd\xfe", "☐☐✗✓☒☑", strict=True)),
}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "p": " ", "noBreakHyphen": "-"}


def read(package: Package, main: str, text: Text) -> None:
    styles = {
        attribute(each.getparent().getparent(), "styleId")
        for name in package.linked(main, "styles")
        for each in package.xml(name).iter("{*}vertAlign")
        if attribute(each, "val") == "superscript"
    }
    comments = {
        attribute(each, "id"): aside("Comment", _words(each), attribute(each, "author"))
        for name in package.linked(main, "comments")
        for each in package.xml(name)
    }
    rewritten = {}
    for name in [main, *package.linked(main, "footnotes", "endnotes")]:
        root = package.xml(name)  # It fails on a damaged part, of which anydoc would pass off the start as the whole.
        if _mark_raised(root, styles) or next(root.iter(*(f"{{*}}{tag}" for tag in _REWRITTEN)), None) is not None:
            rewritten[name] = _rewritten(root, comments)
    text.write(*_margins(package, main, "header"))
    prose.read(package.with_parts(rewritten), "docx", text)
    text.write(*comments.values(), *_margins(package, main, "footer"))


def _mark_raised(root: Element, styles: set[str]) -> bool:
    """Whether there was any such text. `styles` are those that raise it."""
    # A run's own setting comes after its style, and so replaces it here.
    settings = {each.getparent().getparent(): attribute(each, "val") for each in root.iter("{*}rStyle", "{*}vertAlign")}
    runs = (run for run, setting in settings.items() if setting == "superscript" or setting in styles)
    raised = [each for run in runs for each in run.iterchildren("{*}t", "{*}delText", "{*}noBreakHyphen")]
    for each in raised:
        if tag_of(each) == "noBreakHyphen":
            each.tag, each.text = each.tag.replace("noBreakHyphen", "t"), "-"
        each.text = marked(each.text or "")
    return bool(raised)


def _margins(package: Package, main: str, kind: str) -> list[str]:
    """Sections often repeat one another's."""
    return list(dict.fromkeys(aside(kind.title(), _words(package.xml(name))) for name in package.linked(main, kind)))


def _rewritten(root: Element, comments: dict[str, str]) -> Element:
    """A paragraph reads as if its changes were accepted. They follow it, with its comments, which leave `comments`."""
    word = root.tag.removesuffix(tag_of(root))
    _spell_out(root, word)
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


def _spell_out(root: Element, word: str) -> None:
    """Turns what anydoc would drop into plain text and plain rows."""
    for hyphen in list(root.iter(f"{word}noBreakHyphen")):
        hyphen.tag, hyphen.text = f"{word}t", "-"
    for symbol in list(root.iter(f"{word}sym")):
        code = int(attribute(symbol, "char", "0"), 16) & 0xFF
        symbol.tag, symbol.text = f"{word}t", _SYMBOLS.get(attribute(symbol, "font"), {}).get(code, "[Symbol]")
    for ruby in list(root.iter(f"{word}ruby")):  # Letters with their reading above them.
        ruby.tag, ruby.text, ruby[:] = f"{word}t", "".join(map(_words, ruby.iterchildren(f"{word}rubyBase"))), []
    for menu in list(root.iter(f"{word}ddList")):
        picked = next((int(attribute(each, "val")) for each in menu.iterchildren(f"{word}result")), 0)
        for entry in menu.findall(f"{word}listEntry")[picked : picked + 1]:
            next(menu.iterancestors(f"{word}r")).addprevious(run := etree.Element(f"{word}r"))
            etree.SubElement(run, f"{word}t").text = attribute(entry, "val")
    for row in list(root.iter(f"{word}tr")):  # A form's repeating rows lie in content controls.
        for wrapper in takewhile(lambda each: each.tag != f"{word}tbl", list(row.iterancestors())):
            wrapper.tag = "unwrapped"
    etree.strip_tags(root, "unwrapped")


def _changed_words(changes: list[Element]) -> str:
    """Word splits one change into several, even inside a word."""
    gaps = ["" if each.getprevious() is before else " … " for before, each in pairwise(changes)]
    return "".join(gap + _words(each) for gap, each in zip(["", *gaps], changes, strict=True)).strip(" …")


def _words(element: Element) -> str:
    _mark_raised(element, set())
    pieces = [
        (each.text or "") if (tag := tag_of(each)) in ("t", "delText") else _CHARACTERS.get(tag, "")
        for each in element.iter("{*}t", "{*}delText", *(f"{{*}}{tag}" for tag in _CHARACTERS))
        if _is_shown(each)
    ]
    return re.sub(" +", " ", "".join(pieces))


def _is_shown(element: Element) -> bool:
    """A text box is stored twice, the second time for older programs."""
    return next(element.iterancestors("{*}Fallback"), None) is None
