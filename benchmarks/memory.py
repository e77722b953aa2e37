"""A worker's resident memory over many calls."""

from benchmarks import note
from benchmarks.figures import LIMIT, Figure, Report, table
from benchmarks.lab import Lab, process_counter
from benchmarks.load import EDIT, EDITED, Workspaces

BATCH = [("list_files", {}), ("grep", {"pattern": "import"}), note.read(), EDIT, note.read()]
# Small enough that the edits have filled it by the first reading, so that any later growth is not the cache's.
CACHE_BYTES = 8 * 2**20
READINGS = 5


def measure(quick):
    wanted, seconds = (500, 1) if quick else (100_000, 3)
    with Lab() as lab:
        server = lab.server(blob_cache_bytes=CACHE_BYTES)
        workspaces, calls, readings = Workspaces(server), 0, []
        for reading in range(READINGS + 1):
            while calls < wanted * reading / READINGS:
                calls += len(BATCH) * len(workspaces.run(seconds, BATCH, EDITED).milliseconds)
            readings.append([calls, process_counter(server, "status", "VmRSS") * 1024 / 1e6])
    (early_calls, early), (_, last) = readings[1], readings[-1]
    allowed = 250 + CACHE_BYTES / 1e6
    figures = [
        Figure(f"Memory after {wanted:,} calls", last, allowed, "MB", LIMIT, "at most", 1),
        Figure("The same, beside an early reading", last, early, "MB", f"after {early_calls:,} calls", "at most", 1.05),
    ]
    return Report(figures, table(["Calls", "Resident, MB"], readings))
