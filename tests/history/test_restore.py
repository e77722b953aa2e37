from datetime import UTC, datetime, timedelta

from tests.support.forks import Branch, expire_replaced_versions
from tests.support.postgres import sql, tenant_id
from tests.support.source_tree import tar_of, untar
from tests.support.spaces import MAIN, file_url

RESTORE = f"{MAIN}/restore"


def test_each_earlier_state_can_be_read_forked_and_restored(space):
    ws = space()
    main, states = Branch(ws), {ws.operator.ok("GET", f"{ws.home}/workspaces/main")["created_at"]: {}}
    for files in ({"a": "1", "d/e": "2"}, {"a": None, "a/b": "3"}, {"d/e": "4", "d.txt": "5"}):
        at = main.write(files)
        states[at] = main.files()
    main.move("d.txt", "moved")
    present = main.files()
    for number, (at, files) in enumerate(states.items()):
        assert main.files(at=at) == main.files(at=at.replace("Z", " 00:00")) == files  # An unescaped +.
        assert list(main.listing(at=at, limit=1)) == sorted(files)
        assert list(main.listing(at=at, prefix="d")) == [path for path in files if path.startswith("d/")]
        archive = untar(ws.admin.send("GET", f"{MAIN}/archive", at=at).content)
        assert {path: data.decode() for path, data in archive.items()} == files
        fork = main.fork(f"f{number}", at=at)
        assert fork.files() == files
        preview, restored = main.restore(at, dry_run=True), main.restore(at, {"Idempotency-Key": at})
        assert [each["path"] for each in preview["changes"] if each["diff"]] == [x["path"] for x in restored["changes"]]
        assert main.files() == files
        assert main.restore(at)["changes"] == []
        main.undo(restored)
        assert main.restore(at, {"Idempotency-Key": at}) == restored
        fork.merge(main)
        assert main.files() == fork.files() == present
        assert ws.check(fork.name)["ok"]
    assert restored["changes"] == [{"path": "d.txt", "op": "rename", "from_path": "moved"}]
    main.restore(list(states)[1], prefix="/d/")
    assert main.files() == present | {"d/e": "2"}
    assert ws.check()["ok"]


def test_no_time_shows_half_of_a_commit(any_space, database):
    """A script dates its versions apart, and the clock may step back between two commits."""
    ws = any_space()
    states = [{}]
    for number in range(1, 5):
        ws.admin.ok("POST", f"{MAIN}/archive", tar_of(dict.fromkeys("abc", b"%d" % number)))
        states.append(dict.fromkeys("abc", str(number)))
    start, tenant = datetime.now(UTC), tenant_id(database, ws)
    redate = """
        UPDATE file_versions SET created_at = $2::timestamptz
            + (($3::int[])[change_number] + ascii('c') - ascii(path)) * interval '1 microsecond' WHERE tenant_id = $1
    """

    def seen(offsets):
        sql(database, redate, tenant, start, offsets)
        times = [(start + timedelta(microseconds=each)).isoformat() for each in range(12)]
        return [states.index(Branch(ws).files(at=at)) for at in times]

    assert seen([1, 2, 6, 9]) == [0, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4]
    out_of_order = seen([1, 7, 4, 9])
    assert out_of_order == sorted(out_of_order) and out_of_order[-1] == 4


def test_a_time_that_is_out_of_reach_says_why(any_space, database):
    ws = any_space()
    main = Branch(ws)
    ws.admin.refused(422, "invalid_request", "POST", f"{main.fork('empty').url}/restore", {"at": "2001-01-01"})
    at = main.write({"kept/a": "1", "lost": "1"})
    main.write({"lost": "2", "kept/b": "1"})
    expire_replaced_versions(database, tenant_id(database, ws))
    cases = (at, 409, "past_retention"), ("2001-01-01", 422, "invalid_request"), ("2999-01-01", 422, "invalid_request")
    for time, status, code in cases:
        for url in (f"{MAIN}/files", file_url("lost"), f"{MAIN}/archive"):
            ws.admin.refused(status, code, "GET", url, at=time)
        ws.admin.refused(status, code, "POST", RESTORE, {"at": time})
        fork = {"name": "fork", "from_workspace": "main", "at": time}
        ws.operator.refused(status, code, "POST", f"{ws.home}/workspaces", fork)
    ws.admin.refused(404, "file_not_found", "GET", file_url("kept/b"), at=at)
    ws.admin.refused(422, "invalid_request", "GET", file_url("lost"), at=at, version=1)
    ws.operator.refused(422, "invalid_request", "POST", f"{ws.home}/workspaces", {"name": "fork", "at": at})
    main.restore(at, prefix="kept")
    assert main.files() == {"kept/a": "1", "lost": "2"}


def test_the_past_obeys_path_rules_and_leaves_mounts_out(any_space):
    ws = any_space(deny_paths=["secret"], key={"scopes": ["call", "files"]})
    main = Branch(ws)
    at = main.write({"secret": "1", "docs/own": "1", "u/ada/a": "1", "u/ada2/a": "1", "u/bob/a": "1"})
    main.write({"secret": None, "docs/own": None, "u/ada/a": "2"})
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "shared"})
    Branch(ws, "shared").write({"page": "1"})
    ws.operator.ok("PATCH", f"{ws.home}/workspaces/main", {"mounts": [{"at": "docs", "workspace": "shared"}]})
    ada = ws.person("ada", policy={"allow_paths": ["u/${subject}/"]}).agent
    assert [each["path"] for each in ws.agent.items(f"{MAIN}/files", 1, at=at)] == ["u/ada/a", "u/ada2/a", "u/bob/a"]
    assert untar(ada.send("GET", f"{MAIN}/archive", at=at).content) == {"u/ada/a": b"1"}
    ws.agent.refused(403, "path_not_allowed", "GET", file_url("secret"), at=at)
    ada.refused(403, "path_not_allowed", "GET", file_url("u/bob/a"), at=at)
    assert "mount" in ws.agent.refused(404, "file_not_found", "GET", file_url("docs/page"), at=at)
    ws.admin.refused(403, "path_not_allowed", "POST", RESTORE, {"at": at, "prefix": "docs"})
    assert [each["path"] for each in main.restore(at)["changes"]] == ["secret", "u/ada/a"]
