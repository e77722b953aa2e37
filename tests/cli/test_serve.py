import json
import shutil
import socket
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.postgres import new_database
from tests.support.servers import SECRETS, ServerProcess, clean_environment
from tests.support.spaces import Space
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]


def toolkeep(*arguments, **environment):
    command = [sys.executable, "-m", "toolkeep", *map(str, arguments)]
    return subprocess.run(command, env=clean_environment() | environment, capture_output=True, text=True, timeout=120)


def refusal(*arguments, **environment):
    outcome = toolkeep(*arguments, **environment)
    assert outcome.returncode == 1, outcome
    assert "Traceback" not in outcome.stderr
    return outcome.stderr


def is_closed(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.http.base_url.port)) != 0


def test_a_first_start_a_kill_and_a_second_start(tmp_path):
    data = tmp_path / "my data"
    with ServerProcess({}, "--data-dir", data, "--workers", 2) as first:
        assert f"The admin token is in {data / 'admin-token'}" in first.output
        assert {stat.S_IMODE((data / name).stat().st_mode) for name in ("admin-token", "secret-key")} == {0o600}
        script = "\n".join(line for line in first.output.splitlines() if line.startswith("  "))
        pasted = subprocess.check_output(script, shell=True, env={"no_proxy": "*", "PATH": clean_environment()["PATH"]})
        assert json.loads(pasted[pasted.index(b'{"results"') :])["results"][0]["status"] == "ok"
        assert "already running" in refusal("serve", "--port", 0, "--data-dir", data)

        assert json.loads(toolkeep("tenants", "list", "--json", "--data-dir", data).stdout)[0]["id"] == "demo"

        ws = Space(first, files={"f": "acknowledged"})
        first.process.kill()
        eventually(lambda: is_closed(first))
    with ServerProcess({}, "--data-dir", data) as second:
        assert second.admin_token == first.admin_token
        assert "curl" not in second.output
        assert ws.via(second).data("read_file", path="f")["content"] == "1\tacknowledged"
    assert second.process.returncode == 0
    assert not (data / "postgres/data/postmaster.pid").exists()


def test_migrate_prepares_a_database_for_a_server_that_may_not(cluster):
    settings = {"TOOLKEEP_DATABASE_URL": new_database(cluster).replace("postgresql:", "postgres:") + "&sslmode=disable"}
    manual = settings | SECRETS | {"TOOLKEEP_AUTO_MIGRATE": "false"}
    assert "toolkeep migrate" in refusal("serve", "--port", 0, **manual)
    assert toolkeep("migrate", **settings).stdout.startswith("The database is at revision")
    with ServerProcess(manual) as server:
        assert Space(server).data("list_files")["files"] == []


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"TOOLKEEP_DATABASE_URL": "postgres://127.0.0.1/x"}, "Set TOOLKEEP_ADMIN_TOKEN and TOOLKEEP_SECRET_KEY"),
        (
            {"TOOLKEEP_DATABASE_URL": "mysql://u:hunter2@127.0.0.1/x"},
            "TOOLKEEP_DATABASE_URL: must start with postgres://",
        ),
        ({"TOOLKEEP_SECRET_KEY": "hunter2"}, "TOOLKEEP_SECRET_KEY: each key must have at least 32"),
        ({"TOOLKEEP_MAX_BATCH_CALLS": "many"}, "TOOLKEEP_MAX_BATCH_CALLS"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not_shown(tmp_path, settings, says):
    message = refusal("serve", "--port", 0, "--data-dir", tmp_path, **settings)
    assert says in message
    assert "hunter2" not in message


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1 port {port}" in refusal("serve", "--port", port, "--data-dir", tmp_path)


def test_the_wheel_serves_on_its_own(tmp_path, cluster):
    uv = shutil.which("uv", path=Path(sys.executable).parent)
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    assert sorted(path.name for path in (tmp_path / "site").iterdir() if "dist-info" not in path.name) == ["toolkeep"]
    settings = SECRETS | {"TOOLKEEP_DATABASE_URL": new_database(cluster), "PYTHONPATH": tmp_path / "site"}
    with ServerProcess(settings) as server:
        assert Space(server, files={"f": "x"}).data("grep", pattern="x")["matches"] == ["f:1:x"]
