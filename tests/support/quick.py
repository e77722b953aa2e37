"""The pytest plug-in behind `make quick`.

With `--quick`, a test runs if it lies in one of `PLACES`, is not marked `slow`, and needs neither S3 nor a second
replica. Hypothesis tries fewer examples.
"""

from pathlib import Path

import pytest
from hypothesis import settings

TESTS = Path(__file__).parents[1]
PLACES = [
    *("api", "approvals", "core", "egress", "formats", "history", "mcp", "text", "toolkit", "tools", "vfs"),
    # From the folders that take too long as a whole.
    *("execution/test_batches.py", "execution/test_retries.py", "test_docs.py"),
]
SLOW_TO_IMPORT = {TESTS / "formats/test_providers.py"}  # It loads three SDKs, in every process.
SLOW_FIXTURES = {"s3", "replica"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run only the quick tests, with no S3 server.")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes more than a second or two, so `make quick` leaves it out")
    if config.getoption("quick"):
        settings.register_profile("quick", settings.get_profile("seeded"), max_examples=20)
        settings.load_profile("quick")


def pytest_ignore_collect(collection_path, config):
    """Spares the time that the other files take to import."""
    if config.getoption("quick") and collection_path.match("test_*.py"):
        in_place = any(collection_path.is_relative_to(TESTS / place) for place in PLACES)
        return not in_place or collection_path in SLOW_TO_IMPORT or None
    return None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[test for test in items if not _is_quick(test)])
        items[:] = filter(_is_quick, items)


def skip_if_s3_is_needed(response):
    """A response hook for the quick tier's server, for tests that ask for S3 without its fixture."""
    if response.status_code == 422 and b"has no S3 bucket" in response.read():
        pytest.skip("needs S3")


def _is_quick(test):
    on_s3 = hasattr(test, "callspec") and test.callspec.params.get("backend") == "s3"
    return not on_s3 and not test.get_closest_marker("slow") and SLOW_FIXTURES.isdisjoint(test.fixturenames)
