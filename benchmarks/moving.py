"""What a tenant's export and import add to the memory of the service, of Postgres and of the command line."""

import random
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.figures import LIMIT, Figure, Report, table
from benchmarks.lab import Lab
from tests.support.moving import at, command
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, Space, as_calls, file_url

MIB = 2**20
ALLOWED_MB = 300


def _fill(server, quick):
    """Files of the largest size, half of them on each backend, many small files, and a log."""
    large, size, small, batches = (2, MIB, 50, 1) if quick else (30, 32 * MIB, 5000, 40)
    ws = Space(server, "postgres", quota={"max_bytes": 2**32})
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": "bucket", "backend": "s3"})
    noise = random.Random(1).randbytes(size - 4)
    for number in range(large):
        url = file_url(f"large/{number}", MAIN if number % 2 else "/v1/workspaces/bucket")
        ws.admin.ok("PUT", url, number.to_bytes(4) + noise)
    files = {f"small/{number}": b"%08d\n" % number * 400 for number in range(small)}
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(files))
    for _ in range(batches):
        ws.batch(as_calls(*(("read_file", {"path": f"small/{number % small}", "limit": 5}) for number in range(125))))
    return ws


def _status(pid, name):
    """In megabytes."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:")) * 1024 / 1e6


def _run(server, postgres, *arguments):
    """The seconds, and the megabytes at the peak: the server's gain, the command's whole, and a Postgres process's."""
    before, began, of_command, of_postgres = _status(server.process.pid, "VmRSS"), time.monotonic(), 0, 0
    with subprocess.Popen(**command(server, "tenants", *arguments), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, StopIteration):  # The process has just ended.
                of_command = _status(process.pid, "VmHWM")
                for child in psutil.Process(postgres.pid).children():
                    of_postgres = max(of_postgres, _status(child.pid, "RssAnon"))
            time.sleep(0.05)
    assert process.returncode == 0
    return [time.monotonic() - began, _status(server.process.pid, "VmHWM") - before, of_command, of_postgres]


def measure(quick):
    with Lab() as lab:
        database, file = lab.database(), lab.folder / "export"
        idle = {"s3": True, "index_interval_seconds": 3600}  # Indexing would add memory of its own.
        with Lab() as filling:
            filling.s3 = lab.s3
            ws = _fill(filling.server(database, **idle), quick)
            usage = ws.usage()
        took = {"Export": _run(lab.server(database, **idle), lab.postgres, "export", ws.tenant, "-o", file)}
        target = lab.server(**idle, s3_prefix="target/", secret_key="another-installation-" * 2)
        took["Import"] = _run(target, lab.postgres, "import", file)
        assert at(target, ws).usage() == usage
        size = file.stat().st_size / 1e6
    figures = [
        Figure(f"Memory of a tenant's {work.lower()}", max(row[1:]), ALLOWED_MB, "MB", LIMIT, "at most", 1)
        for work, row in took.items()
    ]
    header = ["Work", "File, MB", "Seconds", "The service gains, MB", "The command, MB", "A Postgres process, MB"]
    return Report(figures, table(header, [[work, size, *row] for work, row in took.items()]))
