from tests.support.postgres import new_database, sql, tenant_id
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import Space


def test_check_covers_every_tenant_and_fails_on_a_problem(run, cluster, monkeypatch):
    database = new_database(cluster)  # Its own, since other tests damage theirs on purpose.
    with ServerProcess(SECRETS | {"TOOLKEEP_DATABASE_URL": database}) as server:
        monkeypatch.setenv("TOOLKEEP_URL", server.url)
        sound, damaged, elsewhere = (Space(server, files={"f": "x"}) for _ in range(3))
        sound.operator.ok("PATCH", sound.home, {"suspended": True})
        run("fork", "main", "copy", "-t", sound.tenant)
        assert "Checked 4 workspaces of all tenants: no problems." in run("check")

        sql(database, "UPDATE workspaces SET used_files = 7 WHERE tenant_id = $1", tenant_id(database, damaged))
        told = run("check", status=1)
        assert f"{damaged.tenant}/main: 1 problem" in told
        assert "usage.files is 7, not 1. (wrong_counter)" in told
        outcome = run("check", "--json", status=1)
        assert (outcome["ok"], [each["tenant"] for each in outcome["workspaces"] if not each["ok"]]) == (
            False,
            [damaged.tenant],
        )
        assert len(run("check", "-t", sound.tenant, "--json")["workspaces"]) == 2
        assert run("check", "copy", "-t", sound.tenant, "--json")["ok"]
        assert "workspace_not_found" in run("check", "absent", "-t", sound.tenant, status=1)
        assert "tenant_not_found" in run("check", "-t", "absent", status=1)

        # This server has no S3 store to ask.
        sql(database, "UPDATE workspaces SET backend = 's3' WHERE tenant_id = $1", tenant_id(database, elsewhere))
        monkeypatch.setattr("toolkeep.cli.remote._RETRIES", 0)
        assert "1 more could not be checked" in run("check", "-t", elsewhere.tenant, status=3)
