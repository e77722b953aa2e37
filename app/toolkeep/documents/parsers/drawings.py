"""The text in Office's shapes: boxes, tables, charts and diagrams."""

from collections.abc import Iterator

from toolkeep.documents.parsers.output import aside, row
from toolkeep.documents.parsers.packages import Element, Package, attribute, tag_of
from toolkeep.documents.parsers.sheets import number
from toolkeep.text.superscripts import marked


def lines(package: Package, part: str, element: Element, with_chart_values: bool = True) -> Iterator[str]:
    """Of all that is inside `element`, which is in the part of that name."""
    for each in element:
        match tag_of(each):
            case "p":
                yield _paragraph(each)
                for link in each.iter("{*}hlinkClick"):
                    yield aside("Link", package.address(part, attribute(link, "id")))
            case "tr":
                yield row(" ".join(map(_paragraph, cell.iter("{*}p"))) for cell in each.iterchildren("{*}tc"))
            case "pic":
                label = " ".join(about.get("descr", "") for about in each.iter("{*}cNvPr"))
                yield aside("Picture", label) or "[Picture]"
            case "ser":
                if with_chart_values:
                    yield from _series(each)
            case "chart" | "relIds" if link := package.links(part).get(attribute(each, "id") or attribute(each, "dm")):
                yield from lines(package, link[1], package.xml(link[1]), with_chart_values)
            case "AlternateContent":  # The same thing twice, the second time for older programs.
                yield from lines(package, part, each[:1], with_chart_values)
            case _:
                yield from lines(package, part, each, with_chart_values)


def _paragraph(paragraph: Element) -> str:
    pieces = ("\n" if tag_of(each) == "br" else _words(each) for each in paragraph.iter("{*}t", "{*}br"))
    return "".join(pieces).strip()


def _words(element: Element) -> str:
    is_raised = any(
        each.get("baseline", "0")[:1] not in "-0" for each in element.itersiblings("{*}rPr", preceding=True)
    )
    return marked(element.text or "") if is_raised else element.text or ""


def _series(series: Element) -> Iterator[str]:
    def values(*tags: str) -> list[str]:
        holders = series.iterchildren(*(f"{{*}}{tag}" for tag in tags))
        return [each.text or "" for holder in holders for each in holder.iter("{*}v")]

    yield row(["", *values("cat", "xVal")])
    yield row([" ".join(values("tx")), *map(number, values("val", "yVal"))])
