"""The overview's counts of the release's rows are made again by today's rules, and the log still verifies."""

from tests.support.postgres import sql
from tests.support.spaces import file_url

COUNTED = """
    SELECT measure, sum(calls) FROM audit_counts JOIN tenants USING (tenant_id)
    WHERE slug = $1 AND step = 'day' GROUP BY 1
"""


def test_held_and_replayed_calls_no_longer_count(released, upgraded_database):
    released.admin.refused(404, "file_not_found", "GET", file_url("missing.md"))
    assert released.admin.ok("POST", "/v1/audit/verify", {"checkpoints": [released.saved["checkpoint"]]})["ok"]
    counts = dict(sql(upgraded_database, COUNTED, released.tenant, server_settings={"toolkeep.all_tenants": "on"}))
    assert 0 < counts["tool"] == len(released.audit(counted_as="call")) < len(released.audit(type="call"))
    assert 0 < counts["refusal"] == len(released.audit(counted_as="refusal"))
