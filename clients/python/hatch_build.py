"""Takes `toolkeep.client` from the service's source, so that the two packages ship the very same files."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SHIPPED = ("__init__.py", "py.typed", "client")


class ClientFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        here = Path(self.root)
        # A source distribution has its own copies, which this hook put there.
        is_checkout = not (here / "PKG-INFO").exists()
        root, package = (
            (here.parents[1], here.parents[1] / "app/toolkeep") if is_checkout else (here, here / "toolkeep")
        )
        build_data["force_include"] |= {str(package / name): f"toolkeep/{name}" for name in _SHIPPED}
        if self.target_name == "sdist":
            build_data["force_include"][str(root / "LICENSE")] = "LICENSE"
        else:
            build_data["extra_metadata"][str(root / "LICENSE")] = "LICENSE"
