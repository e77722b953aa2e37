"""A random series of calls, beside a plain dictionary that says what each must do."""

import random

import pytest

from tests.support.postgres import sql, tenant_id

PATHS = ["a", "b", "A", "a/x", "a/y", "d/e/f", "d/e", "d.txt"]
WORDS = ["x", "y", "xy", "\n", "\u00e9"]
MOST_BYTES = 25


class Refused(Exception):
    pass


def existing(files, path):
    if path not in files:
        raise Refused("file_not_found")
    return files[path]


def edited(text, old_string, new_string, replace_all):
    if old_string == new_string:
        raise Refused("invalid_arguments")
    count = sum(text.startswith(old_string, at) for at in range(len(text)))
    if count != 1 and not (count and replace_all):
        raise Refused("ambiguous_match" if count else "no_match")
    return text.replace(old_string, new_string)


def lines_of(text):
    return text.removesuffix("\n").split("\n") if text else []


def apply(files, name, args):
    """Changes `files`, and returns the fields that the result must have."""
    match name:
        case "write_file":
            files[args["path"]] = args["content"]
        case "delete_file":
            existing(files, args["path"])
            del files[args["path"]]
        case "move_file":
            if args["source"] == args["destination"]:
                raise Refused("invalid_arguments")
            existing(files, args["source"])
            if args["destination"] in files and not args["overwrite"]:
                raise Refused("file_exists")
            files[args["destination"]] = files.pop(args["source"])
        case "multi_edit":
            for edit in args["edits"]:
                files[args["path"]] = edited(existing(files, args["path"]), **edit)
        case "read_file":
            rows = enumerate(lines_of(existing(files, args["path"])), 1)
            return {"content": "\n".join(f"{number}\t{line}" for number, line in rows)}
        case "glob":
            return {"paths": sorted(files)}
        case "grep":
            rows = ((path, *row) for path in sorted(files) for row in enumerate(lines_of(files[path]), 1))
            return {"matches": [f"{path}:{number}:{line}" for path, number, line in rows if args["pattern"] in line]}
    if any(other.startswith(f"{path}/") for path in files for other in files):
        raise Refused("path_conflict")
    if sum(len(text.encode()) for text in files.values()) > MOST_BYTES:
        raise Refused("quota_exceeded")
    return {}


def random_call(chance):
    def text(most):
        return "".join(chance.choices(WORDS, k=chance.randint(0, most)))

    def edit():
        return {"old_string": chance.choice(WORDS), "new_string": text(2), "replace_all": chance.random() < 0.5}

    path = chance.choice(PATHS)
    return chance.choice(
        [
            *[("write_file", {"path": path, "content": text(10)})] * 3,
            *[("multi_edit", {"path": path, "edits": [edit() for _ in range(chance.randint(1, 2))]})] * 3,
            ("delete_file", {"path": path}),
            *[("move_file", {"source": path, "destination": chance.choice(PATHS), "overwrite": chance.random() < 0.5})]
            * 2,
            ("read_file", {"path": path}),
            ("glob", {"pattern": "**"}),
            ("grep", {"pattern": "xy"}),
        ]
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_series_of_calls_matches_the_model(space, replica, database, seed):
    chance = random.Random(seed)
    ws = space(quota={"max_bytes": MOST_BYTES})
    files, outcomes = {}, set()
    for _ in range(60):
        calls = [random_call(chance) for _ in range(chance.randint(1, 8))]
        dry_run = chance.random() < 0.25
        via = chance.choice([ws, ws.via(replica)])
        state = files
        results = via.batch([{"name": name, "arguments": args} for name, args in calls], dry_run=dry_run)
        for (name, args), result in zip(calls, results, strict=True):
            changed = dict(state)
            try:
                expected = apply(changed, name, args)
            except Refused as refusal:
                assert (result["error"] or {}).get("code") == str(refusal), (name, args, state)
                outcomes.add(str(refusal))
            else:
                assert result["status"] == "ok", (name, args, state, result)
                assert expected.items() <= result["data"].items()
                state = changed
        files = files if dry_run else state
    assert {"path_conflict", "quota_exceeded", "no_match", "ambiguous_match", "file_not_found"} <= outcomes

    stored = {path: text.encode() for path, text in files.items()}
    assert ws.files() == stored
    assert (ws.usage()["files"], ws.usage()["bytes"]) == (len(stored), sum(map(len, stored.values())))
    causes = "SELECT DISTINCT audit_id::text, session_id, turn_id, call_id FROM file_versions WHERE tenant_id = $1"
    committed = [row for row in ws.audit(type="call") if row["committed"]]
    assert {tuple(row) for row in sql(database, causes, tenant_id(database, ws))} == {
        (row["id"], row["session_id"], row["turn_id"], row["call_id"]) for row in committed
    }
