"""Counts the trips to Postgres, which are most of what a small call costs."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.definitions import skill, tool_file
from tests.support.mounts import Source
from tests.support.postgres import new_database
from tests.support.round_trips import CountingRelay
from tests.support.servers import SECRETS, ServerProcess
from tests.support.spaces import Space
from tests.support.waiting import eventually

TENANTS = 24


@pytest.fixture(scope="module")
def counted(cluster):
    """A server whose jobs run once, at its start."""
    jobs = {f"TOOLKEEP_{job}_INTERVAL_SECONDS": 3600 for job in ("SEAL", "PURGE", "CLEANUP", "INDEX", "EVENT")}
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        CountingRelay(Path(folder), new_database(cluster)) as relay,
        ServerProcess(SECRETS | jobs | {"TOOLKEEP_DATABASE_URL": relay.url}) as server,
    ):
        server.relay = relay
        yield server


def trips(server, action):
    before = server.relay.round_trips
    action()
    return server.relay.round_trips - before


def fewest(server, action):
    """A new connection prepares its statements first."""
    return min(trips(server, action) for _ in range(5))


def test_a_warm_read_edit_or_write_is_one_round_trip(counted):
    ws = Space(counted, files={"a": "END"})
    assert fewest(counted, lambda: ws.data("read_file", path="a")) == 1
    assert fewest(counted, lambda: ws.batch([{"name": "read_file", "arguments": {"path": "a"}}] * 8)) == 1
    assert fewest(counted, lambda: ws.data("edit_file", path="a", old_string="END", new_string="more END")) == 1
    assert fewest(counted, lambda: ws.data("write_file", path="a", content="new")) == 1
    assert fewest(counted, lambda: ws.data("glob", pattern="*")) == 2


def test_a_mount_adds_no_round_trip(counted):
    ws = Space(counted, files={"a": "END"})
    Source(ws, files={"a": "text"}, at="book")
    assert fewest(counted, lambda: ws.data("read_file", path="book/a")) == 1
    assert fewest(counted, lambda: ws.data("write_file", path="a", content="new")) == 1
    assert fewest(counted, lambda: ws.data("glob", pattern="*")) == 2


def test_the_calls_of_many_tenants_share_their_round_trips(counted):
    spaces = [Space(counted, files={"a": "END"}) for _ in range(TENANTS)]

    def call(number):
        if number % 2:
            return spaces[number].data("read_file", path="a")
        return spaces[number].data("edit_file", path="a", old_string="END", new_string="more END")

    def in_flight():
        metrics = counted.http.get("/metrics", headers=spaces[0].operator.headers).text
        return f"\ntoolkeep_requests_in_flight {TENANTS}.0\n" in metrics

    def crowd():
        """All arrive while Postgres's answer to the first of them is on its way."""
        counted.relay.answering.clear()
        with ThreadPoolExecutor(TENANTS) as pool:
            results = pool.map(call, range(TENANTS))
            try:
                eventually(in_flight)
            finally:
                counted.relay.answering.set()
            assert len(list(results)) == TENANTS

    for number in range(TENANTS):
        call(number)
    assert fewest(counted, crowd) <= 4


def test_skills_and_workspace_tools_cost_a_file_tool_nothing_and_a_listing_one_round_trip(counted):
    files = {"a": "x", "skills/pdf/SKILL.md": skill(), "tools/t/tool.json": tool_file()}
    plain, ws = Space(counted, files=files), Space(counted, files=files, skill_paths=["skills"], tool_paths=["tools"])
    assert fewest(counted, lambda: ws.data("read_file", path="a")) == 1
    assert fewest(counted, ws.tool_names) == fewest(counted, plain.tool_names) + 1
