"""Erases what is kept of calls outside the log: approvals, retry records and events."""

import json
from typing import Any
from uuid import UUID

from toolkeep.approvals.circumstances import paths_in
from toolkeep.core.calls import RESULT_ERASED, CallResult
from toolkeep.core.json_values import dump_json
from toolkeep.core.offload import in_thread, offload
from toolkeep.derived.preview import read_preview
from toolkeep.erasure.run import Run
from toolkeep.erasure.selection import ERASED
from toolkeep.store import erasing, erasure_finds
from toolkeep.store.database import Row

_DENIAL = "Its request was erased."
_NAMES = ("subject", "decided_by_subject")


async def find_held_paths(run: Run) -> None:
    """Notes which paths under an erased folder held calls would change, so that those calls are found by them.

    Only the preview can tell. A script computes its paths, and the log may have nothing but hashes of them.
    """
    if run.selection.kind != "path":
        return
    async for page in run.pages(erasing.APPROVALS):
        for row in page:
            workspace = run.workspaces.get(row["workspace_id"])
            if workspace != run.selection.request.workspace or row["created_at"] > run.until:
                continue
            if not (body := await run.body(row, "preview")):
                continue
            changed = await paths_in((await read_preview(body)).diff)
            if paths := [path for path in changed if run.selection.covers(workspace, path)]:
                async with run.writing() as tx:
                    await erasure_finds.add_paths(tx, run.tenant.id, run.id, row["workspace_id"], paths)


async def recall_reasons(run: Run) -> None:
    """Tells the selection which approvals lose their reasons, which decisions and denied calls quote.

    The rows that this erasure changed before a crash no longer match, and are known by their proofs.
    """
    selection, taken = run.selection, set[UUID]()
    if selection.spellings:
        return

    def is_taken(row: Row) -> bool:
        return str(run.id) in (row["erased"] or "") or selection.takes_payload(row, has_diff=True)

    async for page in run.pages(erasing.HELD_CALLS):
        taken.update(row["approval_id"] for row in page if is_taken(row))
    async for page in run.pages(erasing.DECISIONS):
        reasoned = [row for row in page if '"reason":null' not in (row["arguments"] or "")]
        selection.reasons.update(row["approval_id"] for row in reasoned if row["approval_id"] in taken or is_taken(row))


async def erase_approvals(run: Run) -> None:
    selection, taken, owned = run.selection, set[UUID](), set[UUID]()
    async for page in run.pages(erasing.HELD_CALLS):
        held = [row for row in page if row["approval_id"]]
        taken.update(row["approval_id"] for row in held if selection.takes_payload(row, has_diff=True))
        owned.update(row["approval_id"] for row in held if selection.owns_row(row))
    async for page in run.pages(erasing.APPROVALS):
        emptied, unnamed = [], []
        for row in (row for row in page if row["created_at"] <= run.until):
            is_owned = row["approval_id"] in owned or _owns(run, row)
            gone = [name for name in _NAMES if selection.hides(row[name])]
            gone += ["subject"] if is_owned and row["subject"] and "subject" not in gone else []
            gone += ["reason"] if "decided_by_subject" in gone or selection.holds(row["reason"]) else []
            has_preview = bool(row["preview"] or row["sha256"])
            if empties := has_preview and (is_owned or row["approval_id"] in taken or await _holds_text(run, row)):
                emptied.append(row)
            if gone:
                unnamed.append((row, dict.fromkeys(gone)))
            run.counts.approvals += bool(empties or gone)
        if (emptied or unnamed) and not run.dry_run:
            async with run.writing() as tx:
                await erasing.change(tx, erasing.APPROVALS, run.tenant.id, unnamed)
                await erasing.drop_previews(tx, run.tenant.id, emptied, _DENIAL)


async def erase_retry_records(run: Run) -> None:
    """A record stays, with an error for its result, so that its call is still not run again."""
    selection = run.selection
    async for page in run.pages(erasing.CALL_RECORDS):
        opened = [await _open(run, row) for row in page if row["created_at"] <= run.until]
        calls = await run.log_rows({stub.audit_id for _, stub, _ in opened if stub})
        taken = await in_thread(_taken, run, calls)
        changes: list[tuple[Row, dict[str, Any]]] = []
        for row, stub, matches in opened:
            call = calls.get(stub.audit_id) if stub else None
            is_owned = _owns(run, row) or bool(call and selection.owns_row(call))
            new: dict[str, Any] = {}
            if row["subject"] and (is_owned or selection.hides(row["subject"])):
                new["subject"] = None
            if stub and (is_owned or matches or stub.audit_id in taken):
                new |= {"result": dump_json(stub.sent_fields()), "sha256": None}
            changes += [(row, new)] if new else []
        await _change_records(run, erasing.CALL_RECORDS, changes)
    # These are sealed for a key that is not stored, so they go by their audit rows.
    async for page in run.pages(erasing.REQUEST_RECORDS):
        rows = [row for row in page if row["response"] and row["audit_id"]]
        taken = await in_thread(_taken, run, await run.log_rows({row["audit_id"] for row in rows}))
        changes = [(row, {"response": ""}) for row in rows if row["audit_id"] in taken]
        await _change_records(run, erasing.REQUEST_RECORDS, changes)


