"""Runs the commands of docs/operations.md as they are written there."""

import re
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest

from tests.support.postgres import new_database, sql
from tests.support.programs import postgres_programs, rclone
from tests.support.s3 import CREDENTIALS
from tests.support.servers import ServerProcess, clean_environment, server_thread
from tests.support.spaces import MAIN, Space, file_url

MANUAL = (Path(__file__).parents[2] / "docs/operations.md").read_text()
STEPS = dict(re.findall(r"```sh\n# ([^\n]+)\n(.*?)```", MANUAL, re.DOTALL))
EDIT = ("edit_file", {"path": "notes", "old_string": "END", "new_string": "more END"})


@pytest.fixture
def follow(tmp_path):
    path = f"{postgres_programs()}:{rclone().parent}:{Path(sys.executable).parent}:{clean_environment()['PATH']}"

    def run(*steps, **variables):
        environment = clean_environment() | {"PATH": path} | {name: str(value) for name, value in variables.items()}
        subprocess.run(["sh", "-ec", "".join(map(STEPS.get, steps))], env=environment, cwd=tmp_path, check=True)

    return run


def owned_database(cluster):
    role = f"owner_{uuid.uuid4().hex[:12]}"
    sql(cluster, f"CREATE ROLE {role} LOGIN")
    return new_database(cluster, role)


def used(server, backend):
    ws = Space(server, backend, {"notes": "END", "größe.bin": bytes(range(256)) * 400})
    ws.call(*EDIT, turn="kept")
    ws.error("file_not_found", "read_file", path="absent\N{SNOWMAN}")
    ws.before = ws.files(), ws.usage(), ws.audit()
    return ws


def assert_is_whole(ws):
    files, usage, rows = ws.before
    assert (ws.audit(), ws.usage(), ws.files()) == (rows, usage, files)
    assert ws.admin.send("GET", file_url("notes"), version=1).text == "END"
    assert ws.call(*EDIT, turn="kept")["replayed"]
    assert ws.operator.ok("POST", f"{ws.home}/workspaces/main/check")["ok"]
    ws.admin.ok("POST", f"{MAIN}/undo", {"session_id": "s", "turn_id": "kept"})
    assert ws.get("notes") == b"END"
    verified = ws.admin.ok("POST", "/v1/audit/verify", {})
    assert (verified["ok"], verified["checked"] > len(rows)) == (True, True)


def test_a_database_and_its_objects_are_restored_by_a_plain_owner(cluster, s3, follow, monkeypatch):
    for name, value in (CREDENTIALS | {"no_proxy": "127.0.0.1"}).items():
        monkeypatch.setenv(name, value)
    endpoint, old, new = f"http://127.0.0.1:{s3.port}", uuid.uuid4().hex, uuid.uuid4().hex
    remote = {
        "TYPE": "s3",
        "PROVIDER": "SeaweedFS",
        "ENDPOINT": endpoint,
        "ACCESS_KEY_ID": CREDENTIALS["AWS_ACCESS_KEY_ID"],
        "SECRET_ACCESS_KEY": CREDENTIALS["AWS_SECRET_ACCESS_KEY"],
    }
    places = {f"RCLONE_CONFIG_STORE_{name}": value for name, value in remote.items()} | {
        "OBJECTS": f"store:{s3.bucket}/{old}",
        "NEW_OBJECTS": f"store:{s3.bucket}/{new}",
        "DATABASE": owned_database(cluster),
        "NEW_DATABASE": owned_database(cluster),
    }
    store = {"s3_bucket": s3.bucket, "s3_endpoint_url": endpoint}
    with server_thread(places["DATABASE"], None, s3_prefix=old, **store) as server:
        spaces = [used(server, "s3"), used(server, "postgres")]
        follow("Copy the objects", **places)
        spaces.append(used(server, "s3"))
        follow("Back up the database", "Copy the objects", **places)
        spaces[0].put("later", "not in the backup")
    for key in s3.keys(old):
        s3.client.delete_object(Bucket=s3.bucket, Key=key)
    follow("Restore the database", "Restore the objects", **places)
    own = {"TOOLKEEP_DATABASE_URL": places["NEW_DATABASE"], "TOOLKEEP_S3_PREFIX": new}
    follow("Take over the bucket", **s3.environment(), **own)
    with server_thread(places["NEW_DATABASE"], None, s3_prefix=new, **store) as server:
        for ws in spaces:
            assert_is_whole(ws.via(server))
    assert sql(places["NEW_DATABASE"], "SELECT FROM files") == [], "row-level security binds the new owner"


def test_the_embedded_database_is_restored_as_a_folder_and_from_a_dump(cluster, follow):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        data, moved = Path(folder, "old"), Path(folder, "new")
        places = {"DATA": data, "NEW_DATA": moved, "NEW_DATABASE": owned_database(cluster)}
        with ServerProcess({}, "--data-dir", data) as server:
            ws = used(server, "postgres")
            follow("Name the embedded database", "Back up the database", **places)
        follow("Back up the data folder", "Restore the data folder", "Restore the database", **places)
        with ServerProcess({}, "--data-dir", moved) as server:
            assert_is_whole(ws.via(server))
        secrets = {name.replace("-", "_"): (data / name).read_text() for name in ("admin-token", "secret-key")}
    with server_thread(places["NEW_DATABASE"], None, **secrets) as server:
        assert_is_whole(ws.via(server))
