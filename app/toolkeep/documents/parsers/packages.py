"""The zip files of XML parts that Office and OpenDocument files are."""

import io
import posixpath
import zipfile
from collections.abc import Iterator, Mapping
from typing import IO, Any
from urllib.parse import unquote

from lxml import etree

from toolkeep.core.limits import GIB, MIB
from toolkeep.documents.extraction import Unreadable

Element = Any

_MOST_STREAMED_BYTES = GIB
_MOST_LOADED_BYTES = 128 * MIB
_SAFELY = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}


class Package:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        # Names are not case-sensitive, and some programs write them with Windows' slashes.
        self._parts = {each.filename.replace("\\", "/").lower(): each for each in self._zip.infolist()}
        self._listings: dict[str, dict[str, Element]] = {}
        self.is_encrypted = any(each.flag_bits & 1 for each in self._parts.values())

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def open(self, name: str, most_bytes: int = _MOST_STREAMED_BYTES) -> IO[bytes]:
        part = self._parts[name.lower()]
        if part.file_size > most_bytes:  # `zipfile` gives no more than the size that is declared.
            raise Unreadable(f"is too large: a part of it unpacks to over {most_bytes // MIB} MiB")
        return self._zip.open(part)

    def read(self, name: str) -> bytes:
        return self.open(name, _MOST_LOADED_BYTES).read()

    def xml(self, name: str) -> Element:
        return _without_entities(etree.fromstring(self.read(name), etree.XMLParser(**_SAFELY)))

    def stream(self, name: str, *tags: str, starts: bool = False) -> Iterator[tuple[str, Element]]:
        """As `iterparse` does, but each element is dropped once its end has been seen."""
        events = ("start", "end") if starts else ("end",)
        for count, (event, element) in enumerate(etree.iterparse(self.open(name), events, tag=tags, **_SAFELY)):
            yield event, element if count else _without_entities(element)
            if event == "end":
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def links(self, name: str = "") -> dict[str, tuple[str, str]]:
        """For each ID, the type and the name of a part that this part, or the package, refers to."""
        folder, links = posixpath.dirname(name), {}
        for link in self._relationships(name).values():
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "").replace("\\", "/")))
            for spelling in (unquote(target).lstrip("/"), target.lstrip("/")):
                if spelling in self and link.get("TargetMode") != "External":
                    links[link.get("Id")] = link.get("Type", "").rpartition("/")[2], spelling
        return links

    def address(self, name: str, link_id: str) -> str:
        """Where a part's link to the outside leads. It is only ever shown."""
        link = self._relationships(name).get(link_id)
        return link.get("Target", "") if link is not None and link.get("TargetMode") == "External" else ""

    def _relationships(self, name: str) -> dict[str, Element]:
        if name not in self._listings:
            listing = posixpath.join(posixpath.dirname(name), "_rels", f"{posixpath.basename(name)}.rels")
            self._listings[name] = {each.get("Id"): each for each in self.xml(listing)} if listing in self else {}
        return self._listings[name]

    def linked(self, name: str, *types: str) -> list[str]:
        return [target for kind, target in self.links(name).values() if kind in types]

    def with_parts(self, changed: Mapping[str, Element]) -> bytes:
        """The file with these parts replaced."""
        if not changed:
            return self.data
        buffer = io.BytesIO(self.data)
        with zipfile.ZipFile(buffer, "a") as copy:
            for name, root in changed.items():
                old = copy.NameToInfo.pop(self._parts[name.lower()].filename)
                copy.filelist.remove(old)
                copy.writestr(old.filename, etree.tostring(root, encoding="utf-8"))
        return buffer.getvalue()


def _without_entities(element: Element) -> Element:
    """No program writes any. They serve only to blow a file up, or to read the machine's files."""
    declared = element.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise Unreadable("is damaged: it declares XML entities")
    return element


def tag_of(element: Element) -> str:
    """Without its namespace, of which Office has two sets."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str, default: str = "") -> str:
    """By its name in any namespace."""
    return next((str(value) for key, value in element.items() if key.endswith(f"}}{name}")), default)
