"""MCP reads with issuers' tokens beside those with keys, and beside a tenant whose issuer never answers."""

import itertools
import statistics
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from benchmarks import note
from benchmarks.figures import Figure, Report, table
from benchmarks.lab import Lab
from benchmarks.load import CONNECTIONS, Load, Target
from tests.support.issuer import Issuer
from tests.support.spaces import Bearer, Space

WITH_KEYS = "MCP `read_file` with a key"
WITH_JWTS = "MCP `read_file` with an issuer's token"
BESIDE_HANGING = "The same, while another tenant's issuer hangs"
_READ = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "read_file", "arguments": {"path": note.PATH}},
}


def _mcp_url(space, issuer):
    return space.operator.ok("POST", f"{space.home}/keys", {"trusts": {"issuer": issuer.url}})["mcp_url"]


@contextmanager
def _waiting_for(hanging, server):
    """As many clients as the load has, each of which asks again a second after it is refused."""
    url, done = _mcp_url(Space(server), hanging), threading.Event()
    client = Bearer(server, hanging.token(url))

    def ask(_):
        while not done.is_set():
            client.refused(503, "issuer_unavailable", "POST", url, _READ)
            done.wait(1)

    with hanging.frozen(), ThreadPoolExecutor(CONNECTIONS) as pool:
        asking = pool.map(ask, range(CONNECTIONS))
        try:
            yield
        finally:
            done.set()
        list(asking)


def measure(quick):
    people, rounds, seconds = (2, 1, 1) if quick else (100, 5, 6)
    rates = defaultdict(list)
    with Lab() as lab, Issuer() as issuer, Issuer() as hanging:
        server = lab.server(egress_allow="127.0.0.1/32")
        spaces = [Space(server, files={note.PATH: note.text(note.new_mark())}) for _ in range(CONNECTIONS)]
        urls = [_mcp_url(space, issuer) for space in spaces]
        targets = [
            Target(url.removeprefix(server.url).removesuffix("/main"), issuer.token(url, sub=f"person-{number}"))
            for number, url in itertools.product(range(people), urls)
        ]
        keys = [Target("/v1/workspaces/main", space.agent.token) for space in spaces]

        def run(name, targets, route):
            load = Load(server.url, targets, _READ, route=route, expect='"content":')
            rates[name].append(load.run(seconds, warm_up=seconds // 2).per_second)

        for _ in range(rounds):
            run(WITH_KEYS, keys, "mcp")
            run(WITH_JWTS, targets, "main")
            with _waiting_for(hanging, server):
                run(BESIDE_HANGING, targets, "main")
    rate = {name: statistics.median(each) for name, each in rates.items()}
    figures = [
        Figure(WITH_JWTS, rate[WITH_JWTS], rate[WITH_KEYS], "/s", "a key", "at least", 0.8),
        Figure(BESIDE_HANGING, rate[BESIDE_HANGING], rate[WITH_JWTS], "/s", "alone", "at least", 0.8),
    ]
    rows = [[name, rate[name], min(each), max(each)] for name, each in rates.items()]
    return Report(figures, table(["Work", "Requests a second", "Slowest round", "Fastest round"], rows))
