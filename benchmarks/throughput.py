"""Calls a second on one worker beside the floor, the round trips of a call, and how far sealing lags under load.

To try some of it, and write nothing: `python -m benchmarks.throughput reads round-trips --seconds 2`.
"""

import argparse
import signal
import statistics
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from benchmarks import note
from benchmarks.figures import LIMIT, Figure, Report, percentile, table, targets_table
from benchmarks.floor import floor
from benchmarks.lab import Lab, cpu_seconds
from benchmarks.load import CONNECTIONS, EDIT, EDITED, Load, Outcome, Target, Workspaces
from benchmarks.round_trips import warm_round_trips
from tests.support.postgres import sql
from toolkeep.settings import Settings

SEAL_SECONDS = Settings.model_fields["seal_interval_seconds"].default
POOL_SIZE = Settings.model_fields["database_pool_size"].default
_MARK = note.new_mark()  # Holds the place of each request's own mark, so that what is written has the note's size.
READ, WRITE = note.read(), ("write_file", {"path": "written.py", "content": note.text(_MARK).replace(_MARK, "{NEW}")})
EXPECTED = {"read_file": '"content":', "write_file": '"path":"written.py"', "edit_file": EDITED}

_UNSEALED = """
    SELECT count(*), coalesce(extract(epoch FROM now() - min(e.time)), 0)::float8
    FROM tenants t, LATERAL (
        SELECT time FROM audit_events WHERE tenant_id = t.tenant_id AND seq > (
            SELECT coalesce(max(through_seq), 0) FROM audit_checkpoints WHERE tenant_id = t.tenant_id
        ) OFFSET 0
    ) e
"""


@dataclass(frozen=True, eq=False)
class Work:
    call: tuple[str, dict[str, str]]
    tenants: int
    connections: int
    share_of_floor: float | None
    """The target. The load on 1,000 tenants is measured against the headline instead."""

    def __str__(self):
        spread = "one connection" if self.connections == 1 else f"{self.tenants:,} tenant{'s' * (self.tenants > 1)}"
        return f"`{self.call[0]}`, {spread}"


HEADLINE = Work(READ, 32, CONNECTIONS, 0.8)
LOADS = {
    "reads": HEADLINE,
    "one-tenant": Work(READ, 1, CONNECTIONS, 0.8),
    "1000-tenants": Work(READ, 1000, CONNECTIONS, None),
    "writes": Work(WRITE, 32, CONNECTIONS, 0.4),
    "edits": Work(EDIT, 32, CONNECTIONS, 0.35),
    "one-connection": Work(READ, 32, 1, 0.35),
}
PARTS = [*LOADS, "sealing", "round-trips"]


class Timing(NamedTuple):
    rounds: int = 5
    seconds: int = round(SEAL_SECONDS)
    warm_up: int = round(SEAL_SECONDS)
    """As long as the sealer's interval, so that the counted seconds pay for sealing as many rows as they write."""
    sealing_seconds: int = 30


class Round(NamedTuple):
    outcome: Outcome
    worker_cores: float
    postgres_cores: float


