"""The rules of a workspace that shows other workspaces, its sources, under some of its folders."""

from collections.abc import Callable
from typing import Any

from toolkeep.core.access import Mount, Mounts
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.path_rules import PathRules


class MountRules(PathRules):
    """A mounted path must pass its source's rules, as it is spelt there, and the reader's. It never changes."""

    def __init__(self, own: PathRules, mounts: Mounts) -> None:
        self._own = own
        self._mounts = mounts
        self.policy = own.policy
        self.shows_all = own.shows_all and all(mount.rules.shows_all for mount in mounts)

    @property
    def view(self) -> dict[str, Any]:
        return self._own.view | {"mounts": [[each.at, each.source.id.hex, each.rules.view] for each in self._mounts]}

    def roots(self, folder: str) -> list[str]:
        roots = []
        for root in self._own.roots(folder):
            if mount := self._mounts.of(f"{root}/"):
                inside = mount.rules.roots(mount.in_source(root))
                roots += [mount.prefix + each if each else mount.at for each in inside]
            else:
                roots.append(root)
        return roots

    def shows(self, path: str) -> bool:
        mount = self._mounts.of(path)
        return (mount is None or mount.rules.shows(mount.in_source(path))) and self._own.shows(path)

    def check_file(self, path: str) -> None:
        self._own.check_file(path)
        if mount := self._mounts.of(path):
            _ask_source(mount.rules.check_file, mount, path)

    def check_folder(self, path: str) -> None:
        self._own.check_folder(path)
        if mount := self._mounts.of(path):
            _ask_source(mount.rules.check_folder, mount, path)

    def check_change(self, path: str, *, writable: bool = True) -> None:
        self._own.check_change(path, writable=writable)
        for mount in self._mounts:
            if f"{path}/".startswith(mount.prefix):
                raise read_only_mount(path, mount.at)
            if mount.at.startswith(f"{path}/"):
                raise ToolError("path_not_allowed", f"{quote(path)} is a folder that holds a read-only mount.")


def read_only_mount(path: str, at: str) -> ToolError:
    message = f"{quote(path)} cannot be changed: {quote(at)} is a read-only mount. Work on a copy outside it."
    return ToolError("path_not_allowed", message)


def _ask_source(check: Callable[[str], None], mount: Mount, path: str) -> None:
    """The refusal names the path as the reader spelt it."""
    try:
        check(in_source := mount.in_source(path))
    except ToolError as error:
        refusal = error.info.message.replace(quote(in_source), quote(path), 1)
        raise ToolError(error.info.code, f"{refusal} That rule's paths start at {quote(mount.at)}, a mount.") from None
