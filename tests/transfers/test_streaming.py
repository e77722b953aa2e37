"""What transfers hold while they wait for a client, and what they do with damaged content."""

import asyncio
import random
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from tests.support.links import link, stranger
from tests.support.postgres import new_database, sql, tenant_id
from tests.support.servers import SECRETS, ServerProcess
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space, file_url
from tests.support.waiting import eventually
from toolkeep.core.access import TenantRef, WorkspaceRef
from toolkeep.core.limits import MIB
from toolkeep.transfers.memory import Memory

LARGE = random.Random(3).randbytes(12 * MIB)


@pytest.fixture(scope="module")
def small(cluster, s3, tmp_path_factory):
    """A server with a cache of 2 MiB and two connections, on a database of its own."""
    database, folder = new_database(cluster), tmp_path_factory.mktemp("temporary")
    settings = {"TOOLKEEP_DATABASE_URL": database, "TOOLKEEP_BLOB_CACHE_BYTES": 2 * MIB, "TMPDIR": folder}
    with ServerProcess(SECRETS | s3.environment() | settings | {"TOOLKEEP_DATABASE_POOL_SIZE": 2}) as server:
        server.database, server.folder = database, folder
        yield server


@pytest.fixture
def damage(small, s3):
    """Changes the first byte of a file's content, behind the service's back."""

    def alter(ws, sha256):
        where, names = "WHERE tenant_id = $1 AND sha256 = $2", (tenant_id(small.database, ws), bytes.fromhex(sha256))
        if object_id := sql(small.database, f"SELECT object_id FROM blobs {where}", *names)[0][0]:
            place = {"Bucket": s3.bucket, "Key": f"{names[0]}/{object_id}"}
            data = s3.client.get_object(**place)["Body"].read()
            s3.client.put_object(**place, Body=bytes([data[0] ^ 1]) + data[1:])
        else:
            sql(
                small.database,
                f"UPDATE blobs SET content = set_byte(content, 0, get_byte(content, 0) # 1) {where}",
                *names,
            )

    return alter


def temporary_files(server):
    targets = []
    for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with suppress(OSError):
            targets.append(descriptor.readlink())
    return sum(target.is_relative_to(server.folder) for target in targets)


def test_damaged_content_is_refused_and_head_does_not_load_it(small, backend, damage):
    ws = Space(small, backend)
    ws.data("write_file", path="filler", content="x" * 1_000_000)
    ws.data("write_file", path="filler", content="y" * 1_000_000)  # The cache now has no room for the uploads.
    for path, data in {"small": LARGE[:200_000], "large": LARGE[: 3 * MIB], "rows": b"a,row\n" * MIB}.items():
        damage(ws, ws.put(path, data)["sha256"])
        assert ws.admin.send("HEAD", file_url(path)).headers["Content-Length"] == str(len(data))
        for headers in ({}, {"Range": "bytes=0-"}):
            ws.admin.refused(503, "storage_unavailable", "GET", file_url(path), None, headers)
        if (backend, path) != ("postgres", "large"):  # Which Postgres gives in parts, under its own checksums.
            ws.admin.refused(503, "storage_unavailable", "GET", file_url(path), None, {"Range": "bytes=0-9"})


@pytest.mark.parametrize("format", ["zip", "tar.gz"])
def test_an_archive_that_meets_damage_is_refused_or_cut_off(small, backend, damage, format):
    ws = Space(small, backend, {"a": LARGE})
    damage(ws, ws.put("z/damaged", LARGE[: 3 * MIB])["sha256"])
    ws.admin.refused(503, "storage_unavailable", "GET", f"{MAIN}/archive", prefix="z", format=format)
    with pytest.raises(httpx.RemoteProtocolError):
        ws.admin.send("GET", f"{MAIN}/archive", format=format)


def test_transfers_leave_in_the_cache_what_calls_have_used(small, backend, damage):
    ws = Space(small, backend)
    sha256 = ws.put("note", "as cached")["sha256"]
    ws.data("read_file", path="note")
    damage(ws, sha256)  # From now on, only the cache has it.
    files = {f"d/{size}-{n}": random.Random(n).randbytes(size) for size in (200_000, MIB) for n in range(8)}
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of({path: data[1:] for path, data in files.items()}))
    for path, data in files.items():
        ws.put(path, data)
        assert ws.get(path) == data
    assert ws.admin.send("GET", f"{MAIN}/archive", prefix="d").status_code == 200
    assert ws.data("read_file", path="note")["content"] == "1\tas cached"


def test_slow_clients_share_a_copy_hold_no_connection_and_leave_nothing_behind(small, backend):
    ws = Space(small, backend, {"large": LARGE})
    get, put, before = link(ws.admin, "large"), link(ws.admin, "new", "PUT"), temporary_files(small)
    keyed = "".join(f"{name}: {value}\r\n" for name, value in ws.admin.headers.items())
    downloads = [(get, "Range: bytes=1-\r\n"), (get, ""), (f"{MAIN}/archive?format=zip", keyed)]
    with ExitStack() as clients:

        def sent(head, body=b""):
            client = clients.enter_context(socket.create_connection(("127.0.0.1", small.http.base_url.port), 60))
            client.sendall(f"{head}Host: keep\r\n\r\n".encode() + body)
            return client

        for url, headers in downloads:
            for _ in range(3):
                assert sent(f"GET {url} HTTP/1.1\r\n{headers}").recv(11) == b"HTTP/1.1 20"
        for _ in range(3):
            sent(f"PUT {put} HTTP/1.1\r\nContent-Length: {len(LARGE)}\r\n", LARGE[:MIB])
        eventually(lambda: temporary_files(small) == before + 1 + 3 + 3)
        ws.data("write_file", path="large", content="replaced")
    eventually(lambda: temporary_files(small) == before + 1)  # The copy, which is kept for further ranges.
    assert list(ws.files()) == ["large"]
    assert stranger(small).send("GET", get).content == b"replaced"


async def test_one_tenant_fills_only_its_share_of_the_memory_and_its_transfers_go_in_order():
    memory, order, done = Memory(), [], asyncio.Event()
    busy, other = (WorkspaceRef(TenantRef(uuid4(), name), uuid4(), "main", "s3") for name in ("busy", "other"))

    async def transfer(name, size, workspace):
        async with memory.room_for(size * MIB, "upload", workspace):
            order.append(name)
            await done.wait()

    asked = [("first", 20, busy), ("huge", 500, busy), ("later", 1, busy), ("other", 500, other)]
    tasks = [asyncio.create_task(transfer(*each)) for each in asked]
    await asyncio.sleep(0)
    assert order == ["first", "other"]
    done.set()
    await asyncio.gather(*tasks)
    assert order[2:] == ["huge", "later"]


def test_without_a_temporary_folder_only_large_transfers_are_refused(small):
    ws = Space(small, files={"large": LARGE[:MIB], "small": "x"})
    away = small.folder.rename(small.folder.with_name("away"))
    try:
        for verb, url, body in (
            ("GET", file_url("large"), None),
            ("GET", f"{MAIN}/archive", None),
            ("PUT", file_url("large"), LARGE[: MIB // 2]),
        ):
            assert "temporary folder" in ws.admin.refused(503, "storage_unavailable", verb, url, body)
            assert ws.audit()[-1]["error"]["code"] == "storage_unavailable"
        ws.put("small", "y")
    finally:
        away.rename(small.folder)
    assert ws.files() == {"large": LARGE[:MIB], "small": b"y"}
