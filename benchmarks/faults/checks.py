"""Compares what the clients were told with the files, their history, the log, the events and usage."""

import subprocess
import sys
import time
from collections import Counter

from benchmarks.faults.load import SHARED
from tests.support.postgres import sql, tenant_id
from tests.support.servers import clean_environment
from tests.support.source_tree import untar
from tests.support.spaces import MAIN
from tests.support.usage import GROUPS, counted, usage


def discrepancies(space, clients, database):
    """A change is there once if it was acknowledged, and otherwise once or not at all, as its audit row says."""
    rows = [row for row in space.audit() if row["workspace"] and row["type"] != "admin"]
    committed = [row for row in rows if row["committed"]]
    commits = Counter(row["turn_id"] for row in committed if row["turn_id"])
    changes = [change for client in clients for change in client.changes]
    for change in changes:
        if commits[change.name] not in ((1,) if change.acknowledged else (0, 1)):
            yield f"{change.name} has {commits[change.name]} committed audit rows"
    for turn in commits.keys() - {change.name for change in changes}:
        yield f"the log has a change that nobody sent, {turn}"
    yield from _in_files(space, [change for change in changes if change.acknowledged or commits[change.name]])

    for audit_id in set().union(*(client.audit_ids for client in clients)) - {row["id"] for row in rows}:
        yield f"a result was given without its audit row, {audit_id}"
    stored = sql(database, "SELECT audit_id, path FROM file_versions WHERE tenant_id = $1", tenant_id(database, space))
    versions = Counter((str(audit_id), path) for audit_id, path in stored)
    effects = Counter(
        (row["id"], path)
        for row in committed
        for effect in row["effects"]
        for path in (effect["path"], effect.get("from_path"))
        if path and effect["op"] != "read"
    )
    yield from (f"a version of {path} has no audit row" for _, path in versions - effects)
    yield from (f"an audited change of {path} has no version" for _, path in effects - versions)


def _in_files(space, made):
    files = {path: data.decode() for path, data in untar(space.admin.send("GET", f"{MAIN}/archive").content).items()}
    for path, at_first in SHARED.items():
        found = Counter(files.pop(path).splitlines())
        lines = Counter([*at_first.splitlines(), *(change.name for change in made if change.line_in == path)])
        yield from (f"{path} has lost {line}" for line in lines - found)
        yield from (f"{path} has {line} once too often" for line in found - lines)
    expected = {path: text for change in made for path, text in change.files.items()}
    for path in expected.keys() | files.keys():
        if files.get(path) != expected.get(path):
            yield f"{path} is not as the committed changes left it"


def event_discrepancies(space, receiver, patience_seconds):
    """Each committed change has an event with its paths, and nothing else has one. A repeat is the same event."""
    changed = {
        row["id"]: sorted(filter(None, {each.get(name) for each in row["effects"] for name in ("path", "from_path")}))
        for row in space.audit()
        if row["committed"] and row["turn_id"]
    }
    deadline = time.monotonic() + patience_seconds  # A killed replica's attempts wait for their claims to lapse.
    while changed.keys() - {event["id"] for event in receiver.events} and time.monotonic() < deadline:
        time.sleep(0.1)
    first = {}
    for event in list(receiver.events):
        if first.setdefault(event["id"], event) != event:
            yield f"the event {event['id']} was not the same when it came again"
        elif event["data"].get("paths") != changed.get(event["id"], ()):
            yield f"the event {event['id']} is of no change that committed"
    yield from (f"the event of {audit_id} was lost" for audit_id in changed.keys() - first.keys())


def usage_discrepancies(space, database):
    rows, ours = space.audit(), tenant_id(database, space)
    if not sql(database, "SELECT FROM audit_usage_days WHERE tenant_id = $1 LIMIT 1", ours):
        yield "the job has counted no usage"
    for group_by in GROUPS:
        if usage(space.admin, group_by) != counted(rows, group_by):
            yield f"usage by {group_by} differs from the log"


def failed_commands(server, spaces):
    environment = clean_environment() | {"TOOLKEEP_URL": server.url, "TOOLKEEP_TOKEN": server.admin_token}
    for command in (["check"], *(["audit", "verify", "--tenant", space.tenant] for space in spaces)):
        ran = subprocess.run(
            [sys.executable, "-m", "toolkeep", *command], env=environment, capture_output=True, text=True
        )
        if ran.returncode:
            yield f"toolkeep {' '.join(command)}: {ran.stdout}{ran.stderr}"
