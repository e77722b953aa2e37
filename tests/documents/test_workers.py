"""What a worker may do, and what its failure costs. The notebook's parser is replaced by one that runs its input."""

import asyncio
import socket
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.pdfs import pdf
from toolkeep.core.limits import MIB
from toolkeep.documents import kinds, workers
from toolkeep.documents.bounds import Bounds
from toolkeep.documents.extraction import Flaw
from toolkeep.documents.reading import extract

RUNS_ITS_INPUT = workers._START.replace(
    "main(sys",
    "from toolkeep.documents.parsers import notebook; "
    "notebook.read = lambda data, text: exec(data, {'text': text, **sys.modules}); main(sys",
)
WAIT = "while True: pass"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux confines system calls.")


@pytest.fixture(autouse=True, scope="module")
def launcher():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "_START", RUNS_ITS_INPUT)
        patch.setattr(workers, "LAUNCHER", workers.Launcher())
        patch.setenv("TOOLKEEP_SECRET_KEY", "private")
        yield workers.LAUNCHER
        workers.LAUNCHER.stop()


async def run(code, tenant="acme", **bounds):
    return await extract(tenant, kinds.NOTEBOOK, code.encode(), Bounds(**bounds))


async def still_reads(tenant="acme"):
    return (await extract(tenant, kinds.PDF, pdf())).text == b"[Page 1]\nSheet 1\n"


def children(launcher):
    return psutil.Process(launcher.process.pid).children() if launcher.process else []


async def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.01)


@pytest.mark.parametrize(
    ("code", "bounds", "flaw"),
    [
        ("ctypes.string_at(0)", {}, Flaw("is damaged or too large: it crashed its parser")),
        (WAIT, {"cpu_seconds": 1}, Flaw("takes too long to read: over 1 seconds of computing")),
        (WAIT, {"seconds": 0.1}, Flaw("takes too long to read", is_lasting=False)),
        # The first stays under the limit that Linux sets, so only the launcher's watch can end it, as on macOS.
        (f"a = b'x' * {200 * MIB}\n{WAIT}", {"memory_bytes": 200 * MIB}, Flaw(Bounds(200 * MIB).too_much_memory)),
        (f"a = b'x' * {900 * MIB}\n{WAIT}", {"memory_bytes": 200 * MIB}, Flaw(Bounds(200 * MIB).too_much_memory)),
    ],
)
async def test_a_crash_or_a_bomb_costs_only_its_file(code, bounds, flaw, launcher):
    failed, beside = await asyncio.gather(run(code, **bounds), still_reads())
    assert (failed.flaw, beside) == (flaw, True)
    await until(lambda: not children(launcher))


@pytest.mark.parametrize(
    "code",
    [
        "text.pieces = [b'\\xff\\n']",
        "text.pieces = [b'no end']",
        "text.write('a'); text.parts = [1, 2]",
        "text.write('a'); text.scans = [1]",
        "text.parts = ['1']",
        "os.write(0, struct.pack('!IQ', 3, 0) + b'\\x80\\x04.')",
        "os.write(0, struct.pack('!IQ', 2, 2**40))",
    ],
)
async def test_an_unsound_answer_is_not_believed(code):
    found = await run(code)
    assert (found.text, found.flaw.is_lasting) == (b"", True)


async def test_a_worker_has_no_secrets_and_nothing_of_an_earlier_file(launcher):
    assert (await run("sys.left_behind = 1")).flaw is None
    found = await run("text.write(repr((dict(os.environ), hasattr(sys, 'left_behind'))))")
    assert found.text == b"({}, False)\n"
    assert "TOOLKEEP_SECRET_KEY" not in psutil.Process(launcher.process.pid).environ()


@on_linux
async def test_a_worker_reaches_nothing_outside_itself(tmp_path):
    (private := tmp_path / "private").write_text("kept")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f"socket.create_connection({server.getsockname()})",
            f"open('{private}').read()",
            f"open('{private}', 'w')",
            f"os.remove('{private}')",
            "os.kill(os.getppid(), 0)",
            "os.fork()",
            "os.fstat(3)",
        ]
        for attempt in attempts:
            found = await run(f"try: {attempt}\nexcept OSError: text.write('refused')")
            assert found.text == b"refused\n", attempt
    assert private.read_text() == "kept"


async def test_one_tenant_cannot_take_every_worker_and_cancelling_frees_them(launcher):
    await until(lambda: not children(launcher))
    hogs = [asyncio.create_task(run(WAIT, "hog")) for _ in range(2 * workers.WORKERS)]
    await until(lambda: len(children(launcher)) == workers.WORKERS_PER_TENANT)
    assert await still_reads("other")
    hogs += [asyncio.create_task(run(WAIT, f"hog {n}")) for n in range(workers.WORKERS)]
    await until(lambda: len(children(launcher)) == workers.WORKERS)
    await asyncio.sleep(0.2)
    assert len(children(launcher)) == workers.WORKERS
    for each in hogs:
        each.cancel()
    await until(lambda: not children(launcher))


async def test_a_launcher_that_was_killed_or_idle_is_replaced(launcher, monkeypatch):
    await until(lambda: not children(launcher))
    reading = asyncio.create_task(run(WAIT, cpu_seconds=5))
    await until(lambda: children(launcher))
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.2)
    launcher.process.kill()
    assert not (await reading).flaw.is_lasting
    for _ in range(2):
        assert await still_reads()
        await until(lambda: launcher.process.returncode == 0)


def test_workers_start_on_first_need_and_end_with_the_service():
    service = f"""
import asyncio, psutil
from toolkeep.documents import kinds, reading, workers
async def main():
    print(len(psutil.Process().children()), flush=True)
    workers._START = {RUNS_ITS_INPUT!r}
    task = asyncio.create_task(reading.extract("acme", kinds.NOTEBOOK, {WAIT.encode()!r}))
    while len(psutil.Process().children(recursive=True)) < 2:
        await asyncio.sleep(0.01)
    print("working", flush=True)
    await task
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", service], stdout=subprocess.PIPE) as process:
        said = [process.stdout.readline(), process.stdout.readline()]
        started = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert (said, len(started)) == ([b"0\n", b"working\n"], 2)
    asyncio.run(until(lambda: not any(map(is_working, started))))


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
