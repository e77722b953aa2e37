"""The parts that requests are made of."""

import re
import uuid
from urllib.parse import quote

_ROOT = re.compile(r"\A/(?:\.?/)*(?:workspace(?:/+|\Z))?")


def url_path(*segments: str) -> str:
    """Dots are escaped where they make a whole segment, or the URL would be resolved to another route."""
    return "".join("/" + (quote(part, safe="") if part.strip(".") else "%2E" * len(part)) for part in segments)


def admin_path(*segments: str) -> str:
    return url_path("v1", "admin", "tenants", *segments)


def workspace_path(workspace: str, *segments: str) -> str:
    return url_path("v1", "workspaces", workspace, *segments)


def file_path(workspace: str, path: str, route: str = "files") -> str:
    return workspace_path(workspace, route, *from_root(path).split("/"))


def from_root(path: str) -> str:
    """The path without its leading `/` or `/workspace/`, which the service takes for the root."""
    return _ROOT.sub("", path)


def once() -> dict[str, str]:
    return {"Idempotency-Key": uuid.uuid4().hex}
