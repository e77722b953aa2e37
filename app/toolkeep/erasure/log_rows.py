"""Erases payloads, errors, labels and subjects from sealed audit rows, and signs each change."""

import json
from typing import Any

from toolkeep.audit.erased import with_new_proof
from toolkeep.audit.events import label_term, path_term
from toolkeep.audit.records import FIELDS, record_of
from toolkeep.core.json_values import dump_json
from toolkeep.core.limits import Limits
from toolkeep.core.offload import in_thread
from toolkeep.erasure.run import Run
from toolkeep.erasure.selection import ERASED, Selection
from toolkeep.store import erasing
from toolkeep.store.database import Row
from toolkeep.toolkit.attempted_paths import attempted_paths

_LIMITS = Limits()


async def erase_log(run: Run) -> None:
    end = await run.end_of_log()
    await run.stores.chain.seal_all(run.tenant)  # The chain must have each row's digest before the row changes.
    async for page in run.pages(erasing.LOG):
        rows = [row for row in page if row["seq"] <= end and row["time"] <= run.until]
        changes = await in_thread(_changes, run, rows)
        run.counts.audit_rows += len(changes)
        if changes and not run.dry_run:
            unnamed = [row for row, new in changes if new["subject"] != row["subject"]]
            shares = {(row["session_id"], row["workspace_id"], row["subject"]) for row in unnamed}
            async with run.writing() as tx:
                await erasing.rewrite_log(tx, run.tenant.id, changes)
                await erasing.unname_sessions(tx, run.tenant.id, shares)
        if page[-1]["seq"] >= end:
            return


def _changes(run: Run, rows: list[Row]) -> list[tuple[Row, dict[str, Any]]]:
    changes = []
    for row in rows:
        old = {name: row[name] for name in (*FIELDS, "terms")}
        new = old | _names_left(run.selection, row)
        if run.selection.takes_payload(row):
            new |= _without_payload(run.selection, new)
        if new == old:
            continue
        # The chain keeps the old row's digest. Without this random part, no guess at the rest can be tested against it.
        new["request_id"] = ""
        if not run.dry_run:
            new["erased"] = with_new_proof(row["erased"], run.stores.keys, run.id, record_of(old), record_of(new))
        changes.append((row, new))
    return changes


def _names_left(selection: Selection, row: Row) -> dict[str, Any]:
    labels = json.loads(row["labels"])
    subject, kept = (None, {}) if selection.owns_row(row) else selection.names_left(None, row["subject"], labels)
    gone = {label_term(f"{name}:{value}") for name, value in labels.items() if name not in kept}
    return {
        "subject": subject,
        "labels": row["labels"] if kept == labels else dump_json(kept).decode(),
        "terms": [term for term in row["terms"] if term not in gone and term not in selection.label_terms],
    }


def _without_payload(selection: Selection, row: dict[str, Any]) -> dict[str, Any]:
    """Hashes of the payloads go too, since a guess could be tested against them. Sizes and paths stay."""
    new: dict[str, Any] = {"call_hash": None, "tool": ERASED if selection.holds(row["tool"]) else row["tool"]}
    for name in ("arguments", "result"):
        is_cut = row[f"{name}_truncated"] or row[name] is not None
        new |= {name: None, f"{name}_sha256": "", f"{name}_truncated": is_cut}
    if row["error"]:
        new["error"] = dump_json(json.loads(row["error"]) | {"message": ERASED}).decode()
    effects, gone = json.loads(row["effects"]), set()
    for effect in effects:
        for name in ("command", "path", "from_path"):
            if name in effect and (name == "command" or selection.holds(effect[name])):
                gone.add(path_term(effect[name]))
                effect[name] = ERASED
    if row["arguments"] is not None:
        named = attempted_paths(json.loads(row["arguments"]), _LIMITS, in_scripts=False)
        gone.update(map(path_term, filter(selection.holds, named)))
        if row["status"] != "ok":  # It is also found by the words of its script, which are content.
            labels = map(":".join, json.loads(row["labels"]).items())
            gone.update(set(row["terms"]).difference(map(path_term, named), map(label_term, labels)))
    return new | {"effects": dump_json(effects).decode(), "terms": [term for term in row["terms"] if term not in gone]}
