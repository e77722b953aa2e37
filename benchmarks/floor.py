"""The floor: a bare FastAPI route that selects a 4 KB row and inserts an audit row, through asyncpg in autocommit."""

import json
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import asyncpg
import httpx
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from tests.support.postgres import sql

_SCHEMA = (
    "CREATE TABLE files (workspace text, path text, content text NOT NULL, PRIMARY KEY (workspace, path))",
    """CREATE TABLE audit (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, time timestamptz NOT NULL DEFAULT now(),
        workspace text NOT NULL, session_id text NOT NULL, turn_id text NOT NULL, call_id text NOT NULL,
        tool text NOT NULL, arguments jsonb NOT NULL, status text NOT NULL, result jsonb NOT NULL,
        duration_ms float8 NOT NULL)""",
    "CREATE INDEX ON audit (workspace, time)",
    "CREATE INDEX ON audit (workspace, session_id, turn_id)",
)
_SELECT = "SELECT content FROM files WHERE workspace = $1 AND path = $2"
_INSERT = """
    INSERT INTO audit (workspace, session_id, turn_id, call_id, tool, arguments, status, result, duration_ms)
    VALUES ($1, $2, $3, $4, $5, $6, 'ok', $7, $8)
"""


class Call(BaseModel):
    id: str
    name: str
    arguments: dict[str, Any]


class Batch(BaseModel):
    session_id: str
    turn_id: str
    calls: list[Call]


class Result(BaseModel):
    id: str
    status: str
    content: str


async def _no_reset(_connection):
    """As in Toolkeep's pool. asyncpg's own reset would cost each request a round trip."""


def _app(database, pool_size):
    @asynccontextmanager
    async def lifespan(app):
        async with asyncpg.create_pool(database, min_size=pool_size, max_size=pool_size, reset=_no_reset) as pool:
            app.state.pool = pool
            yield

    app = FastAPI(lifespan=lifespan)

    @app.post("/v1/workspaces/{workspace}/calls")
    async def run(workspace: str, batch: Batch) -> Result:
        began, [call] = time.perf_counter(), batch.calls
        async with app.state.pool.acquire() as connection:
            content = await connection.fetchval(_SELECT, workspace, call.arguments["path"])
            asked = (workspace, batch.session_id, batch.turn_id, call.id, call.name, json.dumps(call.arguments))
            took = (time.perf_counter() - began) * 1000
            await connection.execute(_INSERT, *asked, json.dumps({"size": len(content)}), took)
        return Result(id=call.id, status="ok", content=content)

    return app


@contextmanager
def floor(database, pool_size, files):
    """Starts it, and yields its URL and process ID. `files` are rows of workspace, path and content."""
    for statement in _SCHEMA:
        sql(database, statement)
    sql(
        database,
        "INSERT INTO files SELECT * FROM unnest($1::text[], $2::text[], $3::text[])",
        *zip(*files, strict=True),
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = [sys.executable, "-m", __name__, database, str(pool_size), str(listener.fileno())]
        process = subprocess.Popen(command, cwd=Path(__file__).parents[1], pass_fds=[listener.fileno()])
    try:
        httpx.get(f"{url}/openapi.json", timeout=60, trust_env=False).raise_for_status()
        yield url, process.pid
    finally:
        process.terminate()
        process.wait()


if __name__ == "__main__":
    database, pool_size, descriptor = sys.argv[1:]
    options = {"loop": "uvloop", "http": "httptools", "ws": "none", "access_log": False, "server_header": False}
    config = uvicorn.Config(_app(database, int(pool_size)), log_level="warning", **options)
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])
