"""Postgres URLs as hosted services give them out, several hosts, and the roles of a managed service."""

import asyncio
import socket
import ssl
from contextlib import suppress
from urllib.parse import parse_qs, quote, urlsplit

import asyncpg
import pytest

from tests.support.certificates import self_signed
from tests.support.postgres import new_database, sql
from tests.support.servers import server_thread
from tests.support.spaces import Bearer, Space
from tests.support.waiting import eventually
from toolkeep.core.errors import SetupError
from toolkeep.embedded.postgres import EmbeddedPostgres
from toolkeep.store.connecting import Connector
from toolkeep.store.migrate import prepare_database


def socket_folder(url):
    return parse_qs(urlsplit(url).query)["host"][0]


async def ask(connector, query="SELECT true"):
    connection = await connector.connect()
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


@pytest.fixture
def certificate(tmp_path):
    return self_signed(tmp_path, "localhost")


@pytest.fixture
async def tls_port(cluster, certificate):
    """The test Postgres has only a Unix socket. This ends TLS in front of it, as a hosted service's proxy does."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)

    async def pipe(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        with suppress(OSError):
            await reader.readexactly(8)
            writer.write(b"S")
            await writer.start_tls(tls)
            answers, questions = await asyncio.open_unix_connection(f"{socket_folder(cluster)}/.s.PGSQL.5432")
            await asyncio.gather(pipe(reader, questions), pipe(answers, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield server.sockets[0].getsockname()[1]


@pytest.fixture
def silent_port():
    """Takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_the_service_starts_with_the_parameters_that_hosted_services_add(cluster):
    parameters = (
        "connect_timeout=10&keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3"
        "&tcp_user_timeout=9000&channel_binding=prefer&gssencmode=disable&load_balance_hosts=random"
    )
    with server_thread(f"{new_database(cluster)}&{parameters}", None) as server:
        assert Space(server, files={"f": "1"}).files() == {"f": b"1"}


async def test_settings_and_the_applications_name_reach_the_server(cluster):
    assert await ask(Connector(cluster), "SHOW application_name") == "toolkeep"
    connector = Connector(f"{cluster}&application_name=a%26b&options=-c%20work_mem%3D7MB")
    assert [await ask(connector, f"SHOW {name}") for name in ("application_name", "work_mem")] == ["a&b", "7MB"]


@pytest.mark.parametrize(
    "parameter",
    ["channel_binding=require", "gssencmode=require", "require_auth=scram-sha-256", "connect_timeout=soon"],
)
async def test_a_parameter_that_cannot_be_honoured_is_refused_by_name(cluster, parameter):
    with pytest.raises(SetupError, match=parameter.partition("=")[0]):
        await prepare_database(f"{cluster}&{parameter}", upgrade=False)


@pytest.mark.parametrize("parameters", ["sslmode:require", "sslrootcert=system&sslmode=require"])
def test_a_url_that_would_protect_less_than_it_seems_to_is_refused(parameters):
    with pytest.raises(SetupError, match="Cannot use TOOLKEEP_DATABASE_URL"):
        Connector(f"postgresql://toolkeep@localhost/postgres?{parameters}")


async def test_the_systems_roots_check_the_certificate_and_its_name(tls_port, certificate, monkeypatch):
    url = f"postgresql://toolkeep@localhost:{tls_port}/postgres?sslrootcert=system"
    with pytest.raises(ssl.SSLCertVerificationError, match=r"self.signed"):
        await ask(Connector(url))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert await ask(Connector(url))
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        await ask(Connector(url.replace("localhost", "127.0.0.1")))


@pytest.mark.parametrize(("parameters", "is_on"), [("", 1), ("&keepalives=0", 0)])
async def test_keepalives_are_set_on_the_socket(tls_port, parameters, is_on):
    url = f"postgresql://toolkeep@127.0.0.1:{tls_port}/postgres?ssl=true&keepalives_count=4{parameters}"
    connection = await Connector(url).connect()
    stream = connection._transport.get_extra_info("socket")
    assert bool(stream.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)) == is_on
    assert stream.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == 4
    await connection.close()


async def test_a_dead_first_host_leaves_the_next_its_time(cluster, silent_port):
    folder = quote(socket_folder(cluster), safe="")
    for url in (
        f"postgresql://toolkeep@127.0.0.1:{silent_port},{folder}:5432/postgres?connect_timeout=2",
        f"postgresql://toolkeep@/postgres?host=127.0.0.1,{folder}&port={silent_port},5432&connect_timeout=2",
    ):
        assert await ask(Connector(url))


async def test_a_host_that_a_caller_gave_up_on_is_tried_last(cluster, silent_port):
    hosts = f"127.0.0.1:{silent_port},{quote(socket_folder(cluster), safe='')}:5432"
    connector = Connector(f"postgresql://toolkeep@{hosts}/postgres?connect_timeout=0")
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(connector.connect(), 0.1)
    assert await asyncio.wait_for(ask(connector), 30)


def test_a_read_only_database_is_not_ready_and_another_host_takes_its_place(cluster, tmp_path):
    second = new_database(cluster)
    name = urlsplit(second).path[1:]
    asyncio.run(prepare_database(second, upgrade=True))
    with EmbeddedPostgres(tmp_path / "postgres") as postgres:
        sql(postgres.url, f"CREATE DATABASE {name}")
        first = postgres.url.replace("/postgres?", f"/{name}?")
        both = f"postgresql://toolkeep@/{name}?host={socket_folder(first)},{socket_folder(second)}"

        def set_read_only(value):
            sql(postgres.url, f"ALTER SYSTEM SET default_transaction_read_only = {value}")
            sql(postgres.url, "SELECT pg_reload_conf()")

        with server_thread(first, None) as single, server_thread(both, None) as either:
            set_read_only("on")
            eventually(lambda: single.http.get("/readyz").status_code == 503)
            assert single.http.get("/healthz").status_code == 200
            operator = Bearer(either, either.admin_token)
            eventually(lambda: operator.send("POST", "/v1/admin/tenants", {"id": "moved"}).is_success)
            assert [row[0] for row in sql(second, "SELECT slug FROM tenants")] == ["moved"]
            set_read_only("off")
            eventually(lambda: single.http.get("/readyz").status_code == 200)


def test_a_managed_services_user_starts_whether_or_not_it_may_grant_the_role(tmp_path):
    """Such a user bypasses row-level security without being a superuser. The role is the cluster's, hence a new one."""
    with EmbeddedPostgres(tmp_path / "postgres") as postgres:
        creator, member = "creator", "member"
        sql(postgres.url, f"CREATE ROLE {creator} LOGIN BYPASSRLS CREATEROLE")
        with server_thread(new_database(postgres.url, creator), None) as server:
            assert Space(server, files={"f": "1"}).files() == {"f": b"1"}

        sql(postgres.url, f"CREATE ROLE {member} LOGIN BYPASSRLS IN ROLE toolkeep_app")
        url = new_database(postgres.url, member)
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            sql(url, "GRANT toolkeep_app TO CURRENT_USER")
        for _ in range(2):
            with server_thread(url, None) as server:
                assert Space(server, files={"f": "1"}).files() == {"f": b"1"}
