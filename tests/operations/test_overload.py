import asyncio
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import asyncpg
import httpx
import pytest

from tests.support.links import link, stranger
from tests.support.metrics import scrape, total
from tests.support.servers import server_thread
from tests.support.spaces import MAIN, Bearer, Space, as_calls, file_url
from tests.support.uploads import HalfSent
from tests.support.waiting import eventually

WRITE = {"path": "f", "content": "x"}
BODY = {"session_id": "s", "turn_id": "t", "calls": as_calls(("write_file", WRITE))}


@pytest.fixture(scope="module")
def small(database):
    with server_thread(database, None, max_requests=8, max_waiting_requests=4) as server:
        yield server


def reaches(server, gauge, value):
    eventually(lambda: total(scrape(server), f"toolkeep_requests_{gauge}") == value)


def test_a_tenant_gets_its_share_and_a_full_process_refuses_at_once(small):
    greedy, second, third, late = (Space(small) for _ in range(4))
    other_key = greedy.new_key()
    for ws in (greedy, second, third):
        ws.admin.ok("GET", f"{MAIN}/files")
    shed = total(scrape(small), "toolkeep_requests_shed_total")
    with ExitStack() as stack:

        def upload(ws, name):
            return stack.enter_context(HalfSent(ws.admin, "PUT", file_url(name), b"slowly"))

        uploads = [upload(greedy, str(n)) for n in range(6)]
        reaches(small, "in_flight", 6)
        for key in (greedy.admin, other_key, other_key):
            assert "TOOLKEEP_MAX_REQUESTS" in key.refused(429, "too_many_requests", "POST", f"{MAIN}/calls", BODY)
        assert second.data("list_files")["files"] == []

        uploads += [upload(second, "f"), upload(third, "f")]
        reaches(small, "in_flight", 8)
        late.agent.refused(503, "overloaded", "POST", f"{MAIN}/calls", BODY)
        assert {"retry-after", "x-request-id"} <= set(greedy.admin.send("GET", f"{MAIN}/files").headers)
        assert [small.http.get(probe).status_code for probe in ("/healthz", "/readyz")] == [200, 200]
        assert total(scrape(small), "toolkeep_requests_shed_total") == shed + 5
        assert [each.finish()[0] for each in uploads[1:]] == [201] * 7
    reaches(small, "in_flight", 0)
    assert sorted(greedy.files()) == list("12345")
    assert late.agent.ok("POST", f"{MAIN}/calls", BODY)["results"][0]["replayed"] is False


def test_tokens_that_nobody_knows_cannot_take_the_seats_of_those_that_are_known(small, database):
    ws = Space(small)
    ws.data("list_files")

    async def flood():
        connection = await asyncpg.connect(database)
        async with connection.transaction():
            await connection.execute("LOCK api_keys")  # So that they stay in authentication.
            sent = [pool.submit(Bearer(small, f"unknown-{n}").send, "GET", f"{MAIN}/tools") for n in range(10)]
            eventually(lambda: sum(each.done() for each in sent) == 4)
            sent.append(pool.submit(ws.agent.send, "GET", f"{MAIN}/tools"))
            reaches(small, "in_flight", 7)
        await connection.close()
        return sorted(each.result().status_code for each in sent)

    with ThreadPoolExecutor(11) as pool:
        assert asyncio.run(flood()) == [200, *[401] * 6, *[503] * 4]


def test_requests_that_wait_for_approval_leave_their_seats_to_the_reviewer(small):
    ws = Space(small, approval=[{"tools": ["write_file"]}])
    with ThreadPoolExecutor(3) as pool:
        waiting = [pool.submit(ws.call, "write_file", WRITE | {"path": name}, wait_seconds=100) for name in "abc"]
        reaches(small, "waiting", 3)
        reaches(small, "in_flight", 0)
        assert ws.call("write_file", WRITE, wait_seconds=200)["status"] == "pending"
        for approval in ws.admin.items("/v1/approvals"):
            ws.admin.ok("POST", f"/v1/approvals/{approval['id']}", {"decision": "approve"})
        assert [each.result()["status"] for each in waiting] == ["ok"] * 3
    reaches(small, "waiting", 0)
    reaches(small, "in_flight", 0)


def test_an_upload_that_stalls_loses_its_seat_and_stores_nothing(database):
    with server_thread(database, None, body_timeout_seconds=1) as server:
        ws = Space(server)
        with ExitStack() as stack:
            routes = [("PUT", file_url("f")), *(("POST", f"{MAIN}/{name}") for name in ("calls", "archive", "mcp"))]
            for stalled in [stack.enter_context(HalfSent(ws.admin, *route, BODY)) for route in routes]:
                status, problem = stalled.answer()
                assert (status, problem["code"]) == (408, "body_timeout")
            reaches(server, "in_flight", 0)
        assert ws.files() == {}


def test_a_download_that_nobody_reads_loses_its_seat_and_is_not_passed_off_as_whole(database):
    with server_thread(database, None, body_timeout_seconds=1) as server:
        ws = Space(server, files={"f": random.Random(1).randbytes(16 * 2**20)})
        for url in (link(ws.admin, "f"), f"{MAIN}/archive"):
            with server.http.stream("GET", url, headers=ws.admin.headers) as unread:
                assert unread.status_code == 200
                reaches(server, "in_flight", 0)
                with pytest.raises(httpx.RemoteProtocolError):
                    unread.read()


def test_a_link_takes_a_seat_of_its_own_tenant(small):
    greedy, other, anyone = Space(small), Space(small, files={"f": "x"}), stranger(small)
    put, get = link(greedy.admin, "f", "PUT"), link(other.admin, "f")
    with ExitStack() as stack:
        # The service sends "100 Continue" once it has read the link, and so knows whose seat the upload has.
        for _ in range(6):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", small.http.base_url.port), 60))
            client.sendall(
                f"PUT {put} HTTP/1.1\r\nHost: keep\r\nContent-Length: 1\r\nExpect: 100-continue\r\n\r\n".encode()
            )
            assert client.recv(12) == b"HTTP/1.1 100"
        greedy.admin.refused(429, "too_many_requests", "GET", f"{MAIN}/files")
        anyone.refused(429, "too_many_requests", "PUT", put, b"")
        assert anyone.send("GET", get).content == b"x"
    reaches(small, "in_flight", 0)
