"""A document's text is made once, kept, and deleted with the document. The server has no cache, and cleans eagerly."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.support import documents as make
from tests.support.postgres import new_database, sql, tenant_id
from tests.support.s3 import CREDENTIALS
from tests.support.servers import server_thread
from tests.support.spaces import Space, as_calls
from tests.support.waiting import eventually
from toolkeep.derived import texts
from toolkeep.documents.extraction import Extraction, Flaw
from toolkeep.documents.reading import extract

LETTER = make.docx("Dear Ann")


class Extractor:
    """The real one, which counts each tenant's extractions, and can be held up or made to fail."""

    def __init__(self):
        self.tenants, self.flaws, self.may_run = [], {}, threading.Event()
        self.may_run.set()

    async def __call__(self, tenant, kind, data):
        self.tenants.append(tenant)
        await asyncio.to_thread(self.may_run.wait)
        return Extraction(flaw=self.flaws[tenant]) if tenant in self.flaws else await extract(tenant, kind, data)


@pytest.fixture(scope="module")
def database(cluster):
    return new_database(cluster)


@pytest.fixture(scope="module")
def server(database, s3):
    eager = {"cleanup_interval_seconds": 0.05, "blob_grace_seconds": 1, "blob_cache_bytes": 0}
    only_calls_extract = {"index_interval_seconds": 3600}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (CREDENTIALS | s3.environment()).items():
            patch.setenv(name, value)
        patch.setattr(texts, "extract", extractor := Extractor())
        with server_thread(database, None, **eager, **only_calls_extract) as running:
            running.extractor = extractor
            yield running


@pytest.fixture
def space(server, backend, database):
    made = []

    def new(*args, **options):
        made.append(ws := Space(server, backend, *args, **options))
        ws.id = tenant_id(database, ws)
        ws.extractions = partial(server.extractor.tenants.count, ws.tenant)
        ws.count = lambda table: sql(database, f"SELECT count(*) FROM {table} WHERE tenant_id = $1", ws.id)[0][0]
        return ws

    yield new
    server.extractor.may_run.set()
    for ws in made:
        ws.operator.send("DELETE", ws.home)


def read_and_kept(ws, path="a.docx"):
    assert ws.data("read_file", path=path)["content"] == "1\tDear Ann"
    eventually(lambda: ws.count("document_texts") == 1)


def test_many_calls_copies_and_forks_share_one_extraction(space, server, s3, backend):
    server.extractor.may_run.clear()
    ws = space({"a.docx": LETTER, "copy.docx": LETTER})
    with ThreadPoolExecutor(6) as pool:
        reads = [pool.submit(ws.data, "read_file", path=path) for path in ("a.docx", "copy.docx") * 3]
        eventually(ws.extractions)
        ws.data("move_file", source="copy.docx", destination="moved.docx")  # A write does not wait.
        ws.data("move_file", source="moved.docx", destination="copy.docx")
        server.extractor.may_run.set()
    assert {each.result()["content"] for each in reads[::2]} == {"1\tDear Ann"}
    read_and_kept(ws)
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "fork", "from_workspace": "main"})
    body = {"session_id": "s", "turn_id": "t", "calls": as_calls(("read_file", {"path": "a.docx"}))}
    assert ws.agent.ok("POST", "/v1/workspaces/fork/calls", body)["results"][0]["data"]["content"] == "1\tDear Ann"
    assert (ws.extractions(), len(s3.keys(f"{ws.id}/"))) == (1, 2 if backend == "s3" else 0)
    neighbour = space({"a.docx": LETTER})
    read_and_kept(neighbour)
    assert neighbour.extractions() == 1


def test_a_document_that_outlasts_a_call_is_there_for_a_later_one(space, server):
    server.extractor.may_run.clear()
    ws = space({"a.docx": LETTER}, call_timeout_seconds=0.5)
    assert '"a.docx" is taking long' in ws.error("timeout", "read_file", path="a.docx")
    assert "# The old file is taking long" in ws.call("delete_file", {"path": "a.docx"}, dry_run=True)["diff"]
    server.extractor.may_run.set()
    eventually(lambda: ws.count("document_texts") == 1)
    read_and_kept(ws)
    assert ws.extractions() == 1


