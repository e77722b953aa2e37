"""Reads with many short-lived tokens beside reads with a key, making tokens, and one person's folder among many."""

import io
import statistics
import time
import zipfile
from collections import defaultdict

from benchmarks import note
from benchmarks.figures import Figure, Report, table
from benchmarks.lab import Lab
from benchmarks.load import CONNECTIONS, Load, Target
from tests.support.spaces import MAIN, Space

OWN_FOLDER = {"allow_paths": ["users/${subject}/**", note.PATH]}
FILES_EACH = 10
WITH_A_KEY = "`read_file` with a key"


def _loads(server, token_count):
    files = {note.PATH: note.text(note.new_mark())}
    spaces = [Space(server, files=files) for _ in range(CONNECTIONS)]
    keys = [space.agent.token for space in spaces]

    def reads(tokens):
        return Load(server.url, [Target(MAIN, token) for token in tokens], [note.read()], expect='"content":')

    def tokens(**body):
        return [spaces[n % CONNECTIONS].person(f"person-{n}", **body).agent.token for n in range(token_count)]

    def making(**body):
        body = {"subject": "person-{NEW}", **body}
        return Load(server.url, [Target("/v1", key) for key in keys], body, route="tokens", expect='"token":')

    return {
        WITH_A_KEY: reads(keys),
        f"`read_file` with {token_count:,} tokens": reads(tokens()),
        f"`read_file` with {token_count:,} tokens, each with `allow_paths`": reads(tokens(policy=OWN_FOLDER)),
        "Making a token": making(),
        "Making a token with a workspace and `allow_paths`": making(workspaces=["main"], policy=OWN_FOLDER),
    }


def _rates(server, token_count, rounds, seconds):
    loads, rates = _loads(server, token_count), defaultdict(list)
    for _ in range(rounds):
        for name, load in loads.items():
            rates[name].append(load.run(seconds, warm_up=seconds // 2).per_second)
    rate = {name: statistics.median(each) for name, each in rates.items()}
    figures = [
        Figure(name, rate[name], rate[WITH_A_KEY], "/s", "reads with a key", "at least", 1 if "Making" in name else 0.8)
        for name in loads
        if name != WITH_A_KEY
    ]
    rows = [[name, rate[name], min(each), max(each)] for name, each in rates.items()]
    return Report(figures, table(["Work", "Requests a second", "Slowest round", "Fastest round"], rows))


def _own_listing_ms(server, people):
    """After a write each time, as in a workspace that many share."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for number in range(people * FILES_EACH):
            packed.writestr(f"users/person-{number // FILES_EACH}/{number}.md", "text\n")
    space = Space(server, quota={"max_files": 2 * people * FILES_EACH}, **OWN_FOLDER)
    space.admin.ok("POST", f"{MAIN}/archive", archive.getvalue())
    person, times = space.person("person-0"), []
    for number in range(30):
        space.put("users/person-1/new.md", str(number))
        began = time.perf_counter()
        assert len(person.data("glob", pattern="**/*.md")["paths"]) == FILES_EACH
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


def measure(quick):
    few, many = (5, 50) if quick else (50, 5000)
    with Lab() as lab:
        server = lab.server()
        rates = _rates(server, 64, 1, 1) if quick else _rates(server, 10_000, 5, 6)
        small, large = (_own_listing_ms(server, people) for people in (few, many))
    listing = Figure(f"One person's `glob` among {many:,} people", large, small, "ms", f"{few} people", "at most", 2)
    return Report([*rates.figures, listing], rates.detail)
