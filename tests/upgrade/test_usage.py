"""Usage counts the rows that the release wrote, before and after the job has reached them."""

from tests.support.usage import GROUPS, counted, usage
from tests.support.waiting import eventually


def test_the_releases_calls_are_counted_and_outlive_their_rows(released):
    rows = released.audit()
    expected = {group_by: counted(rows, group_by) for group_by in GROUPS}
    assert {"edit_file", "read_file"} <= expected["tool"].keys()
    assert {group_by: usage(released.admin, group_by) for group_by in GROUPS} == expected
    released.set_tenant(retention={"audit_days": 1e-6})
    eventually(lambda: not released.audit(type="call"))
    assert {group_by: usage(released.admin, group_by) for group_by in GROUPS} == expected
