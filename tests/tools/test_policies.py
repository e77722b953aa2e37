import pytest

from tests.support.spaces import MAIN, error_message, file_url

DEFAULT = [
    "read_file",
    "list_files",
    "write_file",
    "delete_file",
    "grep",
    "glob",
    "edit_file",
    "multi_edit",
    "move_file",
    "search",
]
EDIT = {"old_string": "hit", "new_string": "x"}


@pytest.mark.parametrize(
    ("policy", "offered"),
    [
        ({}, DEFAULT),
        ({"read_only": True}, ["read_file", "list_files", "grep", "glob", "search"]),
        ({"disable_extended": True}, ["read_file", "list_files", "write_file", "delete_file", "search"]),
        ({"extra_tools": ["todo_write"]}, [*DEFAULT, "todo_write"]),
        ({"allowed_tools": ["search", "grep", "glob", "todo_write"], "excluded_tools": ["glob"]}, ["grep", "search"]),
        ({"allowed_tools": []}, []),
    ],
)
def test_a_tool_that_is_not_offered_cannot_be_called(any_space, policy, offered):
    ws = any_space(**policy)
    assert ws.tool_names() == offered
    for name in {*DEFAULT, "todo_write"}.difference(offered):
        assert name in ws.error("tool_not_allowed", name)


def test_definitions_are_stable_and_descriptions_can_be_overridden_live(any_space, replica):
    ws = any_space()
    first = ws.agent.send("GET", f"{MAIN}/tools", format="native", strict="false")
    assert first.content == ws.via(replica).agent.send("GET", f"{MAIN}/tools").content
    ws.set_policy(descriptions={"read_file": "Open a contract."})
    changed = ws.agent.ok("GET", f"{MAIN}/tools")["tools"]
    assert changed == [first.json()["tools"][0] | {"description": "Open a contract."}, *first.json()["tools"][1:]]
    assert [(tool["read_only"], tool["access"]) for tool in changed[1:3]] == [(True, "read"), (False, "write")]


@pytest.mark.parametrize(
    ("policy", "removed", "absent"),
    [
        ({"hide_hidden_paths": True}, "docs/_private/open.md", "docs/_private/none.md"),
        ({"hide_hidden_paths": True}, ".open.md", ".none.md"),
        ({"allowed_extensions": ["MD"]}, "open.mdx", "none.mdx"),
        ({"deny_paths": ["private"]}, "docs/private/open.md", "docs/private/none.md"),
    ],
)
@pytest.mark.parametrize("on_key", [False, True])
def test_a_removed_path_is_absent_through_every_door(space, policy, removed, absent, on_key):
    files = {"open.md": b"hit", removed: b"hit"}
    key = {"scopes": ["call", "files"], "policy": policy if on_key else None}
    ws = space(files, key=key, **{} if on_key else policy)
    assert [file["path"] for file in ws.data("list_files")["files"]] == ["open.md"]
    assert [file["path"] for file in ws.agent.items(f"{MAIN}/files")] == ["open.md"]
    assert ws.data("glob", pattern="**")["paths"] == ws.data("search", query="hit")["paths"] == ["open.md"]
    assert ws.data("grep", pattern="hit", output_mode="count")["counts"] == [{"path": "open.md", "count": 1}]
    assert ws.error("file_not_found", "read_file", path="docs/open.md").endswith("Similar paths: open.md")

    def refusals(path):
        calls = [
            ("read_file", {"path": f"./{path}"}),
            ("write_file", {"path": path, "content": ""}),
            ("edit_file", {"path": path, **EDIT}),
            ("multi_edit", {"path": path, "edits": [EDIT]}),
            ("delete_file", {"path": path}),
            ("move_file", {"source": path, "destination": "new.md"}),
            ("move_file", {"source": "open.md", "destination": path}),
            ("grep", {"pattern": "hit", "path": path}),
        ]
        messages = [ws.error("path_not_allowed", name, **arguments) for name, arguments in calls]
        messages += [
            ws.agent.refused(403, "path_not_allowed", verb, file_url(path)) for verb in ("GET", "PUT", "DELETE")
        ]
        return [message.replace(path, "PATH") for message in messages]

    assert refusals(removed) == refusals(absent)
    assert ws.files() == files


def test_a_removed_file_is_not_hinted_at_counted_or_named_in_a_conflict(space):
    ws = space({"d/.big.md": "x" * 99, "a": "x"}, hide_hidden_paths=True, max_file_bytes=10)
    assert ws.data("glob", pattern="*.md") == {"paths": [], "truncated": False}
    assert ws.data("grep", pattern="x") == {"matches": ["a:1:x"], "truncated": False}
    assert "folder" not in ws.error("file_not_found", "read_file", path="d")
    assert "big" not in ws.error("path_conflict", "write_file", path="d", content="")
    ws.error("path_not_allowed", "list_files", prefix=".git")


def test_read_only_paths_can_be_read_but_not_changed(space):
    files = {"lib/vendor/a": b"hit", "mine": b"hit"}
    ws = space(files, read_only_paths=["vendor"])
    assert ws.data("read_file", path="lib/vendor/a")["content"] == "1\thit"
    ws.error("path_not_allowed", "edit_file", path="lib/vendor/a", **EDIT)
    ws.error("path_not_allowed", "delete_file", path="lib/vendor/a")
    ws.error("path_not_allowed", "write_file", path="vendor/new", content="")
    ws.error("path_not_allowed", "move_file", source="lib/vendor/a", destination="b")
    ws.error("path_not_allowed", "move_file", source="mine", destination="lib/vendor/a", overwrite=True)
    assert ws.files() == files


