from tests.support.forks import Branch
from tests.support.postgres import sql


def test_a_released_fork_merges_both_ways_even_if_the_log_no_longer_names_its_source(
    released, upgraded_database, backend
):
    if backend == "s3":
        url, everyone = upgraded_database, {"toolkeep.all_tenants": "on"}
        sql(url, "ALTER TABLE audit_events DISABLE TRIGGER USER")
        forget = "DELETE FROM audit_events WHERE tool = 'workspace.create' AND tenant = $1 RETURNING true"
        assert sql(url, forget, released.tenant, server_settings=everyone)
    main, fork = Branch(released), Branch(released, "leased")
    released.agent.ok("DELETE", f"{fork.url}/leases/{released.saved['lease']['id']}")
    notes = main.files()["notes.md"].encode("latin-1")
    main.write({"from-main": "1"})
    fork.write({"notes.md": notes + b"from the fork\n"})
    assert [each["path"] for each in main.merge(fork)["changes"]] == ["notes.md"]
    assert [each["path"] for each in fork.merge(main)["changes"]] == ["from-main"]
    assert main.files() == fork.files()
