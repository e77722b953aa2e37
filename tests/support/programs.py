"""Programs that the tests run, from conda-forge or, where it has none, from Debian or npm."""

import fcntl
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from toolkeep import conda
from toolkeep.embedded.account import Account
from toolkeep.embedded.programs import find_postgres


def _program(package, version, name):
    return conda.install(f"{package} {version}.*", conda.default_programs_dir() / f"{package}-{version}") / name


def _debian_program(package, name):
    """The machine's own, or else the package unpacked into the cache, which needs no root and starts no service."""
    if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
        return Path(found)
    if not shutil.which("apt-get"):
        pytest.skip(f"needs {name} on the PATH")
    prefix = conda.default_programs_dir() / f"debian-{package}"
    prefix.mkdir(parents=True, exist_ok=True)
    with (prefix / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / name).exists():
            _unpack(package, prefix)
            libraries = ":".join(str(folder) for folder in prefix.glob("**/lib/*-linux-*"))
            program = shlex.quote(str(next(prefix.glob(f"usr/*bin/{name}"))))
            (prefix / "draft").write_text(f'#!/bin/sh\nLD_LIBRARY_PATH={shlex.quote(libraries)} exec {program} "$@"\n')
            (prefix / "draft").chmod(0o755)
            (prefix / "draft").rename(prefix / name)
    return prefix / name


def _unpack(package, prefix):
    with tempfile.TemporaryDirectory() as folder:
        for part in ("lists", "archives"):
            Path(folder, part, "partial").mkdir(parents=True)
        private = [f"Dir::State::Lists={folder}/lists", f"Dir::Cache={folder}", "Debug::NoLocking=true"]
        apt = ["apt-get", "-qq", *(f"-o{option}" for option in private)]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run(
            [*apt, "install", "--download-only", "--reinstall", "--no-install-recommends", package], check=True
        )
        for archive in Path(folder, "archives").glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, prefix], check=True)


def weed():
    return _program("seaweedfs", "4.18", "weed")


def ripgrep():
    return _program("ripgrep", "15", "rg")


def rclone():
    return _program("rclone", "1", "rclone")


def helm():
    return _program("kubernetes-helm", "4.2", "helm")


def docker_compose():
    return _program("docker-compose", "5.5", "docker-compose")


def node():
    return _program("nodejs", "24", "node")


def oidc_provider():
    return npm_package("oidc-provider@9.16.1")


def playwright_mcp():
    return npm_package("@playwright/mcp@0.0.86") / "node_modules/@playwright/mcp/cli.js"


def npm_package(package):
    """A folder from which Node can import it."""
    folder, programs = conda.default_programs_dir() / package.replace("/", "+"), node().parent
    command = [programs / "npm", "install", "--prefix", folder, "--ignore-scripts", "--no-package-lock", "--no-audit"]
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}", "npm_config_update_notifier": "false"}
    if not conda.is_installed(folder):
        conda.build_once(folder, lambda: subprocess.run([*command, package], env=environment, check=True))
    return folder


def promtool():
    return _debian_program("prometheus", "promtool")


def runc():
    return _debian_program("runc", "runc")


def pgbouncer():
    return _debian_program("pgbouncer", "pgbouncer")


def postgres_programs():
    """The folder from which the embedded Postgres runs."""
    return find_postgres(Account.for_postgres(), None, None, None)


def schemathesis():
    """In an environment of its own, so that its requirements do not bind ours."""
    return [Path(sys.executable).with_name("uv"), "tool", "run", "--quiet", "schemathesis==4.32.5"]
