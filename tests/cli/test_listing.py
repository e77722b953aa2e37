import json
from datetime import UTC, datetime

from tests.support.spaces import MAIN, Space


def column(table, name):
    head, *rows = table.splitlines()
    return [row[head.index(name) :].split()[0] for row in rows]


def test_ls_lists_a_folder_now_or_in_the_past(run, server):
    ws = Space(server, files={"a.txt": "one", "docs/b\u202e.md": "two!", "docs2/c": ""})
    before = datetime.now(UTC).isoformat()
    ws.data("delete_file", path="a.txt")
    ls = ("ls", "main", "-t", ws.tenant)
    assert column(run(*ls), "PATH") == [r"docs/b\u202e.md", "docs2/c"]
    assert column(run(*ls, "--at", before), "BYTES") == ["3", "4", "0"]
    assert column(run(*ls, "docs"), "BYTES") == column(run(*ls, "--prefix", "docs/"), "BYTES") == ["4"]
    assert [each["path"] for each in run(*ls, "--at", before, "-n", 1, "--json")] == ["a.txt"]
    assert "No files" in run(*ls, "none")


def test_lists_say_who_acted_even_to_a_key_that_cannot_list_keys(run, server, monkeypatch):
    policy = {"extra_tools": ["append_file"], "approval": [{"tools": ["delete_file"]}]}
    ws = Space(server, key={"name": "bot", "scopes": ["call", "files"]}, **policy)
    unnamed, ada = ws.new_key(), ws.person("ada")
    for number, each in enumerate((ws, ada, ws.via(agent=unnamed))):
        each.data("append_file", path="f", content=str(number))
    held = ws.call("delete_file", {"path": "f"})
    reviewer = ws.new_key(name="desk", scopes=["audit", "review", "files"])
    monkeypatch.setenv("TOOLKEEP_TOKEN", reviewer.token)
    assert column(run("audit", "--tool", "append_file"), "WHO") == ["bot", "ada", unnamed.id]
    assert column(run("versions", "main", "f"), "WHO") == [unnamed.id, "ada", "bot"]
    assert column(run("approvals", "list"), "WHO") == ["bot"]
    assert run("approvals", "deny", held["approval_id"], "--json")["decided_by_key_name"] == "desk"
    assert column(run("approvals", "list", "--status", "denied"), "DECIDED BY") == ["desk"]
    # A person learns nothing of who else changed a file, and the signed record has no name.
    assert [each["key_name"] for each in ada.agent.items(f"{MAIN}/versions/f")] == [None, "bot", None]
    fields = {name for line in ws.admin.send("GET", "/v1/audit/export").iter_lines() for name in json.loads(line)}
    assert "key_id" in fields and "key_name" not in fields
