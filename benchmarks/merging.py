"""Merging a few files in a small and a large workspace, and restoring many files and ten times as many."""

import itertools

from benchmarks.figures import Figure, Report, table
from benchmarks.lab import Lab
from benchmarks.timing import interleaved, milliseconds
from tests.support.forks import Branch
from tests.support.source_tree import tar_of
from tests.support.spaces import Space

_CHANGED = 10
_PER_IMPORT = 10_000


def _text(first="first", last="last"):
    return "\n".join([first, *["A line that stays as it is."] * 20, last, ""]).encode()


def _import(branch, paths, content):
    for start in range(0, len(paths), _PER_IMPORT):
        files = dict.fromkeys(paths[start : start + _PER_IMPORT], content)
        branch.admin.ok("POST", f"{branch.url}/archive", tar_of(files))


def _filled(server, count):
    main = Branch(Space(server, quota={"max_files": 2 * count}))
    paths = [f"folder-{n // 100}/file-{n}.txt" for n in range(count)]
    _import(main, paths, _text())
    return main, paths


class Pair:
    def __init__(self, server, count):
        self._main, paths = _filled(server, count)
        self._fork, self._paths, self._rounds = self._main.fork(), paths[:: count // _CHANGED], itertools.count()

    def into_source(self):
        return self._merge(self._main, self._fork)

    def into_fork(self):
        return self._merge(self._fork, self._main)

    def _merge(self, ours, theirs):
        """Both sides change each of the files, so each is merged by line. Then they are made equal again."""
        start = ours.admin.send("GET", f"{ours.url}/files/{self._paths[0]}").text.splitlines()
        mark = str(next(self._rounds))
        _import(ours, self._paths, _text(mark, start[-1]))
        _import(theirs, self._paths, _text(start[0], mark))
        took = milliseconds(ours.merge, theirs)
        assert theirs.merge(ours)["changes_total"] == _CHANGED
        assert theirs.admin.send("GET", f"{theirs.url}/files/{self._paths[-1]}").content == _text(mark, mark)
        return took


class Changed:
    def __init__(self, server, count):
        self._main, paths = _filled(server, count)
        self._count, times = count, [self._main.write({"mark": ""})]
        _import(self._main, paths, _text("changed"))
        self._times = itertools.cycle([*times, self._main.write({"mark": ""})])

    def restore(self):
        """To before the change and to after it, by turns."""
        return milliseconds(self._restore)

    def _restore(self):
        assert self._main.restore(next(self._times))["changes_total"] == self._count


def measure(quick):
    (small, large), (few, many), rounds = ((10, 100), (10, 100), 1) if quick else ((1000, 100_000), (1000, 10_000), 15)
    with Lab() as lab:
        server = lab.server(database := lab.database())
        pairs = {count: Pair(server, count) for count in (small, large)}
        changed = {count: Changed(server, count) for count in (few, many)}
        lab.settle(database)
        merges = {
            "into the source": interleaved(rounds, {count: pair.into_source for count, pair in pairs.items()}),
            "into the fork": interleaved(rounds, {count: pair.into_fork for count, pair in pairs.items()}),
        }
        restores = interleaved(min(rounds, 3), {count: each.restore for count, each in changed.items()})
    work, against = f"Merging {_CHANGED} of {large:,} files", f"{small:,} files"
    figures = [Figure(f"{work} {way}", ms[large], ms[small], "ms", against, "at most", 2) for way, ms in merges.items()]
    figures.append(Figure(f"Restoring {many:,} files", restores[many], restores[few], "ms", "a tenth", "at most", 15))
    rows = [[f"Merging {_CHANGED} {way}", count, took] for way, ms in merges.items() for count, took in ms.items()]
    rows += [["Restoring all", count, took] for count, took in restores.items()]
    return Report(figures, table(["Work", "Files", "ms"], rows))
