"""The main job, on a real source tree."""

import pytest

from tests.support.ripgrep import assert_same_entries, ripgrep_entries
from tests.support.source_tree import stdlib_sources, tar_of, untar, write_tree
from tests.support.spaces import MAIN

SEARCHES = [
    {"pattern": "getaddrinfo"},
    {"pattern": "import"},
    {"pattern": r"^class \w+Timeout\w*\(", "context": 2},
    {"pattern": "FIXME|HACK", "context": 1},
    {"pattern": "deadlock", "case_insensitive": True},
    {"pattern": r"[ \t]+$", "output_mode": "count"},
    {"pattern": r"^$", "output_mode": "count"},
    {"pattern": r"async def \w+\(self\)", "output_mode": "files_with_matches"},
]


@pytest.fixture(scope="module")
def sources():
    return stdlib_sources()


@pytest.mark.slow
def test_an_imported_tree_is_searched_as_ripgrep_would_and_changed_and_exported(space, sources, tmp_path):
    ws = space()
    assert ws.admin.ok("POST", f"{MAIN}/archive", tar_of(sources)) == {"imported": len(sources), "skipped": []}
    write_tree(tmp_path, sources)
    for arguments in SEARCHES:
        assert_same_entries(ws.data("grep", **arguments), ripgrep_entries(tmp_path, **arguments))

    ws.data("edit_file", path="this.py", old_string="d = {}", new_string="d = dict()")
    ws.data("move_file", source="this.py", destination="zen/this.py")
    expected = {path: data for path, data in sources.items() if path != "this.py"}
    expected["zen/this.py"] = sources["this.py"].replace(b"d = {}", b"d = dict()")
    assert untar(ws.admin.send("GET", f"{MAIN}/archive").content) == expected
    assert ws.usage()["bytes"] == sum(map(len, expected.values()))

    [imported] = ws.audit(tool="archive.import", path="zipapp.py")
    assert (len(imported["effects"]), imported["effects_total"]) == (min(len(sources), 1000), len(sources))