class Contest:
    """The service and the floor, on one Postgres."""

    def __init__(self, lab, works):
        self._lab, self._database = lab, lab.database()
        self.server = lab.server(self._database)
        self._workspaces = {
            count: Workspaces(self.server, tenants=count, each=max(1, CONNECTIONS // count))
            for count in {work.tenants for work in works}
        }
        rows = [(f"w{number}", note.PATH, note.text(note.new_mark())) for number in range(CONNECTIONS)]
        self._floor_url, self._floor_pid = lab.enter_context(floor(lab.database(), POOL_SIZE, rows))

    def run(self, work, seconds, warm_up):
        workspaces, expect = self._workspaces[work.tenants], EXPECTED[work.call[0]]
        return self._round(
            self.server.process.pid,
            lambda: workspaces.run(seconds, [work.call], expect, connections=work.connections, warm_up=warm_up),
            seconds + warm_up,
        )

    def run_floor(self, connections, seconds, warm_up):
        targets = [Target(f"/v1/workspaces/w{number}", "unchecked") for number in range(connections)]
        load = Load(self._floor_url, targets, [READ], connections=connections, expect=EXPECTED["read_file"])
        # Toolkeep's background work must slow its own turn, and not the floor's.
        self.server.process.send_signal(signal.SIGSTOP)
        try:
            return self._round(self._floor_pid, lambda: load.run(seconds, warm_up), seconds + warm_up)
        finally:
            self.server.process.send_signal(signal.SIGCONT)

    def unsealed(self):
        """How many rows wait for a checkpoint, and for how many seconds the oldest has."""
        return sql(self._database, _UNSEALED)[0]

    def _round(self, worker_pid, run, seconds):
        before = {pid: cpu_seconds(pid) for pid in (worker_pid, self._lab.postgres.pid)}
        outcome = run()
        return Round(outcome, *((cpu_seconds(pid) - used) / seconds for pid, used in before.items()))


def _floor_name(connections):
    return "The floor, one connection" if connections == 1 else "The floor"


def _rates(contest, works, timing):
    rounds = defaultdict(list)
    for _ in range(timing.rounds):
        for connections in dict.fromkeys(work.connections for work in works):
            rounds[_floor_name(connections)].append(contest.run_floor(connections, timing.seconds, warm_up=1))
            for work in works:
                if work.connections == connections:
                    rounds[work].append(contest.run(work, timing.seconds, timing.warm_up))

    rate, p50, p99, rows = {}, {}, {}, []
    for name, its_rounds in rounds.items():
        outcomes, *cores = zip(*its_rounds, strict=True)
        rates = [outcome.per_second for outcome in outcomes]
        times = [each for outcome in outcomes for each in outcome.milliseconds]
        rate[name], p50[name], p99[name] = statistics.median(rates), percentile(times, 0.5), percentile(times, 0.99)
        cpu = [statistics.median(each) / rate[name] * 1e6 for each in cores]
        rows.append([str(name), rate[name], min(rates), max(rates), p50[name], p99[name], *cpu])

    figures = []
    for work in works:
        if work.share_of_floor:
            baseline = rate[_floor_name(work.connections)]
            figures.append(Figure(str(work), rate[work], baseline, "/s", "floor", "at least", work.share_of_floor))
        elif HEADLINE in works:
            figures.append(Figure(str(work), rate[work], rate[HEADLINE], "/s", "32 tenants", "at least", 0.5))
    for work in (HEADLINE, LOADS["edits"]):
        if work in works:
            figures.append(Figure(f"{work}, p99", p99[work], p50[work], "ms", "p50", "at most", 5))
    header = ["Work", "Requests a second", "Slowest round", "Fastest round", "p50, ms", "p99, ms"]
    return Report(figures, table([*header, "Worker's CPU, µs", "Postgres's CPU, µs"], rows))


def _sealing(contest, seconds):
    rate = contest.run(HEADLINE, seconds, warm_up=0).outcome.per_second
    rows, age = contest.unsealed()
    return Report(
        [Figure("The oldest unsealed row, under load", age, SEAL_SECONDS, "s", "the sealer's interval", "at most", 2)],
        f"After {seconds} seconds of {rate:,.0f} reads a second over 32 tenants, {rows:,} rows waited for a checkpoint,"
        f" the oldest for {age:.1f} seconds.",
    )


def _round_trips():
    with Lab() as lab:
        read, edit = warm_round_trips(lab)
    figures = [
        Figure(f"Round trips to Postgres, a warm `{tool}`", count, 1, "", LIMIT, "at most", most)
        for tool, count, most in [("read_file", read, 1), ("edit_file", edit, 2)]
    ]
    return Report(figures, f"Round trips to Postgres: {read} for a warm read, and {edit} for a warm edit.")


def _measure(parts, timing):
    works, reports = [work for name, work in LOADS.items() if name in parts], []
    if works or "sealing" in parts:
        with Lab() as lab:
            contest = Contest(lab, [*works, HEADLINE] if "sealing" in parts else works)
            print(f"The worker is process {contest.server.process.pid}.\n", flush=True)
            if works:
                reports.append(_rates(contest, works, timing))
            if "sealing" in parts:
                reports.append(_sealing(contest, timing.sealing_seconds))
    if "round-trips" in parts:
        reports.append(_round_trips())
    figures = [figure for report in reports for figure in report.figures]
    return Report(figures, "\n\n".join(report.detail for report in reports))


def measure(quick):
    if quick:
        return _measure([part for part in PARTS if part != "1000-tenants"], Timing(1, 1, 0, 1))
    return _measure(PARTS, Timing())


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.throughput", description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=Timing().seconds, help="Of each round, and of `sealing`.")
    parser.add_argument("--warm-up", type=int, default=1, help="Seconds before each round that are not counted.")
    options = parser.parse_args()
    report = _measure(options.parts, Timing(options.rounds, options.seconds, options.warm_up, options.seconds))
    print(report.detail, targets_table(report.figures), sep="\n\n")


if __name__ == "__main__":
    main()
