"""The worker processes, watched from outside through /proc."""

import os
import signal
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.servers import ServerProcess
from tests.support.spaces import Space
from tests.support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

TOOLS = ["bash", "program"]
SMALL = {
    "TOOLKEEP_SCRIPT_WORKERS": 2,
    "TOOLKEEP_SCRIPT_MEMORY_BYTES": 64 * 2**20,
    "TOOLKEEP_SCRIPT_CPU_SECONDS": 1,
    "TOOLKEEP_MAX_SHELL_STEPS": 5000,
    "TOOLKEEP_MAX_SHELL_FILES": 3,
    "TOOLKEEP_MAX_SHELL_BYTES": 1000,
    "TOOLKEEP_MAX_PROGRAM_CALLS": 20,
}
STALLS = {
    "bash": {"command": "echo 1 > a; sleep 50"},
    "program": {"code": "import time\nawait write_file(path='a', content='1')\ntime.sleep(50)"},
}
DEPTH = {"bash": 2, "program": 3}  # The worker, its fork, and Monty.


@pytest.fixture(scope="module")
def small(environment):
    with ServerProcess(environment | SMALL) as process:
        assert chains(process) == []
        yield process
        assert '"level": "error"' not in process.output
        workers = [pid for chain in chains(process) for pid in chain]
    eventually(lambda: not any(map(is_running, workers)))


@pytest.fixture
def threads():
    with ThreadPoolExecutor(8) as pool:
        yield pool


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def chains(server):
    """Each worker, followed by its descendants."""
    children = defaultdict(list)
    for stat in (folder / "stat" for folder in Path("/proc").iterdir() if folder.name.isdigit()):
        with suppress(OSError):
            state, parent = stat.read_text().rpartition(") ")[2].split()[:2]
            children[int(parent)] += [int(stat.parent.name)] if state != "Z" else []

    def below(pid):
        return [pid, *(each for child in children[pid] for each in below(child))]

    return [below(worker) for worker in children[server.process.pid]]


def idle(server):
    """The workers, once the last scripts' processes have gone, which no call waits for."""
    eventually(lambda: all(len(chain) == 1 for chain in chains(server)))
    return [chain[0] for chain in chains(server)]


@pytest.fixture(autouse=True)
def _nothing_left_over(small):
    idle(small)


def running(server, tool, besides=None):
    def found():
        return next((chain for chain in chains(server) if len(chain) == DEPTH[tool] and besides not in chain), None)

    return eventually(found)


def failure(result):
    assert result["status"] == "error", result
    return result["error"]["code"], result["error"]["message"]


@pytest.mark.parametrize(
    ("tool", "script", "setting"),
    [
        ("bash", "while true; do :; done", "MAX_SHELL_STEPS"),
        ("bash", "x=a; while true; do x=$x$x; done", "SCRIPT_MEMORY_BYTES"),
        ("bash", "while :; do awk 'BEGIN { for (i = 0; i < 900000; i++) n += i }'; done", "SCRIPT_CPU_SECONDS"),
        ("program", "while True: pass", "SCRIPT_CPU_SECONDS"),
        ("program", "x = []\nwhile True: x.append('a' * 10**6)", "SCRIPT_MEMORY_BYTES"),
        ("program", "x = [1]\nfor _ in range(40): x = [x, x]\nx", "MAX_JSON_VALUES"),
        ("program", "while True:\n  try: await list_files()\n  except Exception: pass", "MAX_PROGRAM_CALLS"),
    ],
)
def test_a_runaway_script_ends_at_a_named_limit(small, tool, script, setting):
    space = Space(small, extra_tools=TOOLS)
    arguments = {
        "bash": {"command": f"echo 1 > a; {script}"},
        "program": {"code": f"await write_file(path='a', content='1')\n{script}"},
    }
    code, message = failure(space.call(tool, arguments[tool]))
    assert code == "budget_exhausted"
    assert f"TOOLKEEP_{setting}" in message
    assert space.data("bash", command="ls")["output"] == ""


def test_large_files_read_at_once_count_towards_memory(small):
    space = Space(small, files={"a": "x" * 2**21}, extra_tools=TOOLS)
    assert space.data("program", code="len(await read_text('a'))")["value"] == 2**21
    code = "import asyncio\nawait asyncio.gather(*[read_text('a') for _ in range(16)])"
    assert "TOOLKEEP_SCRIPT_MEMORY_BYTES" in space.error("budget_exhausted", "program", code=code)


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        (dict.fromkeys("abcd", ""), "3 (TOOLKEEP_MAX_SHELL_FILES)"),
        ({"a": "x" * 1001}, "1000 (TOOLKEEP_MAX_SHELL_BYTES)"),
    ],
)
def test_a_workspace_too_large_for_the_shell_is_told_the_limit(small, files, limit):
    code, message = failure(Space(small, files=files, extra_tools=TOOLS).call("bash", {"command": "ls"}))
    assert code == "budget_exhausted"
    assert limit in message


