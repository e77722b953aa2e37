"""A database and a copy of it, given the same bucket and prefix."""

import subprocess
import sys
import uuid
from urllib.parse import urlsplit

import pytest

from tests.support.metrics import after_more_runs, job_runs
from tests.support.postgres import new_database, sql, tenant_id
from tests.support.programs import postgres_programs
from tests.support.servers import SECRETS, ServerProcess, clean_environment
from tests.support.spaces import Space
from tests.support.waiting import eventually

EAGER = {
    "TOOLKEEP_CLEANUP_INTERVAL_SECONDS": "0.2",
    "TOOLKEEP_PURGE_INTERVAL_SECONDS": "0.2",
    "TOOLKEEP_BLOB_GRACE_SECONDS": "1",
    "TOOLKEEP_BLOB_CACHE_BYTES": "0",
}


class Prefix:
    """A prefix of the test bucket, with services on it that delete whatever they may at once."""

    def __init__(self, s3):
        self.name, self._s3 = uuid.uuid4().hex, s3

    def settings(self, database):
        own = {"TOOLKEEP_DATABASE_URL": database, "TOOLKEEP_S3_PREFIX": self.name}
        return SECRETS | self._s3.environment() | EAGER | own

    def serve(self, database):
        return ServerProcess(self.settings(database))

    def take_over(self, database):
        command = [sys.executable, "-m", "toolkeep", "take-over-bucket"]
        environment = clean_environment() | self.settings(database)
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    def objects(self, tenant):
        return self._s3.keys(f"{self.name}/{tenant}/")


@pytest.fixture
def prefix(s3):
    return Prefix(s3)


def restored(cluster, database):
    copy, programs = new_database(cluster), postgres_programs()
    dump = subprocess.run([programs / "pg_dump", "--format=custom", database], capture_output=True, check=True).stdout
    subprocess.run([programs / "pg_restore", "--no-privileges", f"--dbname={copy}"], input=dump, check=True)
    return copy


def test_a_running_original_and_its_copy_both_serve_and_neither_deletes(cluster, prefix):
    database = new_database(cluster)
    with prefix.serve(database) as original:
        ws, other = Space(original, "s3", {"old": "in both"}), Space(original, "s3", {"old": "in both"})
        theirs = tenant_id(database, other)
        copy = restored(cluster, database)
        ws.put("new", "only in the original")
        with prefix.serve(copy) as staging:
            ws.via(staging).put("staged", "only in the copy")
            other.via(staging).operator.ok("DELETE", other.home)
            for url, server in ((copy, staging), (database, original)):
                eventually(lambda url=url: sql(url, "SELECT FROM discarded_objects WHERE NOT is_purged"))
                after_more_runs(server, "purge", "failed")
                assert "toolkeep take-over-bucket" in server.output
            assert ws.files() == {"old": b"in both", "new": b"only in the original"}
            assert ws.via(staging).files() == {"old": b"in both", "staged": b"only in the copy"}
            assert other.files() == {"old": b"in both"}

            refused = prefix.take_over(copy)
            assert refused.returncode and "still using the bucket" in refused.stderr
            after_more_runs(staging, "purge", "failed")
            assert len(ws.files()) == 2 and other.files() == {"old": b"in both"}

        assert prefix.take_over(database).returncode == 0
        eventually(lambda: len(prefix.objects(tenant_id(database, ws))) == 2)
        assert len(ws.files()) == 2 and len(prefix.objects(theirs)) == 1


@pytest.mark.parametrize("kind", ["dump", "template", "earlier time"])
def test_a_copy_of_a_stopped_database_deletes_only_once_it_has_taken_over(cluster, prefix, kind):
    database = copy = new_database(cluster)
    with prefix.serve(database) as original:
        ws = Space(original, "s3", {"f": "content"})
        internal = tenant_id(database, ws)
    if kind == "dump":
        copy = restored(cluster, database)
    elif kind == "template":
        name = urlsplit(database).path[1:]
        sql(cluster, f"CREATE DATABASE {name}_copy TEMPLATE {name}")
        copy = database.replace(name, f"{name}_copy")
    else:  # A recovery from Postgres's own files keeps the database's identity, and lacks its latest rows.
        sql(database, "DELETE FROM bucket_marks WHERE created_at = (SELECT max(created_at) FROM bucket_marks)")

    with prefix.serve(copy) as server:
        ws.via(server).operator.ok("DELETE", ws.home)
        after_more_runs(server, "purge", "failed")
    with prefix.serve(copy) as server:  # A restart does not make it forget.
        after_more_runs(server, "purge", "failed")
        assert len(prefix.objects(internal)) == 1
        assert prefix.take_over(copy).returncode == 0
        eventually(lambda: not sql(copy, "SELECT FROM tenants"))
        assert prefix.objects(internal) == []


def test_a_copy_that_knows_the_latest_mark_is_found_out_before_it_deletes(cluster, prefix):
    """A snapshot of a running Postgres starts with every mark so far, and then the original writes another."""
    database = new_database(cluster)
    with prefix.serve(database) as original:
        ws = Space(original, "s3", {"f": "content"})
        internal = tenant_id(database, ws)
    sql(database, "UPDATE tenants SET deleted_at = now()")
    with ServerProcess(prefix.settings(database) | {"TOOLKEEP_S3_MARK_SECONDS": 4}) as snapshot:
        eventually(lambda: sql(database, "SELECT FROM discarded_objects") and job_runs(snapshot, "bucket mark", "ok"))
        sql(database, "DELETE FROM bucket_marks")  # Now the bucket's mark is one that this database did not write.
        after_more_runs(snapshot, "purge", "failed", 1)
        assert len(prefix.objects(internal)) == 1


def test_restarts_new_replicas_and_unrelated_databases_need_no_step(cluster, prefix):
    database = new_database(cluster)
    with prefix.serve(new_database(cluster)) as unrelated:
        neighbour = Space(unrelated, "s3", {"f": "content"})
        with prefix.serve(database) as first:
            ws = Space(first, "s3", {"f": "content"})
            internal = tenant_id(database, ws)
            after_more_runs(first, "bucket mark", "ok")
            first.process.kill()
        with prefix.serve(database) as second, prefix.serve(database) as third:
            ws.via(second).operator.ok("DELETE", ws.home)
            eventually(lambda: not sql(database, "SELECT FROM tenants"))
            assert prefix.objects(internal) == []
            assert "take-over-bucket" not in second.output + third.output + unrelated.output
        assert neighbour.files() == {"f": b"content"}
