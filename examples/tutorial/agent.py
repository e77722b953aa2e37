"""The agent of docs/tutorial.md. Needs TOOLKEEP_TOKEN, and no model: `next_calls` stands in for one."""

import re
import sys

from toolkeep.client import Toolkeep

SCRIPT = """python - <<'EOF'
import pandas

units = pandas.Series({orders}, name="units")
units.to_csv("orders.csv", index_label="region")
print("Total:", units.sum())
EOF"""


def next_calls(results):
    """Does a model's job: it reads the results so far, and replies with calls. No calls means that it is done."""
    match results:
        case []:
            return [{"id": "read", "name": "read_file", "arguments": {"path": "orders.pdf"}}]
        case [page]:
            orders = {region: int(units) for region, units in re.findall(r"(\w+): (\d+) units", page["text"])}
            return [{"id": "sum", "name": "bash", "arguments": {"command": SCRIPT.format(orders=orders)}}]
        case [_, ran]:
            report = {"path": "published/june.md", "content": f"# June\n\n{ran['data']['output']}"}
            return [{"id": "publish", "name": "write_file", "arguments": report}]
    return []


keep, results = Toolkeep(), []
while calls := next_calls(results):
    turn = f"turn-{len(results) + 1}"
    [result] = keep.run("main", calls, session_id="june", turn_id=turn, render="text", wait_seconds=0)["results"]
    print(f"{turn} {result['name']}: {'replayed' if result['replayed'] else result['status']}")
    if result["status"] == "pending":
        print(f"A person must approve this. APPROVAL_ID is {result['approval_id']}")
        break
    if result["status"] == "error":
        sys.exit(result["text"])
    results.append(result)