@pytest.mark.parametrize(("tool", "victim"), [("bash", 0), ("bash", 1), ("program", 0), ("program", 2)])
def test_a_killed_process_fails_only_its_call(small, threads, tool, victim):
    space = Space(small, extra_tools=TOOLS)
    spins = {"code": "await write_file(path='a', content='1')\nimport time\nwhile True: time.sleep(0.05)"}
    call = threads.submit(space.call, tool, spins if tool == "program" else STALLS[tool])
    chain = running(small, tool)
    os.kill(chain[victim], signal.SIGKILL)
    code, message = failure(call.result(30))
    assert (code, "killed" in message) == ("tool_crashed", True)
    eventually(lambda: not any(map(is_running, chain)))
    assert space.data("bash", command="ls")["output"] == ""


def test_a_worker_that_died_while_idle_is_replaced(small):
    space = Space(small, files={"a": "1"}, extra_tools=TOOLS)
    space.data("bash", command="true")
    for worker in idle(small):
        os.kill(worker, signal.SIGKILL)
    eventually(lambda: not chains(small))
    assert space.data("bash", command="cat a")["output"] == "1"


@pytest.mark.parametrize("tool", TOOLS)
def test_a_script_runs_confined(small, threads, tool):
    space = Space(small, extra_tools=TOOLS)
    call = threads.submit(space.call, tool, STALLS[tool])
    chain = running(small, tool)
    script = Path(f"/proc/{chain[-1]}")
    eventually(lambda: "unlimited" not in script.joinpath("limits").read_text().split("Max data size")[1][:50])
    assert "unlimited" not in script.joinpath("limits").read_text().split("Max cpu time")[1][:50]
    for pid in chain:
        assert Path(f"/proc/{pid}/environ").read_bytes() == b""
        assert os.getpriority(os.PRIO_PROCESS, pid) > os.getpriority(os.PRIO_PROCESS, small.process.pid)
    held = {str(link.readlink()) for link in Path(f"/proc/{chain[0]}/fd").iterdir()}
    assert held & {str(link.readlink()) for link in Path(f"/proc/{small.process.pid}/fd").iterdir()} <= {
        "/dev/null",
        "anon_inode:[eventpoll]",
        "anon_inode:[eventfd]",
    }
    os.kill(chain[0], signal.SIGKILL)
    call.result(30)


@pytest.mark.parametrize("tool", TOOLS)
def test_a_timeout_kills_the_worker(small, tool):
    space = Space(small, extra_tools=TOOLS)
    others = idle(small)
    space.data("program", code="1")
    (worker,) = set(idle(small)).difference(others)
    space.set_policy(extra_tools=TOOLS, call_timeout_seconds=0.5)
    assert failure(space.call(tool, STALLS[tool]))[0] == "timeout"
    eventually(lambda: not is_running(worker))
    assert space.files() == {}


def test_one_tenants_flood_leaves_workers_for_another(small, threads):
    noisy, quiet = Space(small, extra_tools=TOOLS), Space(small, extra_tools=TOOLS)
    flood = [threads.submit(noisy.call, "bash", STALLS["bash"]) for _ in range(3)]
    worker = running(small, "bash")[0]
    assert quiet.data("bash", command="echo served")["output"] == "served\n"
    assert quiet.data("program", code="1 + 1")["value"] == 2
    assert not any(call.done() for call in flood)
    (other,) = {chain[0] for chain in chains(small)} - {worker}
    for ended in range(1, len(flood) + 1):
        chain = running(small, "bash", besides=other)
        os.kill(chain[0], signal.SIGKILL)
        eventually(lambda ended=ended: sum(call.done() for call in flood) == ended)


def test_a_script_racing_an_edit_loses_neither_change(small, backend, threads):
    edited, created = (Space(small, backend, files, extra_tools=TOOLS) for files in ({"a.txt": "edit 0\n"}, {}))
    command = "echo script >> a.txt; grep -q 'edit 1' a.txt || sleep 1.5"
    scripts, forks = [], [None]
    # Frozen, a script holds a snapshot from before the edit, and commits after it.
    for space in (edited, created):
        scripts.append(threads.submit(space.data, "bash", command=command))
        forks.append(running(small, "bash", besides=forks[-1])[1])
        os.kill(forks[-1], signal.SIGSTOP)
    edited.data("edit_file", path="a.txt", old_string="edit 0", new_string="edit 1")
    created.data("write_file", path="a.txt", content="edit 1\n")
    for fork in forks[1:]:
        os.kill(fork, signal.SIGCONT)
    for script in scripts:
        script.result(30)
    assert edited.get("a.txt") == created.get("a.txt") == b"edit 1\nscript\n"


def test_workers_end_with_a_killed_server(environment, threads):
    with ServerProcess(environment) as server:
        Space(server, extra_tools=TOOLS).data("bash", command="true")
        idle(server)
        for tool, arguments in (("program", {"code": "while True: pass"}), ("bash", STALLS["bash"])):
            threads.submit(Space(server, extra_tools=TOOLS).call, tool, arguments)
            running(server, tool)
        processes = [pid for chain in chains(server) for pid in chain]
        assert len(processes) == 6
        server.process.kill()
        eventually(lambda: not any(map(is_running, processes)), 10)
