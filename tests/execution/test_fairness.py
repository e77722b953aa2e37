"""Inputs that are small and within the limits, but that would cost far more than their size."""

import asyncio
import io
import tarfile
import threading
import tracemalloc

import pytest

from tests.support.postgres import sql, tenant_id
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, as_calls, error_message
from tests.support.waiting import eventually
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import Limits
from toolkeep.core.offload import LANE, in_thread
from toolkeep.text.pattern import LinePattern
from toolkeep.toolkit.validation import ArgumentReader
from toolkeep.tools import builtin_registry


async def test_a_tenant_that_fills_its_lane_holds_up_only_itself():
    release, started = threading.Event(), []

    async def as_tenant(lane, work):
        LANE.set(lane)
        return await in_thread(work)

    busy = asyncio.Semaphore(2)
    hogs = [asyncio.create_task(as_tenant(busy, lambda: (started.append(1), release.wait(30)))) for _ in range(100)]
    assert await asyncio.create_task(as_tenant(asyncio.Semaphore(2), lambda: "served")) == "served"
    await asyncio.to_thread(eventually, lambda: len(started) >= 2)
    for hog in hogs[:2]:
        hog.cancel()
    await asyncio.sleep(0.05)
    assert len(started) == 2
    release.set()
    await asyncio.gather(*hogs[2:])


async def test_a_scan_that_nobody_waits_for_ends():
    lane, scanning, cancelled, seen = asyncio.Semaphore(1), threading.Event(), threading.Event(), []

    def scan():
        for line in LinePattern("^$", ignore_case=False).matching_lines(b"\n" * 1000):
            seen.append(line)
            scanning.set()
            cancelled.wait(30)

    LANE.set(lane)
    task = asyncio.create_task(in_thread(scan))
    await asyncio.to_thread(scanning.wait, 30)
    task.cancel()
    await asyncio.wait([task])
    cancelled.set()
    async with lane:
        assert len(seen) == 1


def test_searches_that_time_out_leave_the_workspace_usable(any_space):
    ws = any_space({"blank": "\n" * 1_000_000}, call_timeout_seconds=0.3)
    for result in ws.batch(as_calls(*[("grep", {"pattern": "^$", "output_mode": "count"})] * 7)):
        error_message(result, "timeout")
    ws.set_policy(call_timeout_seconds=5)
    assert ws.data("glob", pattern="*")["paths"] == ["blank"]


def test_many_bad_arguments_are_not_all_listed():
    reader = ArgumentReader(builtin_registry().get("multi_edit"), Limits(), mend=True)
    arguments = {"path": "a", "edits": [{}] * 40_000}
    tracemalloc.start()
    try:
        with pytest.raises(ToolError, match=r"edits\[0\].old_string is required"):
            reader.read(arguments)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_too_many_json_values_fail_the_request_or_the_call_that_holds_them(any_space):
    ws = any_space()
    body = {"session_id": "s", "turn_id": "t", "calls": [{}] * 700_000}
    assert "TOOLKEEP_MAX_JSON_VALUES" in ws.agent.refused(422, "body_too_complex", "POST", f"{MAIN}/calls", body)
    as_text = '{"path": "a", "edits": [' + "{}," * 100_000 + "{}]}"
    assert "TOOLKEEP_MAX_JSON_VALUES" in error_message(ws.call("multi_edit", as_text), "invalid_arguments")
    assert ws.data("write_file", path="table.csv", content='[{"1",' * 150_000)["size"] == 900_000


@pytest.mark.parametrize(
    ("stored", "conflicts"), [("7/a", True), ("7/" + "a/" * 500 + "f/x", True), ("7/a.txt", False)]
)
def test_an_archive_of_very_deep_paths_is_checked_for_conflicts(any_space, stored, conflicts):
    ws = any_space({stored: ""})
    archive = tar_of({f"{n}/" + "a/" * 500 + "f": b"" for n in range(300)})
    response = ws.admin.send("POST", f"{MAIN}/archive", archive)
    assert (response.status_code, ws.usage()["files"]) == ((409, 1) if conflicts else (200, 301))


def test_a_tar_with_a_flood_of_attributes_is_refused(any_space):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", pax_headers={f"k{n}": "" for n in range(5000)}) as archive:
        archive.addfile(tarfile.TarInfo("f"))
    assert "attributes" in any_space().admin.refused(
        422, "invalid_archive", "POST", f"{MAIN}/archive", buffer.getvalue()
    )


def test_a_large_write_that_is_over_the_quota_stores_nothing(space, database):
    ws = space(quota={"max_bytes": 10})
    ws.error("quota_exceeded", "write_file", path="f", content="x" * 100_000)
    assert not sql(database, "SELECT FROM blobs WHERE tenant_id = $1", tenant_id(database, ws))
