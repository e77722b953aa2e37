"""Picks the parser by what a file holds, whatever its name says."""

from toolkeep.documents import kinds
from toolkeep.documents.extraction import Unreadable
from toolkeep.documents.parsers import docx, pdf
from toolkeep.documents.parsers.output import Text
from toolkeep.documents.parsers.packages import Package


def parse(kind: str, data: bytes) -> Text:
    text = Text()
    if kinds.is_pdf(data):
        pdf.read(data, text)
    elif kind == kinds.PROSE.name:
        package = Package(data)
        docx.read(package, package.linked("", "officeDocument")[0], text)
    else:
        raise Unreadable("is in a format that cannot be read yet", is_lasting=False)
    return text
