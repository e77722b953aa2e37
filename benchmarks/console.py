"""Times each page of the console. `benchmarks.audit_log` calls this once it has filled the log."""

import statistics
import time

from tests.support.console import Console
from tests.support.spaces import MAIN, Bearer, as_calls
from toolkeep.console.rendering import link

ROUNDS = 7
TEXT = "".join(f"Line {number} of a file that an agent edits.\n" for number in range(200))


def work_in(server, tenant):
    """The loaded rows changed no file, so this adds a session that did. Returns a call's row and an approval."""
    admin, workspace = Bearer(server, server.admin_token, tenant), f"/v1/admin/tenants/{tenant}/workspaces/main"
    admin.ok("PATCH", workspace, {"policy": {"approval": [{"paths": ["held.md"]}]}})
    turns = [[f"src/{turn}-{number}.md" for number in range(3)] for turn in range(20)]
    results = []
    for turn, paths in enumerate([*turns, ["held.md"]]):
        calls = as_calls(*[("write_file", {"path": path, "content": TEXT}) for path in paths])
        results += admin.ok("POST", f"{MAIN}/calls", {"session_id": "edits", "turn_id": str(turn), "calls": calls})[
            "results"
        ]
    return results[0]["audit_id"], results[-1]["approval_id"]


def milliseconds(console, address):
    times = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        response = console.http.get(address).raise_for_status()
        times.append(time.perf_counter() - started)
        assert "next" not in response.url.params, "It was signed out."
    return statistics.median(times) * 1000


def time_pages(server, tenant, limited_token, filters):
    """`filters` has, for each of the log's filters, the values to try. `limited_token` sees one rare workspace."""
    row, approval = work_in(server, tenant)
    operator, limited = Console(server, server.admin_token), Console(server, limited_token)
    main, edits = {"workspace": "main"}, {"workspace": "main", "session_id": "edits"}
    shared = {
        "Overview": [("", {"range": each}) for each in ("24h", "7d", "30d")],
        "Audit log": [("/audit", {name: value}) for name, values in filters.items() for value in values],
        "Live tail": [("/audit", {"live": 1}), ("/audit/tail", {"cursor": "now"})],
        "Sessions": [("/sessions", {}), ("/sessions", main)],
        "Sessions by a label": [("/sessions", {"label": each}) for each in filters["label"]],
        "A person": [("/person", {"subject": each}) for each in filters["subject"]],
    }
    operators = {
        "An audit row": [(f"/audit/{row}", {})],
        "Approvals": [("/approvals", {}), (f"/approvals/{approval}", {})],
        "Tenants": [("/tenants", {})],
    }
    tenants = {
        "The longest session": [
            ("/session", main | {"session_id": "endless", "order": each}) for each in ("asc", "desc")
        ],
        "A session of 60 writes": [("/session", edits)],
        "Changes": [("/changes", edits), ("/changes/excerpt", edits | {"turn_id": "1"})],
        "Undo's preview": [("/undo", edits), ("/undo", edits | {"turn_id": "1"})],
        "Files": [("/files", main), ("/files", main | {"prefix": "src"}), ("/file", main | {"path": "src/0-0.md"})],
        "Settings": [("/workspace", main), *((page, {}) for page in ("/tenant", "/workspaces", "/keys", "/providers"))],
    }
    print("\n| Console page | The slowest of | Large tenant, ms | All tenants, ms | A key for one workspace, ms |")
    print("| --- " * 5 + "|")
    for name, pages in (shared | operators | tenants).items():
        readers = [(operator, tenant), (operator, None), (limited, None)][
            : 1 + (name not in tenants) + (name in shared)
        ]
        cells = [
            f"{max(milliseconds(console, link(page, tenant=seen, **query)) for page, query in pages):.0f}"
            for console, seen in readers
        ]
        print(f"| {name} | {len(pages)} | {' | '.join([*cells, '', ''][:3])} |")
