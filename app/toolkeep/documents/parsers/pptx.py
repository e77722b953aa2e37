"""PowerPoint's XML. anydoc would not say where a slide ends."""

from collections.abc import Iterator

from toolkeep.documents.parsers import drawings
from toolkeep.documents.parsers.output import Text, aside
from toolkeep.documents.parsers.packages import Package, attribute


def read(package: Package, main: str, text: Text) -> None:
    links = package.links(main)
    authors = {
        each.get("id"): each.get("name")
        for name in package.linked(main, "commentAuthors", "authors")
        for each in package.xml(name)
    }
    for entry in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        name = links[attribute(entry, "id")][1]
        slide = package.xml(name)
        text.start_part("Slide", "hidden" if slide.get("show") in ("0", "false") else "")
        text.write(*drawings.lines(package, name, slide), *_notes(package, name), *_comments(package, name, authors))


def _notes(package: Package, slide: str) -> Iterator[str]:
    for name in package.linked(slide, "notesSlide"):
        for shape in package.xml(name).iter("{*}sp"):
            if not any(each.get("type") in ("sldNum", "dt") for each in shape.iter("{*}ph")):
                yield from (aside("Notes", line) for line in drawings.lines(package, name, shape))


def _comments(package: Package, slide: str, authors: dict[str, str]) -> Iterator[str]:
    for name in package.linked(slide, "comments"):
        for comment in package.xml(name).iter("{*}cm", "{*}reply"):
            said = comment.findtext("{*}text") or " ".join(drawings.lines(package, name, comment.findall("{*}txBody")))
            yield aside("Comment", said, authors.get(comment.get("authorId")))
