import email
import random
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.links import FILES_KEY, link, stranger
from tests.support.spaces import Space, file_url
from toolkeep.core.errors import ToolError
from toolkeep.transfers.ranges import wanted_ranges

NOISE = random.Random(1).randbytes(700_000)
ROWS = b"".join(b"%07d,a row that compresses well\n" % number for number in range(20_000))


@pytest.mark.parametrize(
    ("header", "parts"),
    [
        ("bytes=0-0", [(0, 1)]),
        ("Bytes=2-4", [(2, 5)]),
        ("bytes=7-", [(7, 10)]),
        ("bytes=-3", [(7, 10)]),
        ("bytes=-30", [(0, 10)]),
        ("bytes=5-" + "9" * 5000, [(5, 10)]),
        ("bytes=" + "0" * 5000 + "5-6", [(5, 7)]),
        ("bytes=8-9, 0-1,,", [(8, 10), (0, 2)]),
        ("bytes=0-3,2-5,6-6,50-", [(0, 7)]),
        *((bad, None) for bad in ("", "bytes", "bytes=", "bytes=-", "bytes=4-2", "bytes=a-b", "bytes=1-2-3", "0-1")),
        *((bad, None) for bad in ("lines=0-1", "bytes=0-1,x", "bytes=+1-2", "bytes=²-", "bytes=" + "0-0," * 33)),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_header_is_read_as_the_rfc_has_it(header, parts):
    assert wanted_ranges(header, 10) == (parts and [range(*part) for part in parts])


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 12)), min_size=1, max_size=6), st.integers(0, 30))
def test_each_byte_that_was_asked_for_is_sent_once(asked, size):
    header = "bytes=" + ",".join(f"{first}-{first + more}" for first, more in asked)
    wanted = sorted({at for first, more in asked for at in range(first, first + more + 1) if at < size})
    if wanted:
        assert sorted(at for part in wanted_ranges(header, size) for at in part) == wanted
    else:
        with pytest.raises(ToolError):
            wanted_ranges(header, size)


@pytest.fixture(params=["key", "link"])
def fetcher(request, replica, backend):
    """Stores a file, and gives a way to ask for it where nothing is cached."""

    def stored(data):
        ws = Space(replica, backend, {"f.bin": data}, key=FILES_KEY)
        who, url = (
            (ws.agent, file_url("f.bin")) if request.param == "key" else (stranger(replica), link(ws.agent, "f.bin"))
        )
        return lambda verb="GET", **headers: who.send(
            verb, url, None, {name.replace("_", "-"): value for name, value in headers.items()}
        )

    return stored


@pytest.mark.parametrize("data", [NOISE[:1000], NOISE, ROWS], ids=["small", "noise", "rows"])
def test_ranges_give_those_bytes(fetcher, data):
    fetch, size = fetcher(data), len(data)
    for header, start, stop in (
        ("5-9", 5, 10),
        ("-7", size - 7, size),
        ("1-", 1, size),
        ("0-", 0, size),
        (f"9-{size}", 9, size),
    ):
        got = fetch(Range=f"bytes={header}")
        assert (got.status_code, got.headers["Content-Range"]) == (206, f"bytes {start}-{stop - 1}/{size}")
        assert (got.content, got.headers["Content-Length"]) == (data[start:stop], str(stop - start))
    got = fetch(Range="bytes=-3,0-499")
    message = email.message_from_bytes(f"Content-Type: {got.headers['Content-Type']}\r\n\r\n".encode() + got.content)
    assert [(part["Content-Range"], part.get_payload(decode=True)) for part in message.get_payload()] == [
        (f"bytes {size - 3}-{size - 1}/{size}", data[-3:]),
        (f"bytes 0-499/{size}", data[:500]),
    ]
    whole = fetch(Range="bytes=9-1")
    assert (whole.status_code, whole.headers["Accept-Ranges"], whole.content) == (200, "bytes", data)


def test_a_range_outside_the_file_is_416_with_its_size(fetcher):
    for data, header in ((b"12345", "5-"), (b"12345", "-0"), (b"12345", "7-8,9-"), (b"", "0-")):
        got = fetcher(data)(Range=f"bytes={header}")
        assert (got.status_code, got.json()["code"]) == (416, "range_not_satisfiable")
        assert got.headers["Content-Range"] == f"bytes */{len(data)}"
    empty = fetcher(b"")(Range="bytes=-5")
    assert (empty.status_code, empty.content) == (200, b"")


def test_conditions_come_before_the_range(fetcher):
    fetch = fetcher(b"12345")
    etag, ranged = fetch().headers["ETag"], partial(fetch, Range="bytes=1-2")
    assert ranged(If_Range=etag).content == ranged(If_Match=etag).content == b"23"
    for other in ('"old"', f"W/{etag}", "Wed, 21 Oct 2099 07:28:00 GMT"):
        assert (ranged(If_Range=other).status_code, fetch(Range="bytes=9-", If_Range=other).content) == (200, b"12345")
    for verb in ("GET", "HEAD"):
        assert fetch(verb, Range="bytes=9-", If_None_Match=etag).status_code == 304
        assert fetch(verb, Range="bytes=9-", If_Match='"old"').status_code == 412


def test_head_has_the_headers_of_a_whole_get(fetcher):
    fetch = fetcher(NOISE)
    get, head = fetch(), fetch("HEAD", Range="bytes=0-1")
    assert (head.status_code, head.content) == (200, b"")
    assert {name for name, _ in set(head.headers.items()) ^ set(get.headers.items())} <= {"date", "x-request-id"}


def test_an_old_version_takes_head_and_ranges(space):
    ws = space({"f": "the first"})
    ws.put("f", "second")
    assert ws.admin.send("GET", file_url("f"), None, {"Range": "bytes=-5"}, version=1).content == b"first"
    assert ws.admin.send("HEAD", file_url("f"), version=1).headers["Content-Length"] == "9"
    ws.admin.refused(404, "version_not_found", "HEAD", file_url("f"), version=3)
    assert ws.audit(tool="file.get")[0]["result"]["ranges"] == ["4-8"]


def test_head_does_not_count_as_having_read(any_space):
    ws, session = any_space({"f": "1"}, key=FILES_KEY, require_read_before_write=True), {"Toolkeep-Session-Id": "s"}
    assert ws.agent.send("HEAD", file_url("f"), None, session).status_code == 200
    assert ws.agent.send("GET", file_url("f"), None, session | {"Range": "bytes=5-"}).status_code == 416
    ws.agent.refused(409, "file_changed", "PUT", file_url("f"), b"2", session)
