"""Whichever index a search walks, it finds what a plain filter over the rows would."""

import random
from itertools import combinations

from tests.support.spaces import as_calls

TESTS = {
    ("path", "a"): lambda row: row["arguments"]["path"] == "a",
    ("label", "user:1"): lambda row: row["labels"]["user"] == "1",
    ("workspace", "w1"): lambda row: row["workspace"] == "w1",
    ("session_id", "rare"): lambda row: row["session_id"] == "rare",
    ("status", "error"): lambda row: row["status"] == "error",
}


def test_any_combination_for_any_reader(any_space):
    ws, rng = any_space(), random.Random(1)
    names = [f"w{number}" for number in range(10)]
    for name in names:
        ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": name})
    for turn in range(40):
        tools = [rng.choice(["write_file", "read_file"]) for _ in range(2)]
        calls = as_calls(*((tool, {"path": rng.choice("abc"), "content": ""}) for tool in tools))
        body = {"session_id": "s" if turn % 9 else "rare", "turn_id": str(turn), "calls": calls}
        body["labels"] = {"user": rng.choice("12"), "tenant": ws.tenant}
        ws.agent.ok("POST", f"/v1/workspaces/{rng.choice(names[:3] + names[-1:])}/calls", body)
    rows = ws.audit(type="call")
    readers = [(ws.admin, names), (ws.operator, names)]
    readers += [(ws.new_key(scopes=["audit"], workspaces=some), some) for some in (names[:1], names[:2], names[:9])]
    for reader, reach in readers:
        for chosen in (*combinations(TESTS, 1), *combinations(TESTS, 2), tuple(TESTS)):
            expected = [row for row in rows if row["workspace"] in reach and all(TESTS[each](row) for each in chosen)]
            filters = dict(chosen)
            filters["label"] = [f"tenant:{ws.tenant}", *([filters["label"]] if "label" in filters else [])]
            assert reader.items("/v1/audit", limit=15, order="asc", **filters) == expected, (reach, chosen)
            if len(chosen) == 1:
                assert reader.ok("GET", "/v1/audit/feed", **filters)["items"] == expected, (reach, chosen)
