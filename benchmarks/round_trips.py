"""Counts the round trips to Postgres that a call takes, at a relay between the service and the database."""

import statistics
import time

from benchmarks import note
from benchmarks.timing import Caller
from tests.support.round_trips import CountingRelay
from tests.support.spaces import Space

_CALLS = 21
_PAUSE_SECONDS = 0.02


def warm_round_trips(lab):
    """For a read and for an edit. Each is the median of many calls, which leaves out the background jobs' trips."""
    with CountingRelay(lab.folder, lab.database()) as relay:
        marks = [note.new_mark() for _ in range(_CALLS + 1)]
        caller = Caller(Space(lab.server(relay.url), files={note.PATH: note.text(marks[0])}))

        def round_trips(call):
            before = relay.round_trips
            caller.time(call)
            time.sleep(_PAUSE_SECONDS)  # What the service sends after it has answered counts too.
            return relay.round_trips - before

        reads = [round_trips(note.read()) for _ in range(_CALLS)]
        edits = [round_trips(edit) for edit in map(note.edit, marks, marks[1:])]
    return statistics.median(reads), statistics.median(edits)
