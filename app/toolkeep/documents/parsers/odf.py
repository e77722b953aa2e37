"""OpenDocument's texts and slides."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from toolkeep.documents.parsers import prose
from toolkeep.documents.parsers.output import Text, aside, row
from toolkeep.documents.parsers.packages import Element, Package, attribute, tag_of
from toolkeep.text.superscripts import marked

CONTENT, MANIFEST = "content.xml", "META-INF/manifest.xml"
OFFICE, TABLE, _TEXT, _DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "drawing")
)
BODIES = TEXT, SPREADSHEET, *_ = [OFFICE + name for name in ("text", "spreadsheet", "presentation", "drawing")]
PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
ANNOTATION = f"{OFFICE}annotation"

_MOST_SPACES = 1000
_STYLES = "styles.xml"
_RAISED = re.compile(r"super|\+?[1-9]")  # A word, or a percentage of the font's height.


def read_text(package: Package, text: Text) -> None:
    """anydoc drops tracked changes, and runs comments and shapes into the sentence. They are moved after it first."""
    root = package.xml(CONTENT)
    has_raised = mark_raised(root, raising_styles(root, *_shared_styles(package)))
    changes = {attribute(each, "id"): each[0] for each in root.iter(f"{_TEXT}changed-region") if len(each)}
    marks = list(root.iter(ANNOTATION, f"{_DRAW}custom-shape", f"{_TEXT}change", f"{_TEXT}change-start"))
    for mark, line in reversed([(mark, _aside_of(mark, changes)) for mark in marks]):
        if line:
            next(mark.iterancestors(*PARAGRAPHS), mark).addnext(added := etree.Element(PARAGRAPHS[0]))
            added.text = line
    etree.strip_elements(root, ANNOTATION, f"{_DRAW}custom-shape", with_tail=False)
    text.write(*_margins(package, "header"))
    prose.read(package.with_parts({CONTENT: root} if marks or has_raised else {}), "odt", text)
    text.write(*_margins(package, "footer"))


def read_slides(package: Package, text: Text) -> None:
    root = package.xml(CONTENT)
    mark_raised(root, raising_styles(root, *_shared_styles(package)))
    hidden = {
        attribute(each.getparent(), "name")
        for each in root.iter("{*}drawing-page-properties")
        if attribute(each, "visibility") == "hidden"
    }
    for page in root.iter(f"{_DRAW}page"):
        text.start_part("Slide", "hidden" if attribute(page, "style-name") in hidden else "")
        text.write(*lines(page))


def raising_styles(*roots: Element) -> set[str]:
    found = (each for root in roots for each in root.iter("{*}text-properties"))
    return {attribute(each.getparent(), "name") for each in found if _RAISED.match(attribute(each, "text-position"))}


def mark_raised(root: Element, styles: set[str]) -> bool:
    """Whether there was any text in one of these styles."""
    spans = [each for each in root.iter(f"{_TEXT}span") if attribute(each, "style-name") in styles] if styles else []
    for span in spans:
        for each in span.iter(span.tag):
            each.text = marked(each.text or "")
    return bool(spans)


def _shared_styles(package: Package) -> list[Element]:
    return list(package.xml(_STYLES).iter(f"{OFFICE}styles")) if _STYLES in package else []


def lines(elements: Iterable[Element]) -> Iterator[str]:
    for each in elements:
        if each.tag in PARAGRAPHS:
            yield words(each)
            yield from lines(each.iterchildren(f"{_DRAW}*", ANNOTATION))
        elif each.tag == f"{TABLE}table-row":
            yield row(" ".join(lines(cell)) for cell in each)
        elif (tag := tag_of(each)) == "annotation":
            yield aside("Comment", " ".join(lines(each)), each.findtext("{*}creator"))
        elif tag == "notes":
            yield from (aside("Notes", line) for line in lines(each))
        elif tag in ("title", "desc"):
            yield aside("Picture", each.text or "")
        else:
            yield from lines(each)


def words(element: Element) -> str:
    """Of a paragraph, without the comments and shapes that are anchored in it."""
    return (element.text or "") + "".join([_inline(each) + (each.tail or "") for each in element])


def _inline(element: Element) -> str:
    match tag_of(element) if element.tag.startswith(_TEXT) else None:
        case "s":
            return " " * min(int(attribute(element, "c", "1")), _MOST_SPACES)
        case "tab":
            return "\t"
        case "line-break":
            return "\n"
        case None | "page-number":
            return ""
    return words(element)


def _aside_of(mark: Element, changes: dict[str, Element]) -> str:
    if mark.tag == ANNOTATION:
        return next(lines([mark]))
    if not (change_id := attribute(mark, "change-id")):
        return aside("Text box", " ".join(lines(mark)))
    if (change := changes.get(change_id)) is None or tag_of(change) == "format-change":
        return ""
    author = change.findtext(".//{*}creator")
    if tag_of(change) == "deletion":
        return aside("Deleted", " ".join(lines(change)), author)
    inserted = [mark.tail or ""]
    for each in mark.itersiblings():
        if attribute(each, "change-id") == change_id:
            break
        inserted.append(_inline(each) + (each.tail or ""))
    return aside("Inserted", "".join(inserted), author)


def _margins(package: Package, kind: str) -> list[str]:
    if _STYLES not in package:
        return []
    mark_raised(root := package.xml(_STYLES), raising_styles(root))
    found = (each for page in root.iter("{*}master-page") for each in page if tag_of(each).startswith(kind))
    return list(dict.fromkeys(aside(kind.title(), " ".join(lines(each))) for each in found))
