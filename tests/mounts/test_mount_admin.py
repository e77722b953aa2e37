import asyncio
from concurrent.futures import ThreadPoolExecutor, wait

import asyncpg
import pytest

from tests.support.definitions import archive_of
from tests.support.mounts import Source, mounting, set_mounts
from tests.support.postgres import sql
from tests.support.spaces import file_url
from tests.support.waiting import eventually

STALL_THE_LOG = """
    SELECT pg_advisory_lock(1);
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END $$;
    CREATE TRIGGER stall BEFORE INSERT ON audit_events FOR EACH ROW WHEN (NEW.tenant = '{tenant}')
    EXECUTE FUNCTION stall()
"""
WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted"


def test_mounts_are_shown_audited_and_kept_by_a_fork(any_space):
    ws = any_space({"own": "1"})
    Source(ws, files={"a": "book"})
    everything, shown = f"{ws.home}/workspaces", mounting({"docs/book": "book"})["mounts"]
    assert set_mounts(ws, {"/workspace/docs/book/": "book"})["mounts"] == shown
    assert ws.audit(tool="workspace.update")[0]["result"]["mounts"] == shown
    assert ws.set_policy(loose_edits=True)["mounts"] == shown
    fork = ws.operator.ok("POST", everything, {"name": "fork", "from_workspace": "main"})
    assert (fork["mounts"], fork["usage"]["files"]) == (shown, 1)
    assert ws.admin.send("GET", file_url("docs/book/a", "/v1/workspaces/fork")).text == "book"
    ws.operator.ok("POST", everything, {"name": "bare", "from_workspace": "main", "mounts": []})
    ws.operator.ok("POST", everything, {"name": "new", **mounting({"docs/book": "book"})})
    assert ws.operator.ok("PATCH", f"{everything}/main", {"mounts": None})["mounts"] == []
    listed = {each["name"]: each["mounts"] for each in ws.operator.items(everything)}
    assert listed == {"bare": [], "book": [], "fork": shown, "main": [], "new": shown}
    assert list(ws.files()) == ["own"]


def test_a_bad_mount_is_refused_with_its_cause(any_space):
    ws, other = any_space(), any_space()
    Source(ws)
    Source(other, "theirs")
    for sources, cause in [
        ({"x": "main"}, "cannot mount itself"),
        ({"a": "book", "/a/": "book"}, 'mounts[1].at: "a" overlaps'),
        ({"a": "book", "a/b": "book"}, "overlaps"),
        ({"a/b": "book", "a": "book"}, "overlaps"),
        *(({root: "book"}, "is the root") for root in ("", "/", ".", "/workspace")),
        ({"a/../b": "book"}, ".. segment"),
        ({"a\0": "book"}, "U+0000"),
        ({"~/a": "book"}, "no home folder"),
        ({"a" * 2000: "book"}, "over the limit"),
        ({f"f{n}": "book" for n in range(33)}, "at most 32"),
        ({"a": "absent"}, "there is no workspace absent. Create it first."),
        ({"a": "theirs"}, "there is no workspace theirs. Create it first."),
    ]:
        assert cause in ws.operator.refused(
            422, "invalid_request", "PATCH", f"{ws.home}/workspaces/main", mounting(sources)
        )
    ws.operator.refused(422, "invalid_request", "POST", f"{ws.home}/workspaces", {"name": "n", **mounting({"a": "n"})})
    assert len(set_mounts(ws, {"a": "book", "ab": "book", "a-b/c": "book"})["mounts"]) == 3


def test_a_confined_key_reads_a_mount_but_cannot_make_one(any_space):
    ws = any_space(key={"workspaces": ["main"], "scopes": ["call", "files", "audit", "review"]})
    book = Source(ws, files={"a": "text"}, at="book")
    assert ws.data("read_file", path="book/a")["content"] == "1\ttext"
    ws.agent.refused(404, "workspace_not_found", "GET", file_url("a", book.url))
    ws.agent.refused(403, "missing_scope", "PATCH", f"{ws.home}/workspaces/main", mounting({"b": "book"}))
    ws.operator.refused(
        422, "invalid_request", "POST", f"{ws.home}/keys", {"scopes": ["manage"], "workspaces": ["main"]}
    )


def test_files_in_the_way_and_a_mounted_source_are_conflicts(any_space, database):
    ws = any_space({"docs/a": "", "docs/b/c": "", "docs.md": "", "docs0": "", "file": ""})
    book, main = Source(ws), f"{ws.home}/workspaces/main"
    for at, names in {"docs": ["docs/a", "docs/b/c"], "file": ["file"], "file/x/y": ["file"]}.items():
        problem = ws.operator.send("PATCH", main, mounting({at: "book"})).json()
        assert (problem["status"], problem["code"], problem["conflicts"]) == (409, "mount_conflict", names)
        assert names[0] in problem["detail"]
    fork = {"name": "fork", "from_workspace": "main"}
    ws.operator.refused(409, "mount_conflict", "POST", f"{ws.home}/workspaces", fork | mounting({"docs": "book"}))
    set_mounts(ws, {"docs/book": "book"})
    ws.operator.ok("POST", f"{ws.home}/workspaces", fork)
    assert "fork, main" in ws.operator.refused(409, "workspace_mounted", "DELETE", book.home)
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/fork")
    set_mounts(ws, {})
    ws.operator.ok("DELETE", book.home)

    Source(ws, "other", at="other")
    set_mounts(ws, {"back": "main"}, reader="other")
    ws.operator.ok("DELETE", ws.home)
    eventually(lambda: not sql(database, f"SELECT FROM tenants WHERE slug = '{ws.tenant}'"))


@pytest.mark.parametrize("mount_is_first", [True, False])
@pytest.mark.parametrize("rival", ["write", "delete"])
async def test_of_a_mount_and_its_rival_only_the_first_succeeds(any_space, database, replica, rival, mount_is_first):
    """The first is stopped at its audit row, with its work done and not committed. The second starts then."""
    ws = any_space()
    book, there = Source(ws), ws.via(replica)

    def mount():
        return ws.operator.send("PATCH", f"{ws.home}/workspaces/main", mounting({"book": "book"}))

    def write():  # Of many files, so that it commits alone and waits for locks.
        return there.admin.send("POST", "/v1/workspaces/main/archive", archive_of({f"book/{n}": "" for n in range(40)}))

    def delete():
        return there.operator.send("DELETE", book.home)

    order = [mount, {"write": write, "delete": delete}[rival]][:: 1 if mount_is_first else -1]
    connection, sent = await asyncpg.connect(database), []
    with ThreadPoolExecutor() as pool:
        try:
            await connection.execute(STALL_THE_LOG.format(tenant=ws.tenant))
            for request in order:
                sent.append(pool.submit(request))
                while await connection.fetchval(WAITING) < len(sent):
                    assert not sent[-1].done(), sent[-1].result().text
                    await asyncio.sleep(0.01)
        finally:
            await connection.execute("SELECT pg_advisory_unlock_all()")
            wait(sent)
            await connection.execute("DROP FUNCTION stall CASCADE")
            await connection.close()
    first, second = (each.result() for each in sent)
    assert first.is_success, first.text
    assert (
        second.json()["code"]
        == {
            ("write", True): "path_not_allowed",
            ("write", False): "mount_conflict",
            ("delete", True): "workspace_mounted",
            ("delete", False): "invalid_request",
        }[rival, mount_is_first]
    )
