"""Reads and edits a second on one worker, beside the floor."""

import signal
import statistics

from benchmarks import note
from benchmarks.figures import Figure, Report, percentile, table
from benchmarks.floor import floor
from benchmarks.lab import Lab
from benchmarks.load import CONNECTIONS, EDIT, EDITED, Load, Workspaces
from toolkeep.settings import Settings

FLOOR, READS, EDITS = "The floor", "`read_file`", "`edit_file`"


def measure(quick):
    rounds, seconds = (1, 1) if quick else (5, 3)
    with Lab() as lab:
        server = lab.server()
        workspaces = Workspaces(server)
        rows = [(f"w{number}", note.PATH, note.text(note.new_mark())) for number in range(CONNECTIONS)]
        floor_url = lab.enter_context(floor(lab.database(), Settings.model_fields["database_pool_size"].default, rows))

        def run_floor(seconds):
            # Toolkeep's background work must slow its own turn, and not the floor's.
            server.process.send_signal(signal.SIGSTOP)
            try:
                return Load(floor_url, {}, [note.read()], expect='"content":').run(seconds)
            finally:
                server.process.send_signal(signal.SIGCONT)

        runs = {
            FLOOR: run_floor,
            READS: lambda seconds: workspaces.run(seconds, [note.read()], '"content":'),
            EDITS: lambda seconds: workspaces.run(seconds, [EDIT], EDITED),
        }
        for run in runs.values():
            run(1)
        turns = [{name: run(seconds) for name, run in runs.items()} for _ in range(rounds)]

    rate, p50, p99, rows = {}, {}, {}, []
    for name in runs:
        rates = [turn[name].per_second for turn in turns]
        times = [each for turn in turns for each in turn[name].milliseconds]
        rate[name], p50[name], p99[name] = statistics.median(rates), percentile(times, 0.5), percentile(times, 0.99)
        rows.append([name, rate[name], min(rates), max(rates), p50[name], p99[name], len(times)])
    figures = [
        Figure(f"{READS}, 4 KB, {CONNECTIONS} connections", rate[READS], rate[FLOOR], "/s", "floor", "at least", 0.7),
        Figure(f"{EDITS}, 4 KB, {CONNECTIONS} workspaces", rate[EDITS], rate[FLOOR], "/s", "floor", "at least", 0.35),
        *(Figure(f"{name}, p99", p99[name], p50[name], "ms", "p50", "at most", 5) for name in (READS, EDITS)),
    ]
    header = ["Work", "Requests a second", "Slowest round", "Fastest round", "p50, ms", "p99, ms", "Requests"]
    return Report(figures, table(header, rows))
