import inspect
from contextlib import asynccontextmanager

import pytest

from tests.support.scripted import LoopbackServer
from toolkeep.client import AsyncToolkeep, Toolkeep, asynchronous, synchronous


class Either:
    """Awaits what the async client returns, so that each test serves both."""

    def __init__(self, client):
        self._client = client

    def __getattr__(self, name):
        async def run(*args, **kwargs):
            outcome = getattr(self._client, name)(*args, **kwargs)
            if inspect.isasyncgen(outcome):
                return [item async for item in outcome]
            if inspect.isgenerator(outcome):
                return list(outcome)
            return await outcome if inspect.isawaitable(outcome) else outcome

        return run


@pytest.fixture(params=[Toolkeep, AsyncToolkeep])
def connect(request, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    @asynccontextmanager
    async def connected(*args, **kwargs):
        client = Either(request.param(*args, **kwargs))
        yield client
        await client.close()

    return connected


class Gateway(LoopbackServer):
    """Passes requests on to Toolkeep, after the faults that are queued."""

    def __init__(self, server):
        super().__init__()
        self.target, self.faults, self.seen, self.bodies = server, [], [], []

    def answer(self, handler, body):
        fault = self.faults.pop(0) if self.faults else None
        self.seen.append((handler.command, handler.path.partition("?")[0]))
        self.bodies.append(body)
        if isinstance(fault, tuple):
            return *fault, b"busy"
        headers = {
            name: value.encode("latin-1")
            for name, value in handler.headers.items()
            if name.lower() != "transfer-encoding"
        }
        response = self.target.http.request(handler.command, handler.path, content=body, headers=headers)
        kept = {
            name: value
            for name, value in response.headers.items()
            if name in ("content-type", "etag", "toolkeep-verifiable")
        }
        if fault == "cut":
            return response.status_code, kept | {"content-length": len(response.content)}, response.content[:-20]
        return None if fault == "lost" else (response.status_code, kept, response.content)


@pytest.fixture
def gateway(server):
    with Gateway(server) as running:
        yield running


@pytest.fixture
def pauses(monkeypatch):
    """The waits between attempts, which are noted and not waited out."""
    noted = []
    original = synchronous.Attempts.pause_after
    assert asynchronous.Attempts is synchronous.Attempts
    monkeypatch.setattr(synchronous.Attempts, "pause_after", lambda *args: noted.append(original(*args)) or 0)
    return noted
