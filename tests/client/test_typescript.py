"""The TypeScript client, installed from its tarball and run by Node. Most tests are in clients/typescript/test."""

import json
import shutil

import pytest

from tests.support.pictures import picture
from tests.support.scripted import ScriptedModel
from tests.support.typescript import NPM_INSTALL, PACKAGE, ROOT, SCHEMA, generated_types, install_tools, run
from toolkeep import __version__

MANIFEST = json.loads((PACKAGE / "package.json").read_text())


def install(project, *packages):
    (project / "package.json").write_text('{"type": "module"}')
    run(*NPM_INSTALL, "--prefer-offline", *packages, cwd=project)
    return project


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    install_tools()
    folder = tmp_path_factory.mktemp("tarball")
    run("npm", "pack", "--ignore-scripts=false", f"--pack-destination={folder}")
    return folder / f"toolkeep-client-{MANIFEST['version']}.tgz"


@pytest.fixture(scope="module")
def project(tarball, tmp_path_factory):
    """A host's project, with the AI SDK."""
    pinned = [
        f"{name}@{MANIFEST['devDependencies'][name]}" for name in ("ai", "@ai-sdk/anthropic", "zod", "@types/node")
    ]
    folder = install(tmp_path_factory.mktemp("project"), tarball, *pinned)
    shutil.copy(ROOT / "examples/vercel_agent.ts", folder)
    shutil.copytree(PACKAGE / "test", folder / "test")
    return folder


def test_the_generated_types_are_current():
    if SCHEMA.read_text() != generated_types():
        pytest.fail(f"The API has changed. Run `make typescript-types` and commit {SCHEMA.relative_to(ROOT)}.")


def test_the_package_has_the_services_version():
    assert MANIFEST["version"] == __version__


def test_the_client_brings_no_other_package(tarball, tmp_path, server):
    install(tmp_path, tarball)
    assert [path.name for path in tmp_path.glob("node_modules/[!.]*")] == ["toolkeep-client"]
    program = (
        "import {Toolkeep} from 'toolkeep-client'; console.log((await new Toolkeep().request('GET /readyz')).status)"
    )
    settings = {"TOOLKEEP_URL": server.url, "TOOLKEEP_TOKEN": server.admin_token}
    assert run("node", "--input-type=module", "--eval", program, cwd=tmp_path, settings=settings) == "ok\n"


@pytest.mark.parametrize("name", sorted(path.name for path in PACKAGE.glob("test/*.test.ts")))
def test_in_node(name, project, sender):
    settings = {"TOOLKEEP_URL": sender.url, "TOOLKEEP_TOKEN": sender.admin_token}
    report = run("node", "--test", "--test-reporter=tap", f"test/{name}", cwd=project, settings=settings)
    assert report.count("ok ") > 5, report


def test_the_example_compiles_against_the_packed_types(project):
    options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2023"]
    assert "toolkeep-client/dist/schema.d.ts" in run("tsc", *options, "--listFiles", "vercel_agent.ts", cwd=project)


def test_the_example_reads_and_edits(project, any_space):
    ws = any_space({"plan.md": "TODO: name it\n", "logo.png": picture()}, deny_paths=[".env"])
    turns = [
        [("read_file", {"path": path}) for path in ("plan.md", "logo.png", ".env")],
        [("edit_file", {"path": "plan.md", "old_string": "TODO: name it", "new_string": "Named."})],
    ]
    with ScriptedModel(turns) as model:
        settings = model.environment() | {"TOOLKEEP_URL": ws.agent.server.url, "TOOLKEEP_TOKEN": ws.agent.token}
        said = run("node", "vercel_agent.ts", "Deal with the TODO", cwd=project, settings=settings)
    assert (said, ws.get("plan.md")) == (f"{model.FINAL}\n", b"Named.\n")
    text, image, refusal = model.requests[1]["messages"][-1]["content"]
    assert "TODO: name it" in text["content"]
    assert (image["content"][1]["type"], image["content"][1]["source"]["data"][:11]) == ("image", "iVBORw0KGgo")
    assert refusal["is_error"]
    assert "The policy does not allow" in refusal["content"]
    assert "turn_id" not in json.dumps(model.requests[-1]["messages"])
