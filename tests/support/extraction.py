"""Reads a document as the service does, in a real worker."""

import asyncio

from toolkeep.documents.kinds import kind_of
from toolkeep.documents.reading import extract


def extracted(name, data, *bounds):
    return asyncio.run(extract("acme", kind_of(name, ""), data, *bounds))


def lines_of(name, data):
    found = extracted(name, data)
    assert found.flaw is None
    return found.text.decode().split("\n")[:-1]
