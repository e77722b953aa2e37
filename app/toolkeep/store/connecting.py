"""Opens connections from a Postgres URL, giving its parameters the meaning that they have in libpq.

asyncpg reads most of them itself. It would send the rest to the server as settings, which then refuses the connection.
"""

import asyncio
import re
import socket
import ssl
from typing import Any
from urllib.parse import parse_qsl, urlencode

import asyncpg

from toolkeep.core.errors import SetupError

CONNECT_SECONDS = 5
HOST_NOT_READY = (
    OSError,
    asyncpg.CannotConnectNowError,
    asyncpg.ConnectionDoesNotExistError,
    asyncpg.TargetServerAttributeNotMatched,
)
"""Failures after which another host, or the same one a little later, may well do."""

# urlsplit refuses a list of hosts that has an IPv6 address in it.
_URL = re.compile(r"(?P<start>[^/]*//(?:[^@/?]*@)?)(?P<hosts>[^/?]*)(?P<path>[^?]*)\??(?P<query>.*)", re.DOTALL)
_VERIFY = "To be sure of the server's identity, use sslmode=verify-full&sslrootcert=system in its place."
# What asyncpg cannot do: the values that ask for nothing, and advice for the others.
_UNSUPPORTED = {
    "channel_binding": (("disable", "prefer"), _VERIFY),
    "gssencmode": (("disable", "prefer"), _VERIFY),
    "require_auth": ((), _VERIFY),
    "requiressl": (("0",), "Use sslmode=require in its place."),
    "requirepeer": ((), "Protect the socket's folder with file permissions instead."),
    "sslcertmode": (("allow",), "A client certificate is sent if there is one, and the server asks for it."),
    "sslcrldir": ((), "Name one file with sslcrl in its place."),
    "hostaddr": ((), "Give the address as the host."),
}
# Neither safety nor the choice of server depends on these, since only one host takes writes.
_IGNORED = ("fallback_application_name", "gssdelegation", "load_balance_hosts", "sslcompression", "sslsni")
# As in libpq, an option that this system lacks has no effect. macOS calls the first one TCP_KEEPALIVE.
_TCP_OPTIONS = {
    "keepalives_idle": getattr(socket, "TCP_KEEPIDLE", getattr(socket, "TCP_KEEPALIVE", None)),
    "keepalives_interval": getattr(socket, "TCP_KEEPINTVL", None),
    "keepalives_count": getattr(socket, "TCP_KEEPCNT", None),
    "tcp_user_timeout": getattr(socket, "TCP_USER_TIMEOUT", None),
}


class Connector:
    def __init__(self, url: str) -> None:
        """Raises `SetupError` for a parameter that cannot be honoured."""
        parts = _URL.fullmatch(url)
        if parts is None:
            raise _refused("it must start with postgres:// or postgresql://.")
        parameters = _read_parameters(parts["query"])
        _drop_unsupported(parameters)
        _use_system_roots(parameters)
        parameters.setdefault("application_name", "toolkeep")
        self._timeout = _take_number(parameters, "connect_timeout", CONNECT_SECONDS) or None
        self._socket_options = _take_socket_options(parameters)
        hosts = _each_host(parts["hosts"], parameters)
        only_writable = {"target_session_attrs": "read-write"} if len(hosts) > 1 else {}
        self._urls = [f"{parts['start']}{host}{parts['path']}?{urlencode(only_writable | own)}" for host, own in hosts]

    async def connect(self, *_: object, **options: Any) -> "asyncpg.Connection[asyncpg.Record]":
        """Each host gets the whole timeout. One that fails goes last, so that later connections do not wait for it."""
        failures = []
        for url in list(self._urls):
            try:
                connection: asyncpg.Connection[asyncpg.Record]
                connection = await asyncpg.connect(url, timeout=self._timeout, **options)  # type: ignore[arg-type]
            except HOST_NOT_READY as error:
                failures.append(error)
                self._put_last(url)
            except asyncio.CancelledError:  # A caller with less patience than the timeout would never get further.
                self._put_last(url)
                raise
            else:
                self._tune_socket(connection)
                return connection
        raise failures[-1]

    def _put_last(self, url: str) -> None:
        self._urls.remove(url)
        self._urls.append(url)

    def _tune_socket(self, connection: Any) -> None:
        stream = connection._transport.get_extra_info("socket")  # asyncpg has no public way to it.
        if stream.family != socket.AF_UNIX:
            for option in self._socket_options:
                stream.setsockopt(*option)


def _read_parameters(query: str) -> dict[str, str]:
    try:
        parameters = dict(parse_qsl(query, strict_parsing=True))
    except ValueError:
        raise _refused("each of its parameters must be written name=value, with & between them.") from None
    if parameters.get("ssl") == "true":  # JDBC's spelling, which libpq accepts too.
        del parameters["ssl"]
        parameters.setdefault("sslmode", "require")
    return parameters


def _each_host(hosts: str, parameters: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
    """The host part and the parameters of a URL for each host. The list may be in either."""
    if hosts or "," not in parameters.get("host", ""):
        return [(host, parameters) for host in hosts.split(",")]
    names, ports = parameters["host"].split(","), parameters.get("port", "").split(",")
    if len(ports) not in (1, len(names)):
        raise _refused(f"it has {len(ports)} ports for {len(names)} hosts.")
    return [("", parameters | {"host": name, "port": ports[n % len(ports)]}) for n, name in enumerate(names)]


def _drop_unsupported(parameters: dict[str, str]) -> None:
    for name in _IGNORED:
        parameters.pop(name, None)
    for name, (harmless, advice) in _UNSUPPORTED.items():
        if (value := parameters.pop(name, None)) and value not in harmless:
            raise _refused(f"Toolkeep's Postgres driver cannot honour {name}={value}. {advice}")


def _use_system_roots(parameters: dict[str, str]) -> None:
    if parameters.get("sslrootcert") != "system":
        return
    # Anyone can get a certificate from a public authority, so only its name proves anything.
    if parameters.setdefault("sslmode", "verify-full") != "verify-full":
        raise _refused("sslrootcert=system needs sslmode=verify-full.")
    if (roots := ssl.get_default_verify_paths().cafile) is None:
        raise _refused("sslrootcert=system found no file of trusted certificates. Name one in SSL_CERT_FILE.")
    parameters["sslrootcert"] = roots


def _take_socket_options(parameters: dict[str, str]) -> list[tuple[int, int, int]]:
    options = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, min(_take_number(parameters, "keepalives", 1), 1))]
    for name, option in _TCP_OPTIONS.items():
        if (value := _take_number(parameters, name, 0)) and option is not None:
            options.append((socket.IPPROTO_TCP, option, value))
    return options


def _take_number(parameters: dict[str, str], name: str, default: int) -> int:
    try:
        return max(0, int(parameters.pop(name, default)))
    except ValueError:
        raise _refused(f"{name} must be a whole number.") from None


def _refused(reason: str) -> SetupError:
    return SetupError(f"Cannot use TOOLKEEP_DATABASE_URL: {reason}")
