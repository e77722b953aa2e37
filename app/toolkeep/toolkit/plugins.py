"""Installed packages that add tools and middleware."""

from importlib.metadata import entry_points

from toolkeep.core.errors import SetupError
from toolkeep.toolkit.registry import Registry

GROUP = "toolkeep.plugins"


def load_plugins(registry: Registry) -> None:
    """Calls each entry point with the registry, in the order of their names.

    One that fails stops the start: its middleware may be a guard, without which the service must not run.
    """
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        try:
            entry.load()(registry)
        except Exception as error:
            raise SetupError(
                f"The plug-in {entry.name} ({entry.value}) failed: {type(error).__name__}: {error}"
            ) from error
