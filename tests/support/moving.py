"""Installations that have nothing in common, and the command line between them."""

import asyncio
import socket
import subprocess
import sys
import uuid
from contextlib import contextmanager

import asyncpg

from tests.support.postgres import new_database, sql
from tests.support.servers import ServerProcess, clean_environment
from tests.support.spaces import Bearer
from toolkeep.store.database import lock_number
from toolkeep.store.tables import metadata

IMPORTS = "/v1/admin/imports"


class Installation(ServerProcess):
    """With a database, a secret key and a prefix in the bucket of its own."""

    def __init__(self, cluster, s3=None, **settings):
        self.database, self.prefix = new_database(cluster), f"{uuid.uuid4().hex}/"
        self.environment = {
            "TOOLKEEP_DATABASE_URL": self.database,
            "TOOLKEEP_ADMIN_TOKEN": uuid.uuid4().hex,
            "TOOLKEEP_SECRET_KEY": uuid.uuid4().hex,
            "TOOLKEEP_EGRESS_ALLOW": "127.0.0.1/32",
            "TOOLKEEP_PURGE_INTERVAL_SECONDS": 0.3,
            **(s3.environment() | {"TOOLKEEP_S3_PREFIX": self.prefix} if s3 else {}),
            **{f"TOOLKEEP_{name.upper()}": value for name, value in settings.items()},
        }
        super().__init__(self.environment)

    @property
    def operator(self):
        return Bearer(self, self.admin_token)


def exported(ws):
    response = ws.operator.send("GET", f"{ws.home}/export")
    assert response.status_code == 200, response.text
    return response.content


def at(server, ws):
    """The same space, once it has been imported there."""
    there = ws.via(server)
    there.operator, there.admin = Bearer(server, server.admin_token), Bearer(server, server.admin_token, ws.tenant)
    return there


def moved(ws, server, **params):
    there = at(server, ws)
    there.imported = there.operator.ok("POST", IMPORTS, exported(ws), **params)
    return there


def command(server, *arguments):
    """The arguments and the environment of `toolkeep`, for that server."""
    environment = clean_environment() | {"TOOLKEEP_URL": server.url, "TOOLKEEP_TOKEN": server.admin_token}
    return {"args": [sys.executable, "-m", "toolkeep", *map(str, arguments)], "env": environment}


def toolkeep(server, *arguments, status=0):
    ran = subprocess.run(**command(server, *arguments), capture_output=True, text=True)
    assert ran.returncode == status, ran.stdout + ran.stderr
    return ran.stdout + ran.stderr


@contextmanager
def lock_held(database, name):
    """One of the service's advisory locks, which keeps the job that needs it waiting."""
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(database))
        try:
            runner.run(connection.execute("SELECT pg_advisory_lock($1)", lock_number(name)))
            yield
        finally:
            runner.run(connection.close())


def traces(database, s3, prefix, tenant_id):
    """How many rows of the tenant each table has, and how many objects the bucket, where there are any."""
    counts = ", ".join(f"(SELECT count(*) FROM {name} WHERE tenant_id = $1) AS {name}" for name in metadata.tables)
    found = dict(sql(database, f"SELECT {counts}", tenant_id)[0]) | {"objects": len(s3.keys(f"{prefix}{tenant_id}/"))}
    return {name: count for name, count in found.items() if count}


@contextmanager
def half_sent(server, file):
    """An import that gets all of the file but its last byte."""
    head = f"POST {IMPORTS} HTTP/1.1\r\nHost: keep\r\nContent-Length: {len(file)}\r\n"
    with socket.create_connection(("127.0.0.1", server.http.base_url.port), 120) as client:
        client.sendall(f"{head}Authorization: Bearer {server.admin_token}\r\n\r\n".encode() + file[:-1])
        yield
