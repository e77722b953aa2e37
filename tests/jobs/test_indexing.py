"""The job that signs files and extracts documents ahead of need."""

import hashlib
import time

import pytest

from tests.support import documents
from tests.support.postgres import new_database, sql, tenant_id
from tests.support.servers import ServerProcess
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space
from tests.support.waiting import eventually
from toolkeep.jobs.indexing import EDITION

HAY = b"hay\n" * 2000
CAUGHT_UP = """
    SELECT bool_and(head = coalesce(done, 0)) FROM workspaces LEFT JOIN index_progress USING (tenant_id, workspace_id)
"""


@pytest.fixture
def own(cluster, environment):
    """Starts a server on a database that no other test shares."""

    def start(interval):
        settings = {"DATABASE_URL": start.database, "S3_PREFIX": prefix, "INDEX_INTERVAL_SECONDS": interval}
        more = {"PURGE_INTERVAL_SECONDS": 0.1}
        return ServerProcess(environment | {f"TOOLKEEP_{name}": value for name, value in (settings | more).items()})

    start.database, prefix = new_database(cluster), f"{time.time_ns()}/"
    return start


def signed(database, ws):
    rows = sql(database, "SELECT sha256 FROM signatures WHERE tenant_id = $1", tenant_id(database, ws))
    return {row[0] for row in rows}


def hashes(*contents):
    return {hashlib.sha256(data).digest() for data in contents}


def test_current_files_are_indexed_unasked_and_leave_with_their_workspace(own, backend):
    database, letter = own.database, documents.docx("a needle")
    with own(3600) as server:
        ws = Space(server, backend, {"a": HAY + b"replaced", "letter.docx": letter, "photo": b"\0" * 9000})
        ws.put("a", HAY)
    with own(0.1) as server:
        ws = ws.via(server)
        eventually(lambda: sql(database, CAUGHT_UP)[0][0])
        assert signed(database, ws) == hashes(HAY, letter)
        eventually(lambda: len(sql(database, "SELECT FROM document_texts")) == 1)  # Stored after it has been used.

        time.sleep(0.5)  # It has gone idle, and a write must wake it.
        ws.put("b", HAY + b"later")
        eventually(lambda: signed(database, ws) == hashes(HAY, letter, HAY + b"later"))
        ws.set_policy(max_scan_bytes=len(letter))
        assert ws.data("search", query="needle") | {"hits": []} == {
            "paths": ["letter.docx"],
            "hits": [],
            "truncated": False,
        }

        ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")
        eventually(lambda: not sql(database, "SELECT FROM signatures UNION ALL SELECT FROM index_progress"))
        assert '"level": "error"' not in server.output


def test_a_backlog_delays_no_other_tenant_and_a_claimed_workspace_is_left_alone(own):
    database = own.database
    with own(3600) as server:
        large = Space(server)
        large.admin.ok("POST", f"{MAIN}/archive", tar_of({f"{n}": HAY + b"%d" % n for n in range(3100)}))
        small, claimed = (Space(server, files={"a": HAY}) for _ in range(2))
    claim = """
        INSERT INTO index_progress SELECT tenant_id, workspace_id, $2, 0, head, '', now() + '1 hour', now()
        FROM workspaces WHERE tenant_id = $1
    """
    sql(database, claim, tenant_id(database, claimed), EDITION)
    with own(0.1):
        eventually(lambda: len(signed(database, large)) == 3100)
        written = "SELECT max(xmin::text::bigint) FROM signatures WHERE tenant_id = $1"
        small_at, large_at = (sql(database, written, tenant_id(database, ws))[0][0] for ws in (small, large))
        assert small_at < large_at
        assert not signed(database, claimed)
        sql(database, "UPDATE index_progress SET claimed_until = now()")  # Its replica has died.
        eventually(lambda: signed(database, claimed))


def test_a_signature_of_another_version_is_not_trusted_and_is_replaced(own):
    database = own.database
    with own(3600) as server:
        ws = Space(server, files={"a": HAY + b"needle"})
        ws.data("grep", pattern="needle")
    assert sql(database, r"UPDATE signatures SET version = 0, bits = '\x00' RETURNING true")
    with own(3600) as server:
        assert ws.via(server).data("search", query="needle")["paths"] == ["a"]
    assert [row[0] > 0 for row in sql(database, "SELECT version FROM signatures")] == [True]
