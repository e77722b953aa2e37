"""What slow clients cost in memory, and what a range costs beside a whole download."""

import random
import socket
import time
from contextlib import ExitStack
from functools import partial
from statistics import median

from benchmarks.figures import Figure, Report, table
from benchmarks.lab import BACKENDS, Lab, process_counter
from benchmarks.timing import milliseconds
from tests.support.spaces import MAIN, Space, file_url

MIB = 2**20
FILES = 4
RANGE = {"Range": "bytes=-65536"}


def _contents(size):
    """Postgres stores noise, such as a video, as it is. It compresses rows."""
    rows = b"".join(b"%09d,some,row,of,an,export\n" % number for number in range(size // 32))
    for number in range(FILES):
        yield f"noise/{number}", random.Random(number).randbytes(size)
        yield f"rows/{number}", b"%d" % number + rows[1:]


def _megabytes(server, name):
    return process_counter(server, "status", name) * 1024 / 1e6


def _slow_clients(server, space, work, clients, size):
    """The megabytes that the server has gained while all the clients stall in the middle, and at its peak."""
    keyed = "".join(f"{name}: {value}\r\n" for name, value in space.admin.headers.items())
    before, body = _megabytes(server, "VmRSS"), bytes(size - 1) if work == "uploads" else b""
    with ExitStack() as stack:
        address = "127.0.0.1", server.http.base_url.port
        sockets = [stack.enter_context(socket.create_connection(address, 120)) for _ in range(clients)]
        for number, client in enumerate(sockets):
            request = {
                "downloads": f"GET {file_url(f'noise/{number % FILES}')} HTTP/1.1",
                "ranges": f"GET {file_url(f'noise/{number % FILES}')} HTTP/1.1\r\nRange: bytes=1-",
                "zips": f"GET {MAIN}/archive?format=zip&prefix=zipped HTTP/1.1",
                "uploads": f"PUT {file_url(f'new/{number}')} HTTP/1.1\r\nContent-Length: {size}",
            }[work]
            client.sendall(f"{request}\r\nHost: keep\r\n{keyed}\r\n".encode() + body)
        if not body:
            assert {client.recv(11) for client in sockets} == {b"HTTP/1.1 20"}
        time.sleep(0.5)  # For the sockets' buffers to fill.
        stalled = _megabytes(server, "VmRSS")
        if body:  # They all end at once.
            for client in sockets:
                client.sendall(b"x")
            assert {client.recv(11) for client in sockets} == {b"HTTP/1.1 20"}
    return [max(stalled - before, 0.0), _megabytes(server, "VmHWM") - before]


def _fetch(space, verb, path, headers=None):
    assert space.admin.send(verb, file_url(path), None, headers).status_code == (206 if headers else 200)


def _times(space, kind):
    """Half of the files are first asked for whole, and half by a range."""
    paths, fetch = [f"{kind}/{number}" for number in range(FILES)], partial(milliseconds, _fetch, space)
    head = median(fetch("HEAD", path) for path in paths * 3)
    whole = median(fetch("GET", path) for path in paths[::2])
    first = median(fetch("GET", path, RANGE) for path in paths[1::2])
    return [whole, head, first, median(fetch("GET", path, RANGE) for path in paths[1::2] * 10)]


def measure_on(backend, quick):
    size, clients = (MIB, 2) if quick else (32 * MIB, 16)
    figures, memory, times = [], [], []
    with Lab() as lab:
        start = partial(lab.server, lab.database(), s3=backend == "s3")
        filled = Space(start(), backend, dict(_contents(size)))
        filled.put("zipped/noise", filled.get("noise/0"))
        cold = filled.via(start())
        for kind in ("noise", "rows"):
            whole, _, first, later = took = _times(cold, kind)
            times.append([f"{kind}, {backend}", *took])
            name, ours = ("First", first) if (backend, kind) == ("postgres", "noise") else ("Later", later)
            figures.append(Figure(f"{name} range of {kind}, {backend}", ours, whole, "ms", "the whole", "at most", 0.1))
        for work in ("ranges", "downloads", "zips", "uploads"):
            gained = _slow_clients(start(), filled, work, clients, size)
            memory.append([f"{clients} {work}, {backend}", clients * size / 1e6, *gained])
        moved, held = max((row[1:3] for row in memory), key=lambda pair: pair[1])
        figures.append(Figure(f"Memory of slow clients, {backend}", held, moved, "MB", "their files", "at most", 0.1))
    return figures, memory, times


def measure(quick):
    figures, memory, times = (
        [*one, *other] for one, other in zip(*(measure_on(each, quick) for each in BACKENDS), strict=True)
    )
    detail = [
        table(["Clients", "Their files, MB", "Gained while they stall, MB", "Gained at the peak, MB"], memory),
        table(["File", "Whole, ms", "HEAD, ms", "First range, ms", "Later range, ms"], times),
    ]
    return Report(figures, "\n\n".join(detail))
