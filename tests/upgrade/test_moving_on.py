from tests.support.moving import Installation, moved
from tests.upgrade.conftest import Released


def test_what_the_release_stored_can_move(upgraded, cluster):
    with Installation(cluster) as target:
        for released in (Released(upgraded, "postgres"), Released(upgraded, "s3")):
            there = moved(released, target, backend="postgres")
            assert there.admin.ok("POST", "/v1/audit/verify", {"checkpoints": [released.saved["checkpoint"]]})["ok"]
            assert there.files() == released.files()
            assert there.tool_names() == released.tool_names()
            assert there.check()["ok"]
