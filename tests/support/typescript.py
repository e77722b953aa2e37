"""Node's tools for clients/typescript. The Makefile runs this as `python -m tests.support.typescript TASK`."""

import fcntl
import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.programs import node
from tests.support.servers import clean_environment
from toolkeep.api.app import build_app
from toolkeep.core.limits import Limits

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "clients/typescript"
SCHEMA = PACKAGE / "src/schema.ts"
NPM_INSTALL = ("npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund")
_HEADER = "// Generated from the service's OpenAPI document by `make typescript-types`. Do not edit.\n\n"


def run(*command, cwd=PACKAGE, settings=None, **options):
    """Runs a command with Node 24 and the package's tools first on the PATH, and returns what it printed."""
    path = os.pathsep.join([str(node().parent), str(PACKAGE / "node_modules/.bin"), os.environ["PATH"]])
    environment = clean_environment() | {"PATH": path, "npm_config_update_notifier": "false"} | (settings or {})
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_tools():
    """Installs the package's devDependencies, unless package.json is as it was the last time."""
    stamp = PACKAGE / "node_modules/.installed"
    with (PACKAGE / "package.json").open() as manifest:
        fcntl.flock(manifest, fcntl.LOCK_EX)
        wanted = manifest.read()
        if not stamp.exists() or stamp.read_text() != wanted:
            run(*NPM_INSTALL, "--include=dev")
            stamp.write_text(wanted)


def generated_types():
    document = build_app(None, Limits()).openapi()
    for operations in document["paths"].values():
        for operation in operations.values():  # Every refusal is a `Problem`, and listing them doubles the file.
            operation["responses"] = {status: each for status, each in operation["responses"].items() if status < "400"}
    install_tools()
    types = run("openapi-typescript", "--default-non-nullable=false", "--alphabetize", input=json.dumps(document))
    return _HEADER + types[types.index("export ") :]


def _biome(*options):
    examples = sorted((ROOT / "examples").glob("*.ts"))
    run("biome", "check", "--error-on-warnings", f"--config-path={PACKAGE}", *options, ".", *examples)


def _main(task):
    install_tools()
    if task == "types":
        SCHEMA.write_text(generated_types())
    elif task == "format":
        _biome("--write")
    else:
        _biome()
        run("tsc")


if __name__ == "__main__":
    try:
        _main(sys.argv[1])
    except AssertionError as failure:
        sys.exit(str(failure))
