"""Connections, to servers that each test starts on loopback."""

import asyncio
import gzip
import socket
import ssl
import threading

import pytest

from tests.support.certificates import self_signed
from tests.support.upstreams import Site, refusing_url
from toolkeep.core.limits import Limits
from toolkeep.egress.addresses import parse_networks, parse_url
from toolkeep.egress.errors import AddressNotAllowed, EgressError, NotSent, TooLarge
from toolkeep.egress.guard import Guard

HELLO = (200, {}, b"hello")


@pytest.fixture
def site():
    with Site() as site:
        site.pages["/"] = HELLO
        yield site


def guard(allow="127.0.0.1", **limits):
    return Guard(parse_networks(allow), Limits(**limits))


async def get(guard, url, tenant="t", seconds=60):
    return (await guard.request(tenant, seconds, parse_url(url), {})).content


def name_server(monkeypatch, answer):
    """`answer` gives the addresses of a name."""

    def look_up(host, *_, **__):
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, 0)) for address in answer(host)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
async def test_by_default_loopback_is_never_reached_however_it_is_spelled(site, host):
    with pytest.raises(AddressNotAllowed):
        await get(guard(""), f"http://{host}:{site.port}/")
    assert site.connections == 0
    assert await get(guard(), f"http://{host.removeprefix('[::ffff:').rstrip(']')}:{site.port}/") == b"hello"


async def test_the_connection_goes_to_the_address_that_was_checked(monkeypatch):
    with Site() as allowed, Site("127.0.0.2") as other:
        allowed.pages["/"] = HELLO
        answers = iter([["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]])
        name_server(monkeypatch, lambda _: next(answers))
        assert await get(guard(), f"http://moving.test:{allowed.port}/") == b"hello"
        assert allowed.requests[0].headers["Host"] == f"moving.test:{allowed.port}"
        with pytest.raises(AddressNotAllowed):
            await get(guard(), f"http://moving.test:{other.port}/")
        assert other.connections == 0


async def test_a_proxy_in_the_environment_is_not_used(site, monkeypatch):
    with Site() as proxy:
        for name, value in {"http_proxy": proxy.url, "all_proxy": proxy.url, "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
        assert await get(guard(), site.url) == b"hello"
        assert proxy.connections == 0


async def test_a_certificate_is_checked_against_the_name(tmp_path, monkeypatch):
    file = self_signed(tmp_path, "right.test")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    name_server(monkeypatch, lambda _: ["127.0.0.1"])
    with Site(tls=tls) as site:
        site.pages["/"] = HELLO
        with pytest.raises(NotSent, match="certificate is not valid"):
            await get(guard(), f"https://right.test:{site.port}/")
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        assert await get(guard(), f"https://right.test:{site.port}/") == b"hello"
        with pytest.raises(NotSent, match="mismatch"):
            await get(guard(), f"https://wrong.test:{site.port}/")
        assert len(site.requests) == 1


async def test_the_limit_is_on_the_bytes_after_decompression(site):
    small, packed = guard(max_outbound_bytes=5000), {"Content-Encoding": "gzip"}
    assert await get(small, site.page((200, packed, gzip.compress(b"x" * 5000)))) == b"x" * 5000
    for answer in ((200, packed, gzip.compress(b"x" * 5001)), (200, {}, site.endless())):
        with pytest.raises(TooLarge, match="TOOLKEEP_MAX_OUTBOUND_BYTES"):
            await get(small, site.page(answer))


@pytest.mark.parametrize(
    "answer",
    [
        None,
        (200, {"Content-Length": 10}, b"short"),
        (200, {"Content-Encoding": "gzip"}, b"not gzip"),
        (200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(gzip.compress(b"x", mtime=0), mtime=0)),
    ],
)
async def test_a_broken_answer_is_told_apart_from_a_request_that_was_not_sent(site, answer):
    with pytest.raises(EgressError) as failure:
        await get(guard(), site.page(answer))
    assert not isinstance(failure.value, NotSent)
    assert len(site.requests) == 1


async def test_a_refused_connection_sent_nothing():
    with refusing_url() as url, pytest.raises(NotSent, match="nothing accepted"):
        await get(guard(), url)


async def test_one_tenants_slow_names_do_not_hold_up_anothers(site, monkeypatch):
    released, asked, shared = threading.Event(), [], guard(max_outbound_calls=500)

    def answer(host):
        if host == b"slow.test":
            asked.append(host)
            released.wait(60)
        return ["127.0.0.1"]

    name_server(monkeypatch, answer)
    try:
        slow = (get(shared, f"http://slow.test:{site.port}/", "slow", 0.5) for _ in range(300))
        assert all(isinstance(each, NotSent) for each in await asyncio.gather(*slow, return_exceptions=True))
        assert await get(shared, f"http://quick.test:{site.port}/", "other") == b"hello"
        assert len(asked) <= 4
    finally:
        released.set()


async def test_a_tenant_at_its_limit_of_calls_waits_alone(site):
    shared = guard(max_outbound_calls=1)
    async with shared.transport("busy", 60):
        with pytest.raises(NotSent, match="TOOLKEEP_MAX_OUTBOUND_CALLS"):
            await get(shared, site.url, "busy", 0.1)
        assert await get(shared, site.url, "other") == b"hello"
    assert await get(shared, site.url, "busy") == b"hello"