def test_a_key_narrows_and_never_widens(space):
    narrower = {
        "read_only": False,
        "allowed_extensions": ["md", "py"],
        "deny_paths": ["b*"],
        "extra_tools": ["todo_write"],
    }
    files = dict.fromkeys(["a.md", "b.md", "c.py", "d.txt"], "")
    ws = space(files, key={"policy": narrower}, read_only=True, allowed_extensions=["md", "txt"])
    assert ws.data("glob", pattern="*")["paths"] == ["a.md"]
    ws.error("tool_not_allowed", "write_file", path="a.md", content="")
    ws.error("tool_not_allowed", "todo_write", todos=[])


def test_max_file_bytes_counts_bytes_and_caps_writes_edits_and_moves(space):
    files = {"small": b"hit", "large": b"hit" * 4}
    ws = space(files, max_file_bytes=8)
    assert "max_file_bytes is 8" in ws.error("file_too_large", "write_file", path="n", content="\u20ac" * 3)
    ws.error("file_too_large", "edit_file", path="small", old_string="i", new_string="1234567")
    ws.error("file_too_large", "move_file", source="large", destination="n")
    assert ws.files() == files
    assert ws.data("read_file", path="large")["size"] == 12
    assert ws.data("edit_file", path="small", old_string="i", new_string="123456")["size"] == 8


def test_a_session_must_know_the_current_version_before_it_changes_a_file(space, replica):
    ws = space({"f": "hit hit", "g": "", "image": b"\0"}, require_read_before_write=True)
    changes = [
        ("write_file", {"path": "f", "content": ""}),
        ("edit_file", {"path": "f", **EDIT}),
        ("delete_file", {"path": "f"}),
        ("move_file", {"source": "f", "destination": "n"}),
        ("move_file", {"source": "g", "destination": "f", "overwrite": True}),
    ]
    ws.data("read_file", path="g")
    ws.data("grep", pattern="hit")
    ws.call("read_file", {"path": "f"}, session="another")
    ws.call("read_file", {"path": "f"}, dry_run=True)
    for name, arguments in changes:
        assert '"f"' in ws.error("file_changed", name, **arguments)
    ws.via(replica).data("read_file", path="f")
    ws.data("edit_file", path="f", old_string="hit hit", new_string="hit")
    ws.data("move_file", source="f", destination="moved")
    ws.data("edit_file", path="moved", **EDIT)
    ws.data("write_file", path="new", content="needs no reading")
    ws.put("moved", "changed by someone else")
    ws.error("file_changed", "delete_file", path="moved")
    ws.error("not_text", "read_file", path="image")
    ws.data("delete_file", path="image")
    ws.put("damaged.png", b"\x89PNG\r\n\x1a\n\0")
    ws.error("invalid_image", "read_file", path="damaged.png")
    ws.data("delete_file", path="damaged.png")


def test_redaction_hides_a_secret_from_every_kind_of_result(space):
    secret = "ghp_" + "Ab3" * 12
    pem = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkq\n-----END PRIVATE KEY-----\n"
    ws = space({"f": f"key {secret}\n{pem}"}, redact_secrets=True)
    results = [
        ws.call("read_file", {"path": "f"}),
        ws.call("read_file", {"path": "f", "column": 12}),
        ws.call("read_file", {"path": "f", "offset": 3, "limit": 1}),
        ws.call("grep", {"pattern": "."}),
        ws.call("edit_file", {"path": "f", "old_string": "key", "new_string": "KEY"}, dry_run=True),
    ]
    assert [result["status"] for result in results] == ["ok"] * 5
    assert "[REDACTED]" in results[0]["data"]["content"]
    assert "Ab3" not in str(results)
    assert "MIIE" not in str(results)
    assert ws.data("grep", pattern="Ab3")["matches"] == ws.data("search", query="Ab3")["paths"] == []
    near = ws.call("edit_file", {"path": "f", "old_string": f"key {secret[:-9]}?", "new_string": ""})
    assert secret not in error_message(near, "no_match")
    assert secret.encode() in ws.get("f")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_redaction_holds_in_near_misses_and_diffs(any_space, encoding):
    text = "host: db\npassword: 9f8a7b6c5d4e3f\n-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkq\n"
    ws = any_space({"f": text.encode(encoding)}, redact_secrets=True, extra_tools=["apply_patch"])
    seen = [row.split("\t", 1)[1] for row in ws.data("read_file", path="f")["content"].split("\n")]
    assert "credential" in ws.error("no_match", "edit_file", path="f", old_string="\n".join(seen[:2]), new_string="")
    ws.error("no_match", "edit_file", path="f", old_string=f"{seen[2]}\nMIIEvQIBADAN!", new_string="")
    ws.error(
        "patch_mismatch", "apply_patch", input=f"*** Begin Patch\n*** Update File: f\n {seen[2]}\n-?\n*** End Patch"
    )
    shown = str([row["error"] for row in ws.audit()]) + ws.call("delete_file", {"path": "f"}, dry_run=True)["diff"]
    assert "-host: db" in shown
    assert not any(secret in shown for secret in ("9f8a", "Bgkq"))