def test_a_files_own_flaw_is_kept_and_a_passing_one_is_not(space, server):
    ws = space({"cut.docx": LETTER[:2000]})
    for _ in range(2):
        ws.error("invalid_document", "read_file", path="cut.docx")
        eventually(lambda: ws.count("document_texts") == 1)
    assert ws.extractions() == 1
    busy = space()
    server.extractor.flaws[busy.tenant] = Flaw("takes too long to read", is_lasting=False)
    busy.put("a.docx", LETTER)
    assert "Try again" in busy.error("timeout", "read_file", path="a.docx")
    del server.extractor.flaws[busy.tenant]
    read_and_kept(busy)


def test_staged_content_is_read_and_not_kept(space):
    ws = space()
    write = ("write_file", {"path": "a.rtf", "content": make.rtf("Dear Ann").decode()})
    results = ws.batch(as_calls(write, ("read_file", {"path": "a.rtf"})), dry_run=True)
    assert results[1]["data"]["content"] == "1\tDear Ann"
    assert (ws.count("blobs"), ws.count("document_texts")) == (0, 0)


def test_text_stays_while_its_document_does_and_is_collected_with_it(space, database, s3):
    ws = space({"a.docx": LETTER, "stray": "x"})
    read_and_kept(ws)
    ws.set_tenant(retention={"version_days": 1e-9})
    sql(database, "UPDATE blobs SET created_at = created_at - interval '1 day' WHERE tenant_id = $1", ws.id)
    ws.data("delete_file", path="stray")
    eventually(lambda: ws.count("blobs") == 2)
    read_and_kept(ws)
    assert ws.extractions() == 1
    ws.data("delete_file", path="a.docx")
    eventually(lambda: (ws.count("blobs"), ws.count("document_texts"), s3.keys(f"{ws.id}/")) == (0, 0, []))


@pytest.mark.parametrize("what", ["/workspaces/main", ""], ids=["workspace", "tenant"])
@pytest.mark.parametrize("is_kept", [True, False], ids=["kept", "being made"])
def test_a_purge_takes_the_text_too(space, server, database, s3, what, is_kept):
    if not is_kept:
        server.extractor.may_run.clear()
    ws = space({"a.docx": LETTER}, call_timeout_seconds=60 if is_kept else 0.3)
    read_and_kept(ws) if is_kept else ws.error("timeout", "read_file", path="a.docx")
    # The collector leaves a young blob alone, so only the purge can take it.
    sql(database, "ALTER TABLE blobs ALTER created_at SET DEFAULT now() + interval '1 day'")
    sql(database, "UPDATE blobs SET created_at = DEFAULT WHERE tenant_id = $1", ws.id)
    try:
        ws.operator.ok("DELETE", ws.home + what)
        eventually(lambda: ws.count("blobs") == 0)
        server.extractor.may_run.set()
        read_and_kept(space({"a.docx": LETTER}))  # By then the other has been made too.
        eventually(lambda: (ws.count("blobs"), ws.count("document_texts"), s3.keys(f"{ws.id}/")) == (0, 0, []))
    finally:
        sql(database, "ALTER TABLE blobs ALTER created_at SET DEFAULT clock_timestamp()")


def test_an_earlier_extractors_text_goes_and_a_later_ones_stays(space, database):
    ws = space({"a.docx": LETTER, "b.docx": make.docx("Dear Bob")})
    for path in ("a.docx", "b.docx"):
        ws.data("read_file", path=path)
    eventually(lambda: ws.count("document_texts") == 2)
    hashes = [row[0] for row in sql(database, "SELECT sha256 FROM document_texts WHERE tenant_id = $1", ws.id)]
    for sha256, version in zip(hashes, (1000, 0), strict=True):
        sql(
            database,
            "UPDATE document_texts SET version = $3 WHERE (tenant_id, sha256) = ($1, $2)",
            ws.id,
            sha256,
            version,
        )
    versions = partial(sql, database, "SELECT version FROM document_texts WHERE tenant_id = $1", ws.id)
    eventually(lambda: (0,) not in map(tuple, versions()))
    assert (1000,) in map(tuple, versions())


@pytest.mark.parametrize("backend", ["s3"])
def test_a_lost_text_is_made_again(space, database, s3):
    ws = space({"a.docx": LETTER})
    read_and_kept(ws)
    find = "SELECT object_id FROM blobs JOIN document_texts USING (tenant_id, sha256) WHERE tenant_id = $1"
    s3.client.delete_object(Bucket=s3.bucket, Key=f"{ws.id}/{sql(database, find, ws.id)[0][0]}")
    for _ in range(2):
        read_and_kept(ws)
    assert ws.extractions() == 2
    assert ws.check()["problems"] == []
