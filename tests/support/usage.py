"""Usage as the service gives it, and as a count of audit rows does."""

from collections import defaultdict

GROUPS = {
    "day": lambda row: row["time"][:10],
    "workspace": lambda row: row["workspace"],
    "tool": lambda row: row["tool"],
    "key": lambda row: row["key_id"],
    "subject": lambda row: row["subject"],
    "label:team": lambda row: row["labels"].get("team"),
}


def usage(reader, group_by="tool", limit=1000, **params):
    """Calls, errors, microseconds and bytes, by group."""
    items = reader.items("/v1/usage", limit, group_by=group_by, **params)
    groups = [item["group"] for item in items]
    assert groups == sorted(set(groups), key=lambda group: (group is not None, group))
    return {
        item["group"]: [item["calls"], item["errors"], round(item["duration_ms"] * 1000), item["bytes_written"]]
        for item in items
    }


def counted(rows, group_by="tool"):
    sums = defaultdict(lambda: [0] * 4)
    for row in rows:
        if row["type"] == "call" and row["status"] != "pending" and not row["replayed"]:
            changes = [each for each in row["effects"] if row["committed"] and each.get("op") != "rename"]
            written = sum(each.get("bytes_after", 0) for each in changes)
            amounts = 1, row["status"] == "error", round(row["duration_ms"] * 1000), written
            group = GROUPS[group_by](row)
            sums[group] = [*map(sum, zip(sums[group], amounts, strict=True))]
    return sums
