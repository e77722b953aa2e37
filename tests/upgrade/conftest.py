"""Today's service, started on what the release stored. `make_fixture.py` shows how that was made."""

import asyncio
import base64
import json
import uuid
from datetime import UTC, datetime

import asyncpg
import pytest

from tests.support.postgres import new_database, sql
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import Bearer, Space
from tests.upgrade.make_fixture import FIXTURE

SAVED = json.loads((FIXTURE / "saved.json").read_text())
# What expires is moved forward, as if the release had stopped a moment ago. The log's times are signed, and stay.
EXPIRING = {
    "approvals": ["created_at", "expires_at"],
    "call_records": ["created_at"],
    "leases": ["expires_at"],
    "request_records": ["created_at"],
    "session_reads": ["created_at"],
}


class Released(Space):
    """A tenant that the release made. `saved` holds what the release answered at the time."""

    def __init__(self, server, backend):
        self.tenant, self.saved = f"on-{backend}", SAVED["tenants"][backend]
        self.home = f"/v1/admin/tenants/{self.tenant}"
        self.export = FIXTURE / f"export-{backend}.jsonl"
        self.operator = Bearer(server, server.admin_token)
        self.admin = Bearer(server, server.admin_token, self.tenant)
        self.keys = {name: Bearer(server, token) for name, token in self.saved["tokens"].items()}
        self.agent = self.keys["agent"]


async def _load_dump(url):
    connection = await asyncpg.connect(url)
    try:
        await connection.execute((FIXTURE / "database.sql").read_bytes().decode())
    finally:
        await connection.close()


def _restore_database(cluster):
    """Under an owner that row-level security binds, so that a migration which overlooks that fails here."""
    owner = f"owner_{uuid.uuid4().hex[:12]}"
    sql(cluster, f"CREATE ROLE {owner} LOGIN")
    url = new_database(cluster, owner)
    asyncio.run(_load_dump(url))
    age = datetime.now(UTC) - datetime.fromisoformat(SAVED["made_at"])
    for table, columns in EXPIRING.items():
        moved = ", ".join(f"{column} = {column} + $1" for column in columns)
        settings = {"toolkeep.all_tenants": "on", "timezone": "UTC"}
        assert sql(url, f"UPDATE {table} SET {moved} RETURNING true", age, server_settings=settings)
    return url


@pytest.fixture(scope="module")
def upgraded_database(cluster):
    """Each module has a copy of its own."""
    return _restore_database(cluster)


@pytest.fixture(scope="module")
def upgraded(upgraded_database, s3):
    prefix = f"{uuid.uuid4().hex}/"
    for key, data in SAVED["objects"].items():
        s3.client.put_object(Bucket=s3.bucket, Key=prefix + key, Body=base64.b64decode(data))
    settings = {"TOOLKEEP_DATABASE_URL": upgraded_database, "TOOLKEEP_S3_PREFIX": prefix}
    with ServerProcess(SECRETS | s3.environment() | settings) as server:
        yield server
        assert '"level": "error"' not in server.output


@pytest.fixture
def released(upgraded, backend):
    return Released(upgraded, backend)
