"""Links, made by a bearer and used by someone who has no token."""

from urllib.parse import urlsplit

from tests.support.spaces import MAIN, Bearer

FILES_KEY = {"scopes": ["files", "call"]}


def link_url(maker, path, method="GET", **fields):
    return maker.ok("POST", f"{MAIN}/links", {"path": path, "method": method, **fields})["url"]


def link(maker, path, method="GET", **fields):
    """Without its origin, so that it can be sent to any replica."""
    return urlsplit(link_url(maker, path, method, **fields)).path


def stranger(server):
    bearer = Bearer(server, "")
    bearer.headers = {}
    return bearer
