"""Chooses the tests of `make quick`, by their folder and by the fixtures that they use."""

from pathlib import Path

TESTS = Path(__file__).parents[1]
FOLDERS = {"core", "text", "toolkit", "formats", "tools", "history", "approvals", "mcp", "api", "vfs"}
SLOW_FIXTURES = {"s3", "replica", "outbound"}


def is_quick(test):
    backend = test.callspec.params.get("backend") if hasattr(test, "callspec") else None
    in_folder = test.path.relative_to(TESTS).parts[0] in FOLDERS
    return in_folder and backend != "s3" and SLOW_FIXTURES.isdisjoint(test.fixturenames)
