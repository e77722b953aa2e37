"""A batch of reads, beside one read."""

from functools import partial

from benchmarks import note
from benchmarks.figures import Figure, Report, table
from benchmarks.lab import Lab
from benchmarks.timing import Caller, interleaved
from tests.support.spaces import Space


def measure(quick):
    files = {f"{number}/{note.PATH}": note.text(note.new_mark()) for number in range(16)}
    reads = list(map(note.read, files))
    with Lab() as lab:
        caller = Caller(Space(lab.server(), files=files))
        took = interleaved(5 if quick else 300, {size: partial(caller.time, *reads[:size]) for size in (1, 4, 16)})
    return Report(
        [Figure("A batch of 16 reads", took[16], took[1], "ms", "one read", "at most", 4)],
        table(["Reads in the batch", "ms", "ms a read"], [[size, each, each / size] for size, each in took.items()]),
    )
