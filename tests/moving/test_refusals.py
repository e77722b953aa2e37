"""An import takes a sound file whole, and of any other leaves nothing."""

import gzip
import json
import random
import time
import uuid
from base64 import b64encode
from types import SimpleNamespace

import pytest

from tests.support.moving import IMPORTS, Installation, at, exported, half_sent, toolkeep, traces
from tests.support.postgres import sql, tenant_id
from tests.support.servers import ServerProcess
from tests.support.spaces import Space
from tests.support.upstreams import Site
from tests.support.waiting import eventually
from toolkeep.audit.checkpoints import AuditKeys
from toolkeep.moving.frames import Writer


def frames_of(file):
    """Read as docs/moving.md says, and without the end."""
    frames, place = [], file.index(b"\n") + 1
    while file[place : place + 1] != b"E":
        end = place + 13 + int.from_bytes(file[place + 1 : place + 5])
        frames.append((file[place : place + 1], file[place + 13 : end]))
        place = end
    return frames


def written(frames, server):
    """A file with good checksums, and that server's signature."""
    writer, keys = Writer(), AuditKeys([server.environment["TOOLKEEP_SECRET_KEY"]])
    body = b"".join(writer.head_of(*frame) + frame[1] for frame in frames)
    return writer.first_line + body + writer.end(keys.signature_of)


def with_rows(frames, table, **values):
    def changed(payload):
        name, *lines = payload.splitlines()
        rows = [json.dumps(json.loads(line) | values).encode() for line in lines]
        return b"\n".join([name, *rows]) if name == table.encode() else payload

    return [(kind, changed(payload) if kind == b"R" else payload) for kind, payload in frames]


def with_header(frames, **values):
    return [(b"H", json.dumps(json.loads(frames[0][1]) | values).encode()), *frames[1:]]


@pytest.fixture
def ws(home):
    space = Space(home, "s3", {"notes.md": "the content"})
    space.data("read_file", path="notes.md")
    space.id = tenant_id(home.database, space)
    return space


def test_a_damaged_truncated_or_newer_file_is_refused_by_name(ws, home, away, s3):
    file, choices = exported(ws), random.Random(1)
    for size in (0, 10, len(file) - 109, len(file) - 1, *choices.sample(range(len(file)), 3)):
        away.operator.refused(422, "export_truncated", "POST", IMPORTS, file[:size])
    for place in (27, len(file) - 1, file.index(b"the content"), *choices.sample(range(25, len(file)), 3)):
        flipped = file[:place] + bytes([file[place] ^ 1]) + file[place + 1 :]
        away.operator.refused(422, "export_damaged", "POST", IMPORTS, flipped)
    away.operator.refused(422, "export_damaged", "POST", IMPORTS, file + b"\n")
    away.operator.refused(422, "export_damaged", "POST", IMPORTS, written(frames_of(file), away))
    assert "unpack" in away.operator.refused(422, "not_an_export", "POST", IMPORTS, gzip.compress(file))
    newer = file.replace(b"export 1\n", b"export 2\n", 1)
    assert "version 2" in away.operator.refused(422, "export_too_new", "POST", IMPORTS, newer)
    away.operator.refused(422, "export_wrong_key", "POST", IMPORTS, file, public_key="a" * 64)
    eventually(lambda: not traces(away.database, s3, away.prefix, ws.id))

    def slowly():  # Slower than the ordinary timeout allows.
        yield file[:1000]
        time.sleep(1)
        yield file[1000:]

    key = {"public_key": ws.admin.ok("GET", "/v1/audit/chain")["public_keys"][0]}
    assert away.http.post(IMPORTS, content=slowly(), headers=away.operator.headers, params=key).status_code == 201
    away.operator.refused(409, "tenant_exists", "POST", IMPORTS, file)
    assert at(away, ws).files() == ws.files()


