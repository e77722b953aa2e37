"""A workspace with ten times the files and bytes, beside one with the source tree once."""

from functools import partial

from benchmarks import note
from benchmarks.figures import Figure, Report, table
from benchmarks.lab import Lab, describe_tree, process_counter, source_tree
from benchmarks.timing import Caller, interleaved
from tests.support.ripgrep import assert_same_entries, ripgrep_entries
from tests.support.source_tree import tar_of, write_tree
from tests.support.spaces import MAIN, Space

# Rare enough that ten times its entries fit in a result, so that no search stops early.
PATTERN = "LimitOverrunError"
GREP = ("grep", {"pattern": PATTERN})
UNINDEXED = "".join(f"[{letter}]" for letter in PATTERN)  # The same, with no literal for the index to use.
BOUNDS = {"read_file": 1.2, "write_file": 1.2, "edit_file": 1.2, "grep": 12}
ROOMY_CACHE_BYTES = 2**30


class Copies:
    """Copies of the tree, in a database and a server of their own. No two share content."""

    def __init__(self, lab, files, copies, entries):
        self.database = lab.database()
        self.space = Space(lab.server(self.database, blob_cache_bytes=ROOMY_CACHE_BYTES))
        self.files = {f"{n}/{path}": data + b"\n# %d\n" % n for n in range(copies) for path, data in files.items()}
        self.entries = [f"{n}/{entry}" for n in range(copies) for entry in entries]
        self.space.admin.ok("POST", f"{MAIN}/archive", tar_of(self.files, "w"))
        self._mark = note.new_mark()
        self.space.put(note.PATH, note.text(self._mark))
        self._caller = Caller(self.space)

    def time(self, tool):
        if tool in ("grep", "read_file"):
            return self._caller.time(GREP if tool == "grep" else note.read())
        old, self._mark = self._mark, note.new_mark()
        write = ("write_file", {"path": note.PATH, "content": note.text(self._mark)})
        return self._caller.time(note.edit(old, self._mark) if tool == "edit_file" else write)


def _whole_search(space, entries, pattern=PATTERN):
    data = space.data("grep", pattern=pattern)
    assert_same_entries(data, entries)
    assert not (data["truncated"] or data.get("notice")), data.get("notice")


def _megabytes_fetched(server, space, entries):
    before = process_counter(server, "io", "rchar")
    _whole_search(space, entries, UNINDEXED)
    return (process_counter(server, "io", "rchar") - before) / 1e6


def measure(quick):
    files = source_tree(quick)
    with Lab() as lab:
        entries = ripgrep_entries(write_tree(lab.folder / "tree", files), PATTERN)
        once, tenfold = sizes = [Copies(lab, files, copies, entries) for copies in (1, 10)]
        lab.settle(once.database, tenfold.database)
        for size in sizes:
            _whole_search(size.space, size.entries)
        took = {}
        for tool in BOUNDS:
            rounds = 2 if quick else 11 if tool == "grep" else 200
            took[tool] = interleaved(rounds, {size: partial(size.time, tool) for size in sizes})

        server = lab.server(tenfold.database)
        cramped = tenfold.space.via(server)
        first, *later = (_megabytes_fetched(server, cramped, tenfold.entries) for _ in range(4))
        default_cache = interleaved(1 if quick else 3, {"grep": partial(Caller(cramped).time, GREP)})["grep"]

    figures = [
        Figure(f"`{tool}`, ten trees", took[tool][tenfold], took[tool][once], "ms", "one tree", "at most", bound)
        for tool, bound in BOUNDS.items()
    ]
    figures.append(Figure("Fetched again, default cache", max(later), first, "MB", "first `grep`", "at most", 0.5))
    rows = [[f"`{tool}`", times[once], times[tenfold]] for tool, times in took.items()]
    rows.append(["`grep`, with the default cache", "", default_cache])
    return Report(figures, table(["Call", *(f"{describe_tree(size.files)}, ms" for size in sizes)], rows))
