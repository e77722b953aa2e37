"""A workspace beside a `Space`'s own, to be mounted in it."""

from tests.support.definitions import archive_of
from tests.support.spaces import file_url


class Source:
    def __init__(self, space, name="book", files=None, *, at=None, backend="postgres", **policy):
        """With `at`, it becomes the only mount of the space's workspace."""
        self.space, self.name = space, name
        self.url, self.home = f"/v1/workspaces/{name}", f"{space.home}/workspaces/{name}"
        space.operator.ok("POST", f"{space.home}/workspaces", {"name": name, "backend": backend, "policy": policy})
        if files:
            space.admin.ok("POST", f"{self.url}/archive", archive_of(files))
        if at:
            set_mounts(space, {at: name})

    def put(self, path, text):
        self.space.admin.ok("PUT", file_url(path, self.url), text.encode())

    def delete(self, path):
        self.space.admin.ok("DELETE", file_url(path, self.url))

    def set_policy(self, **policy):
        self.space.operator.ok("PATCH", self.home, {"policy": policy})


def mounting(sources):
    """A body that mounts each source at its folder."""
    return {"mounts": [{"at": at, "workspace": name} for at, name in sources.items()]}


def set_mounts(space, sources, reader="main"):
    return space.operator.ok("PATCH", f"{space.home}/workspaces/{reader}", mounting(sources))
