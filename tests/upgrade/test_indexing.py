"""The release had no index. Its files get one with no step by the operator."""

from tests.support.waiting import eventually


def test_old_files_are_indexed_unasked(released):
    # With one byte to spend, a search signs nothing itself, and is complete only once the index rules out every file.
    frugal = released.via(agent=released.new_key(policy={"max_scan_bytes": 1}))
    eventually(lambda: frugal.data("search", query='"a phrase that is in no file"')["truncated"] is False)
    assert released.data("grep", pattern="café")["matches"] == ["windows.txt:1:café"]


def test_a_policy_that_left_max_scan_bytes_at_its_default_reads_as_unset(released):
    assert released.operator.ok("GET", f"{released.home}/workspaces/leased")["policy"]["max_scan_bytes"] is None