async def erase_deliveries(run: Run) -> None:
    """An event holds no content, and still goes out. It names only those whom its source names after the erasure."""
    selection = run.selection
    async for page in run.pages(erasing.DELIVERIES):
        events = [(row, row["body"]["data"]) for row in page]
        named = [data for _, data in events if any(map(data.get, _NAMES))]
        sources = await run.log_rows({UUID(data["audit_id"]) for data in named if "audit_id" in data})
        async with run.reading() as tx:
            approval_ids = {UUID(data["approval_id"]) for data in named if "approval_id" in data}
            sources |= await erasing.names_in_approvals(tx, run.tenant.id, approval_ids)
        changes = []
        for row, data in events:
            if row["body"]["type"] == "webhook.test":
                continue
            source = sources.get(UUID(data.get("audit_id") or data["approval_id"]))
            new = {name: None for name in _NAMES if selection.hides(data.get(name))}
            if (source and source["subject"] is None) or selection.owns(data["workspace"], data["subject"], {}):
                new["subject"] = None
            cleaned = data | new | _without_text(run, data)
            if cleaned != data:
                changes.append((row, {"body": row["body"] | {"data": cleaned}}))
        run.counts.deliveries += len(changes)
        if changes and not run.dry_run:
            async with run.writing() as tx:
                await erasing.change(tx, erasing.DELIVERIES, run.tenant.id, changes)


def _without_text(run: Run, data: dict[str, Any]) -> dict[str, Any]:
    holds = run.selection.holds
    lists: dict[str, Any] = {
        name: [ERASED if holds(path) else path for path in data[name]] for name in ("paths", "deleted") if name in data
    }
    return {**lists, **({"tool": None} if holds(data["tool"]) else {})}


def _owns(run: Run, row: Row) -> bool:
    return run.selection.owns(run.workspaces.get(row["workspace_id"]), row["subject"], {})


def _taken(run: Run, calls: dict[UUID, Row]) -> set[UUID]:
    return {each for each, row in calls.items() if row["time"] <= run.until and run.selection.takes_payload(row)}


async def _holds_text(run: Run, approval: Row) -> bool:
    """In its preview, or in the run of its script."""
    if not (spellings := run.selection.spellings):
        return False
    if await in_thread(spellings.are_in_content, await run.body(approval, "preview") or b""):
        return True
    async with run.reading() as tx:
        held = await erasing.held_hashes(tx, run.tenant.id, approval)
    return any([await in_thread(spellings.are_in_content, data or b"") async for _, data in run.contents(held)])


async def _open(run: Run, record: Row) -> tuple[Row, CallResult | None, bool]:
    """The record, the result to put in its place, and whether its own result matches.

    There is no such result for a record that has been erased before, or whose content the store has lost.
    """
    if not (body := await run.body(record, "result")):
        return record, None, False
    first, selection = await offload(len(body), json.loads, body), run.selection
    if first["error"] and first["error"]["code"] == RESULT_ERASED.code:
        return record, None, False
    name = ERASED if selection.holds(first["name"]) else first["name"]
    stub = CallResult(id=first["id"], name=name, status="error", error=RESULT_ERASED, audit_id=UUID(first["audit_id"]))
    if selection.spellings:
        return record, stub, await offload(len(body), selection.spellings.are_in_json, body)
    workspace = run.workspaces.get(record["workspace_id"])
    if any(selection.covers(workspace, effect.get("path", "")) for effect in first["effects"]):
        return record, stub, True
    return record, stub, await offload(len(body), selection.places.may_be_quoted_in, record, first)


async def _change_records(run: Run, source: erasing.Source, changes: list[tuple[Row, dict[str, Any]]]) -> None:
    run.counts.retry_records += len(changes)
    if changes and not run.dry_run:
        async with run.writing() as tx:
            await erasing.change(tx, source, run.tenant.id, changes)