def test_a_well_signed_file_is_not_believed(ws, home, away, s3):
    frames, neighbour = frames_of(exported(ws)), Space(away, files={"theirs": "x"})
    theirs = tenant_id(away.database, neighbour)
    [(workspace,)] = sql(away.database, "SELECT workspace_id FROM workspaces WHERE tenant_id = $1", theirs)
    [(token,)] = sql(away.database, "SELECT token_hash FROM api_keys WHERE tenant_id = $1", theirs)
    before = traces(away.database, s3, away.prefix, theirs)
    settings = json.loads(frames[0][1])["settings"]
    for status, code, words, changed in [
        (422, "export_too_new", "tenant_id", with_rows(frames, "files", tenant_id=str(theirs))),
        (422, "export_too_new", "imports", [*frames, (b"R", b"imports\n{}\n")]),
        (422, "export_too_new", "later", with_rows(frames, "workspaces", policy='{"later": true}')),
        (409, "tenant_exists", neighbour.tenant, with_header(frames, tenant_id=str(theirs))),
        (409, "tenant_exists", neighbour.tenant, with_header(frames, settings=settings | {"slug": neighbour.tenant})),
        (422, "export_damaged", "no tenant", with_header(frames, tenant_id=str(uuid.UUID(int=0)))),
        (409, "id_taken", "workspaces", with_rows(frames, "workspaces", workspace_id=str(workspace))),
        (409, "id_taken", "api_keys", with_rows(frames, "api_keys", token_hash=b64encode(token).decode())),
        (422, "export_damaged", "no workspace", with_rows(frames, "files", workspace_id=str(workspace))),
        (
            422,
            "export_damaged",
            "its hash",
            [(kind, b"THE content" if kind == b"C" else each) for kind, each in frames],
        ),
        (422, "export_damaged", "..", with_rows(frames, "file_versions", path="../x")),
        (422, "export_damaged", "size", with_rows(frames, "file_versions", size=1)),
        (422, "export_damaged", "last version", with_rows(frames, "files", size=1)),
        (422, "export_damaged", "does not fit", with_rows(frames, "files", version=7)),
        (422, "export_damaged", "does not fit", with_rows(frames, "api_keys", name="\0")),
        (422, "export_damaged", "does not fit", with_rows(frames, "audit_checkpoints", rows=2**40)),
        (422, "export_damaged", "effects", with_rows(frames, "audit_events", effects="{}")),
        (422, "export_damaged", "NUL", with_rows(frames, "audit_events", labels='{"a": "\\u0000"}')),
    ]:
        assert words in away.operator.refused(status, code, "POST", IMPORTS, written(changed, home), backend="postgres")
        assert away.operator.items("/v1/audit", session_id="s", workspace="main", key_id=ws.agent.id) == []
    eventually(lambda: not traces(away.database, s3, away.prefix, ws.id))
    assert traces(away.database, s3, away.prefix, theirs).keys() >= before.keys()
    assert neighbour.files() == {"theirs": b"x"}

    lying = with_rows(with_rows(frames, "workspaces", used_bytes=0), "audit_events", request_id="rewritten")
    assert away.operator.ok("POST", IMPORTS, written(lying, home))["log"]["problem"]["kind"] == "changed"
    assert at(away, ws).usage()["bytes"] == len("the content")


def test_an_import_that_is_killed_leaves_nothing(ws, away, s3):
    file = exported(ws)
    with ServerProcess(away.environment) as replica, half_sent(replica, file):
        eventually(lambda: {"objects", "audit_events"} <= traces(away.database, s3, away.prefix, ws.id).keys())
        away.operator.refused(404, "tenant_not_found", "GET", ws.home)
        at(away, ws).agent.refused(401, "unauthenticated", "GET", "/v1/workspaces/main/tools")
        assert away.operator.items("/v1/audit", key_id=ws.agent.id) == []
        assert ws.tenant not in {each["tenant"] for each in away.operator.items("/v1/sessions")}
        replica.process.kill()
        replica.process.wait()
    sql(away.database, "UPDATE imports SET running_until = now()")  # In place of waiting for it.
    eventually(lambda: not traces(away.database, s3, away.prefix, ws.id))
    assert away.operator.ok("POST", IMPORTS, file)["log"]["ok"]


def test_two_installations_never_share_a_tenants_folder(home, cluster, s3):
    with Installation(cluster, s3, s3_prefix=home.prefix) as other:
        other.operator.refused(409, "bucket_shared", "POST", IMPORTS, exported(Space(home)))


def test_a_download_that_is_cut_off_leaves_no_file(ws, home, s3, tmp_path):
    file, target = exported(ws), tmp_path / "out"
    with Site() as site:  # A proxy that ends the response as if it were whole.
        site.pages[f"{ws.home}/export"] = 200, {}, file[:-109]
        proxy = SimpleNamespace(url=site.url, admin_token="x")
        assert "cut short" in toolkeep(proxy, "tenants", "export", ws.tenant, "-o", target, status=3)
    s3.client.delete_object(Bucket=s3.bucket, Key=s3.keys(f"{home.prefix}{ws.id}/")[0])
    assert "broke off" in toolkeep(home, "tenants", "export", ws.tenant, "-o", target, status=3)
    assert list(tmp_path.iterdir()) == []
