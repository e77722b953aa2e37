"""A service of its own, since these tests damage logs and must know which rows are sealed."""

import sys
from contextlib import asynccontextmanager

import pytest
from structlog.testing import capture_logs

from tests.support.postgres import new_database, sql, tenant_id
from tests.support.servers import SECRETS, server_thread
from tests.support.spaces import Space, as_calls
from toolkeep.audit.checkpoints import AuditKeys
from toolkeep.cli.main import main
from toolkeep.core.access import TenantRef
from toolkeep.store.database import Database

NEVER = 3600


class Log(Space):
    """A tenant, whose log starts with three admin rows, and the database's owner."""

    keys = AuditKeys([SECRETS["TOOLKEEP_SECRET_KEY"]])

    def __init__(self, server, url):
        super().__init__(server)
        self.url = url
        self.ref = TenantRef(tenant_id(url, self), self.tenant)

    def calls(self, count, **options):
        results = self.batch(as_calls(*[("read_file", {"path": f"f{n}"}) for n in range(count)]), **options)
        return [result["audit_id"] for result in results]

    def verify(self, *kept):
        return self.admin.ok("POST", "/v1/audit/verify", {"checkpoints": kept} if kept else None)

    def problem(self, *kept):
        outcome = self.verify(*kept)
        assert not outcome["ok"]
        return tuple(outcome["problem"][name] for name in ("kind", "position", "audit_id"))

    def export(self, **params):
        response = self.admin.send("GET", "/v1/audit/export", **params)
        assert response.status_code == 200, response.text
        return response.content

    def as_owner(self, statement):
        """With the triggers off. `MINE` stands for this tenant's rows."""
        statement = statement.replace("MINE", f"tenant_id = '{self.ref.id}'")
        sql(self.url, f"DO $$ BEGIN SET LOCAL session_replication_role = replica; {statement}; END $$")

    def copy_row(self, source, **changes):
        columns = "SELECT column_name FROM information_schema.columns WHERE table_name = 'audit_events'"
        values = (
            {row[0]: row[0] for row in sql(self.url, columns)} | {"seq": "nextval('audit_events_seq_seq')"} | changes
        )
        self.as_owner(
            f"INSERT INTO audit_events ({', '.join(values)}) OVERRIDING SYSTEM VALUE "
            f"SELECT {', '.join(values.values())} FROM audit_events WHERE id = '{source}'"
        )

    def count(self, table):
        return sql(self.url, f"SELECT count(*) FROM {table} WHERE tenant_id = $1", self.ref.id)[0][0]

    @asynccontextmanager
    async def database(self, keys=keys):
        db = await Database.open(self.url, pool_size=4, timeout_seconds=60, audit_key=keys.row_key)
        try:
            yield db
        finally:
            await db.close()


@pytest.fixture(scope="session")
def idle_service(cluster):
    """Its jobs never run."""
    url = new_database(cluster)
    with server_thread(url, None, seal_interval_seconds=NEVER, purge_interval_seconds=NEVER) as server:
        yield server, url


@pytest.fixture
def new_log(idle_service):
    return lambda service=idle_service: Log(*service)


@pytest.fixture
def log(new_log):
    return new_log()


@pytest.fixture
def run(log, monkeypatch, capsys, tmp_path):
    """Runs `toolkeep audit` for `log`'s tenant, and returns its output."""
    server = log.admin.server
    settings = {"URL": server.url, "TOKEN": server.admin_token, "TENANT": log.tenant, "DATA_DIR": str(tmp_path)}
    for name, value in settings.items():
        monkeypatch.setenv(f"TOOLKEEP_{name}", value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("COLUMNS", "300")
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["toolkeep", "audit", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as caught:
            main()
        out, err = capsys.readouterr()
        assert caught.value.code == status, out + err
        return out + err

    with capture_logs():  # The service shares this process, and so its standard output.
        yield command
