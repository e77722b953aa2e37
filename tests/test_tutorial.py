"""Runs the commands of docs/tutorial.md as they are written there, from `make serve` on."""

import re
import subprocess
from pathlib import Path

from tests.support.servers import clean_environment
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[1]
# Where the reader finds each thing that they are told to paste.
PASTED = {"TOKEN": r"token:? +(\S+)", "APPROVAL_ID": r"APPROVAL_ID is (\S+)"}
END = "-- the command ended with"


def steps():
    """Each command, and the lines that the page shows of its output."""
    for kind, block in re.findall(r"```(sh|console)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL):
        for step in block.splitlines() if kind == "sh" else re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, shown


def typed(shell, command):
    print(f"{command} </dev/null 2>&1; echo {END} $?", file=shell.stdin, flush=True)
    output = ""
    while END not in output:
        output += shell.stdout.readline() or f"{END} the shell"
    assert output.endswith(f"{END} 0\n"), f"{command}\n{output}"
    return output


def test_the_tutorial_works_from_start_to_end(tmp_path, sandbox_programs):
    (serve, _), *rest = steps()
    settings = {"TOOLKEEP_DATA_DIR": str(tmp_path / "data"), "TOOLKEEP_PORT": "0", "no_proxy": "127.0.0.1"}
    settings |= {"MAKEFLAGS": "", "ARGS": ""}  # Or those of `make test` would reach `make serve`.
    terminal = {"cwd": ROOT, "env": clean_environment() | settings, "text": True}
    log, seen = tmp_path / "log", ""
    with (
        log.open("w") as output,
        subprocess.Popen(serve.split(), stdout=output, stderr=output, **terminal) as service,
        subprocess.Popen(["bash"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **terminal) as shell,
    ):
        try:
            eventually(lambda: "listening on" in log.read_text() or service.poll() is not None, 180)
            assert service.poll() is None, log.read_text()
            # The reader's service has the usual port, which the client needs no telling of.
            typed(shell, "export TOOLKEEP_URL=" + re.search(r"listening on (http://\S+)", log.read_text())[1])
            for command, shown in rest:
                for name, place in PASTED.items():
                    if re.search(rf"\b{name}\b", command):
                        command = command.replace(name, re.search(place, seen)[1])
                seen += (last := typed(shell, command))
                assert [line for line in shown if line not in last] == [], last
        finally:
            service.terminate()
    assert "june.md" not in last
    assert "orders.csv" not in last
