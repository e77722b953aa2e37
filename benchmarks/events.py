"""How soon and how fast events arrive, with many tenants, and beside a stalled receiver that has a large backlog."""

import time

from benchmarks.figures import LIMIT, Figure, Report, percentile, table
from benchmarks.lab import Lab, cpu_seconds
from tests.support.postgres import sql
from tests.support.receivers import Receiver
from tests.support.spaces import Space
from tests.support.upstreams import Site
from tests.support.waiting import eventually

MOST_MS = 2000
WRITES_A_SECOND = 50
_BACKLOG = """
    INSERT INTO deliveries (tenant_id, webhook_id, event_id, body, next_attempt_at)
    SELECT tenant_id, webhook_id, id, json_build_object('id', id), now()
    FROM webhooks, (SELECT gen_random_uuid() AS id FROM generate_series(1, $2)) AS ids WHERE webhook_id = $1
"""


def delays(spaces, receivers, writes):
    """The milliseconds from sending each write to its event's arrival. The tenants take turns."""
    began, sent = time.time(), {}
    for number in range(writes):
        time.sleep(max(0, began + number / WRITES_A_SECOND - time.time()))
        at, result = (
            time.time(),
            spaces[number % len(spaces)].call("write_file", {"path": "f", "content": str(time.time())}),
        )
        sent[result["audit_id"]] = at

    def arrivals():
        return {event_id: at for each in receivers for event_id, at in reversed(each.arrivals) if event_id in sent}

    eventually(lambda: len(arrivals()) == writes, 120)
    return [(at - sent[event_id]) * 1000 for event_id, at in arrivals().items()]


def rate(database, receiver, count):
    """Events a second that one receiver gets from a backlog."""
    before = len(receiver.arrivals)
    sql(database, _BACKLOG, receiver.id, count)
    eventually(lambda: len(receiver.arrivals) >= before + count, 120)
    return count / (receiver.arrivals[-1][1] - receiver.arrivals[before][1])


def idle_percent(lab, server, seconds):
    """Of one core, for the service and Postgres together."""
    time.sleep(seconds)  # The other jobs finish what the set-up gave them.
    pids = server.process.pid, lab.postgres.pid
    before = sum(map(cpu_seconds, pids))
    time.sleep(seconds)
    return (sum(map(cpu_seconds, pids)) - before) / seconds * 100


def measure(quick):
    tenants, writes, backlog, burst, pause = (5, 20, 100, 50, 1) if quick else (500, 1000, 200_000, 3000, 10)
    with Lab() as lab, Site() as site:
        database = lab.database()
        server = lab.server(database, egress_allow="127.0.0.1/32")
        spaces = [Space(server) for _ in range(tenants)]
        idle_without = idle_percent(lab, server, pause)
        receivers = [Receiver(space, site) for space in spaces]
        idle_with = idle_percent(lab, server, pause)

        def run():
            times = delays(spaces, receivers, writes)
            return [percentile(times, 0.5), percentile(times, 0.99), rate(database, receivers[0], burst)]

        well = run()
        stalled = Receiver(spaces[0], site, answer=site.stall)
        sql(database, _BACKLOG, stalled.id, backlog)
        eventually(lambda: stalled.events)
        beside = run()
    cases = {"All receivers answer": well, f"Beside a stalled one, with {backlog:,} events waiting": beside}
    figures = [
        Figure(f"An event's delay, p99, {tenants} tenants, {case}", each[1], MOST_MS, "ms", LIMIT, "at most", 1)
        for case, each in (("all well", well), ("one receiver stalled", beside))
    ]
    header = ["Case", "Delay p50, ms", "Delay p99, ms", "Events a second to one receiver"]
    idle = (
        f"The delays are of {WRITES_A_SECOND} writes a second over {tenants} tenants, each with a webhook. Idle, the "
        f"service and Postgres use {idle_with:.1f}% of a core with those webhooks, and {idle_without:.1f}% without."
    )
    return Report(figures, f"{table(header, [[case, *each] for case, each in cases.items()])}\n\n{idle}")
