"""Work whose cost could grow faster than its input, at a large size and at a tenth of it."""

import random
import string
import uuid
from functools import partial
from pathlib import Path

from benchmarks.figures import LIMIT, Figure, Report, table
from benchmarks.lab import Lab, process_counter
from benchmarks.timing import Caller, interleaved, milliseconds
from tests.support.spaces import Space
from toolkeep.text.secrets import mask_text

MOST_GROWTH = 15
MOST_ADDED_MB = 150
# The start of a web token that never ends, around whole access keys. A scanner that follows each start to the end of
# the text takes quadratic time.
NEAR_SECRETS = "eyJ-AKIA" + "0" * 16 + "-"


def masking(size):
    text = (NEAR_SECRETS * (size // len(NEAR_SECRETS) + 1))[:size]
    return partial(milliseconds, mask_text, text)


def editing(server, count, *, independent):
    """Each edit changes one of ten lines of 60 bytes."""
    rng = random.Random(count)
    names = ["".join(rng.choices(string.ascii_lowercase + " _", k=52)) for _ in range(count * 10)]
    data = "".join(f"{name} = old\r\n" for name in names).encode()
    space = Space(server)
    caller = Caller(space)

    def timer():
        space.put("f.ini", data)
        new = uuid.uuid4().hex[:3]  # Content that is already stored would be cheaper to write.
        edits = [{"old_string": f"{name} = old", "new_string": f"{name} = {new}"} for name in names[::10]]
        took = caller.time(("multi_edit", {"path": "f.ini", "edits": edits, "independent": independent}))
        assert space.get("f.ini").count(f"= {new}".encode()) == count
        return took

    return timer


class Deletion:
    """Shows what deleting a file of short lines would do, and keeps the file."""

    def __init__(self, uploader, server, size, *, held):
        self._server, self._held = server, held
        policy = {"approval": [{"tools": ["delete_file"]}]} if held else {}
        self._space = Space(uploader, files={"f.txt": b"a line\n" * (size // 7)}, **policy).via(server)

    def time(self):
        return milliseconds(self._show)

    def added_megabytes(self):
        Path(f"/proc/{self._server.process.pid}/clear_refs").write_text("5")  # Forgets the peak so far.
        before = process_counter(self._server, "status", "VmRSS")
        self._show()
        return (process_counter(self._server, "status", "VmHWM") - before) * 1024 / 1e6

    def _show(self):
        result = self._space.call("delete_file", {"path": "f.txt"}, session=uuid.uuid4().hex, dry_run=not self._held)
        assert result["approval_id"] if self._held else "-a line" in result["diff"], result


def measure(quick):
    shrink, rounds = (50, 1) if quick else (1, 7)
    masked, edits, deleted = 500_000 // shrink, 1000 // shrink, 20_000_000 // shrink
    memory = []
    with Lab() as lab:
        database = lab.database()
        server = lab.server(database)
        pairs = {f"Masking {masked // 1000} KB of near-secrets": (masking(masked), masking(masked // 10))}
        for kind, independent in (("independent", True), ("in turn", False)):
            pairs[f"`multi_edit`, {edits:,} edits of {edits * 600 // 1000} KB with CRLF, {kind}"] = [
                editing(server, count, independent=independent) for count in (edits, edits // 10)
            ]
        for kind, held in (("A dry run", False), ("An approval's preview", True)):
            work = f"{kind} that deletes {deleted / 1e6:g} MB"
            fresh = lab.server(database)  # One that has held the file before would use the same memory again.
            small, large = (Deletion(server, fresh, size, held=held) for size in (deleted // 10, deleted))
            added_small = small.added_megabytes()
            memory.append([work, large.added_megabytes(), added_small])
            pairs[work] = large.time, small.time
        times = [[work, *interleaved(rounds, dict(enumerate(pair))).values()] for work, pair in pairs.items()]
    figures = [Figure(work, large, small, "ms", "a tenth", "at most", MOST_GROWTH) for work, large, small in times]
    for work, added, _ in memory:
        figures.append(Figure(f"{work}: added memory", added, MOST_ADDED_MB, "MB", LIMIT, "at most", 1))
    tables = table(["Work", "ms", "A tenth, ms"], times), table(["Work", "Added, MB", "A tenth, MB"], memory)
    return Report(figures, "\n\n".join(tables))
