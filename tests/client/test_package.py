"""`clients/python`, built and installed as a host would."""

import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
HOST = """
import asyncio, importlib.util, sys
from toolkeep.client import AsyncToolkeep, Toolkeep

assert importlib.util.find_spec("toolkeep.server") is None
with Toolkeep(*sys.argv[1:]) as keep:
    keep.call("main", "write_file", {"path": "a.md", "content": "Hello"}, session_id="s")
    assert [*keep.stream("main", [{"name": "list_files"}], session_id="s", turn_id="t")][-1]["event"] == "done"
    keep.put_file("main", "b c.bin", b"\\0")

async def read():
    async with AsyncToolkeep(*sys.argv[1:]) as keep:
        return await keep.get_file("main", "a.md")

print(asyncio.run(read())["content"].decode())
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def installed(folder, *requirements):
    """A new environment. Returns its Python."""
    run(UV, "venv", "--python", sys.executable, folder)
    run(UV, "pip", "install", "--python", folder / "bin/python", *requirements)
    return folder / "bin/python"


def use(python, ws):
    key = ws.new_key(scopes=["call", "files"])
    return run(python, "-I", "-c", HOST, key.server.url, key.token)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """By way of the source distribution."""
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--python", sys.executable, "--out-dir", folder, ROOT / "clients/python")
    return next(folder.glob("toolkeep_client-*.whl"))


def test_the_wheel_holds_the_services_own_client_and_nothing_else(wheel):
    package = ROOT / "app/toolkeep"
    own = [package / "__init__.py", package / "py.typed", *(package / "client").rglob("*.py")]
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name: archive.read(name) for name in archive.namelist() if ".dist-info/" not in name}
        assert any(name.endswith("/LICENSE") for name in archive.namelist())
    assert shipped == {str(file.relative_to(package.parent)): file.read_bytes() for file in own}


def test_its_extras_are_the_services():
    service, client = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]["optional-dependencies"]
        for folder in (ROOT, ROOT / "clients/python")
    )
    assert client == {name: packages for name, packages in service.items() if name not in ("dev", "otlp")}


def test_the_wheel_works_with_the_oldest_httpx_that_it_allows(wheel, any_space, tmp_path):
    [bound] = tomllib.loads((ROOT / "clients/python/pyproject.toml").read_text())["project"]["dependencies"]
    assert use(installed(tmp_path / "host", wheel, bound.replace(">=", "==")), any_space()) == "Hello\n"


def test_it_installs_from_a_git_url_with_at_most_ten_packages(any_space, tmp_path):
    repository = tmp_path / "repository"
    for part in ("app", "clients/python"):
        shutil.copytree(ROOT / part, repository / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "LICENSE", repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--message", "Test"]):
        run(*git, *command)
    url = f"toolkeep-client @ git+{repository.as_uri()}#subdirectory=clients/python"
    python = installed(tmp_path / "host", url)
    assert len(json.loads(run(UV, "pip", "list", "--python", python, "--format", "json"))) <= 10
    assert use(python, any_space()) == "Hello\n"


def test_it_can_share_an_environment_with_packages_that_the_service_cannot(wheel):
    wanted = f"toolkeep-client[langchain] @ {wheel.as_uri()}\nlangchain-mcp-adapters\n"
    assert "langchain-mcp-adapters==" in run(UV, "pip", "compile", "--python", sys.executable, "-", input=wanted)
