import os
import stat

import pytest

from tests.support.postgres import sql
from toolkeep.core.errors import SetupError
from toolkeep.embedded import programs
from toolkeep.embedded.postgres import EmbeddedPostgres


def setting(postgres, name):
    return sql(postgres.url, f"SHOW {name}")[0][0]


def test_it_is_private_and_durable_and_loosens_nothing_however_odd_its_folder(tmp_path):
    closed = tmp_path / ("a long, closed 'folder' " * 5)
    closed.mkdir(0o700)
    with EmbeddedPostgres(closed / "pg") as postgres:
        assert [setting(postgres, name) for name in ("listen_addresses", "fsync")] == ["", "on"]
        sql(postgres.url, "CREATE TABLE kept AS SELECT 7 AS n")
        pid = postgres.pid
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in (closed, closed / "pg")} == {0o700}
    assert (closed / "pg/data").stat().st_uid != 0

    (closed / "pg/data/postmaster.pid").write_text("1\n")  # As after a power cut, with the process ID in use again.
    with EmbeddedPostgres(closed / "pg") as postgres:
        assert sql(postgres.url, "SELECT n FROM kept")[0][0] == 7


def test_without_postgres_on_the_machine_it_installs_one_and_the_folder_keeps_that_version(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(programs, "USUAL_PLACES", ())
        patch.setenv("PATH", str(tmp_path))
        with EmbeddedPostgres(tmp_path / "pg") as postgres:
            assert setting(postgres, "server_version").startswith(f"{programs.INSTALLED_MAJOR}.")
    with EmbeddedPostgres(tmp_path / "pg") as postgres:
        assert setting(postgres, "server_version").startswith(f"{programs.INSTALLED_MAJOR}.")

    (tmp_path / "pg/data/postgresql.auto.conf").write_text("shared_buffers = 'plenty'\n")
    with pytest.raises(SetupError, match="shared_buffers"), EmbeddedPostgres(tmp_path / "pg"):
        pass


def test_a_damaged_folder_is_never_overwritten(tmp_path):
    (tmp_path / "data/base").mkdir(parents=True)
    with pytest.raises(SetupError, match="no PG_VERSION"), EmbeddedPostgres(tmp_path):
        pass
    assert (tmp_path / "data/base").is_dir()
