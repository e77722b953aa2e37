"""Two people in one workspace, under one key."""

import io
import json
import re
import zipfile

import pytest

from tests.support.console import Console
from tests.support.definitions import archive_of, offered, skill
from tests.support.mounts import Source, mounting
from tests.support.spaces import MAIN, Space, as_calls, file_url

ALL = ["call", "files", "audit", "review"]
OWN_FOLDERS = ["users/${subject}/**", "shared/", "README.md"]
ANNS = {"users/ann/plan.md": "needle one\n", "shared/rules.md": "needle two\n", "README.md": "hello\n"}
OTHERS = {
    "users/bob/plan.md": "needle of bob\n",
    "users/bob/deep/notes.txt": "needle\n",
    "users/Ann/plan.md": "needle\n",
    "users/ann2/plan.md": "needle\n",
    "users/index.md": "needle\n",
    "plan.md": "needle\n",
}
PROBES = [
    *(("list_files", {"path": path}) for path in ("", "users", "users/bob", "users/nobody", "users/ann/no")),
    *(("read_file", {"path": path}) for path in ("users/bob/plan.md", "users/ann/plans.md", "users", "plan.md")),
    ("read_file", {"path": "users/ann/notes.txt"}),
    ("glob", {"pattern": "**/*"}),
    ("glob", {"pattern": "users/b*/**"}),
    ("glob", {"pattern": "*.txt"}),
    ("grep", {"pattern": "needle"}),
    ("grep", {"pattern": "of bob"}),
    ("grep", {"pattern": "needle", "path": "users/bob"}),
    ("write_file", {"path": "users/bob/plan.md", "content": "x"}),
    ("write_file", {"path": "users/bob", "content": "x"}),
    ("edit_file", {"path": "users/bob/plan.md", "old_string": "needle", "new_string": "x"}),
    ("move_file", {"source": "users/bob/plan.md", "destination": "users/ann/his.md"}),
    ("move_file", {"source": "users/ann/plan.md", "destination": "users/bob/plan.md"}),
    ("delete_file", {"path": "users/bob/plan.md"}),
    ("program", {"code": "await glob(pattern='**'), await read_text('users/bob/plan.md')"}),
    ("program", {"code": "await list_files(path='users')"}),
    ("bash", {"command": "find . | sort; grep -r needle . | sort; cat users/bob/plan.md"}),
    ("bash", {"command": "mkdir -p users/bob; echo x > users/bob/plan.md"}),
]
HELD = {"approval": [{"tools": ["delete_file"]}]}


def everything_seen_by(person):
    seen = []
    for name, arguments in PROBES:
        result = person.call(name, arguments)
        data = re.sub(r'"updated_at": ".*?"', "", json.dumps(result["data"]))
        seen.append((name, arguments, data, result["error"]))
    for url in (file_url("users/bob/plan.md"), file_url("users/ann/notes.txt"), f"{MAIN}/versions/plan.md"):
        problem = person.agent.send("GET", url).json()
        seen.append((problem["code"], problem["detail"]))
    seen.append([item["path"] for item in person.agent.items(f"{MAIN}/files", limit=1)])
    seen.append(
        zipfile.ZipFile(io.BytesIO(person.agent.send("GET", f"{MAIN}/archive", format="zip").content)).namelist()
    )
    return seen


@pytest.mark.usefixtures("sandbox_programs")
def test_a_person_sees_the_same_whether_or_not_others_have_files(server):
    policy = {"allow_paths": OWN_FOLDERS, "extra_tools": ["bash", "program"]}
    alone, crowded = (Space(server, files=files, key={"scopes": ALL}, **policy) for files in (ANNS, ANNS | OTHERS))
    assert "needle of bob" in crowded.person("bob").data("bash", command="cat users/*/plan.md")["output"]

    seen = everything_seen_by(crowded.person("ann"))

    assert seen == everything_seen_by(alone.person("ann"))
    assert seen[-1] == seen[-2] == sorted(ANNS)
    assert "needle one" in json.dumps(seen)
    assert crowded.files() == {path: text.encode() for path, text in (ANNS | OTHERS).items()}


def test_a_path_must_pass_the_lists_of_the_workspace_the_key_and_the_token(server):
    files = dict.fromkeys(["a/x.md", "a/x.txt", "a/y.md", "bob/x.md", "c/x.md"], "")
    key = {"scopes": ALL, "policy": {"allow_paths": ["**/*.md"]}}
    ws = Space(server, files=files, key=key, allow_paths=["a/", "bob/"])
    ann = ws.person("ann", policy={"allow_paths": ["a/x.*", "c/"]})
    assert [item["path"] for item in ann.agent.items(f"{MAIN}/files")] == ["a/x.md"]
    assert "bob" not in ann.error("path_not_allowed", "read_file", path="c/x.md")


def test_a_key_with_no_subject_is_allowed_nothing_by_a_rule_that_needs_one(server):
    ws = Space(server, files=ANNS, key={"scopes": ALL}, allow_paths=OWN_FOLDERS)
    assert [item["path"] for item in ws.agent.items(f"{MAIN}/files")] == ["README.md", "shared/rules.md"]


@pytest.mark.parametrize("subject", ["https://id.example/u", "DOMAIN\\ann", "a\nb", "Zoe\u0308"])
def test_a_subject_that_cannot_name_a_folder_is_told_so(any_space, subject):
    person = any_space(allow_paths=OWN_FOLDERS).person(subject)
    refusal = person.error("path_not_allowed", "read_file", path="a")
    assert ("can be a folder's name" in refusal, '"users' in refusal) == (True, False)


def test_a_subject_is_refused_where_it_would_not_be_filled_in(any_space):
    ws, own = any_space(), "users/${subject}"
    for patch in ({"policy": {"skill_paths": [own]}}, {"policy": {"tool_paths": [own]}}, mounting({own: "book"})):
        assert "not filled in" in ws.operator.refused(
            422, "invalid_request", "PATCH", f"{ws.home}/workspaces/main", patch
        )


@pytest.mark.parametrize("is_mounted", [False, True])
def test_other_peoples_skills_do_not_crowd_out_ones_own(any_space, is_mounted):
    files = {f"users/u{n}/s/SKILL.md": "" for n in range(2001)} | {"users/zed/s/SKILL.md": skill("mine")}
    files |= {"users/zoo/SKILL.md": skill("named"), "users/zed/1/2/3/4/5/SKILL.md": skill("deep")}
    rules = ["users/${subject}/", "users/zoo/SKILL.md"]
    if is_mounted:
        Source(ws := any_space(skill_paths=["in/users"]), files=files, at="in", allow_paths=rules)
    else:
        (ws := any_space(skill_paths=["users"], allow_paths=rules)).admin.ok(
            "POST", f"{MAIN}/archive", archive_of(files)
        )
    assert re.findall(r"^- (\S+):", offered(ws.person("zed"))["load_skill"]["description"], re.M) == ["mine", "named"]


@pytest.mark.usefixtures("sandbox_programs")
def test_the_shell_catches_up_after_many_changes_of_others(any_space):
    ws = any_space({"users/ann/old": ""}, allow_paths=OWN_FOLDERS, extra_tools=["bash"])
    ann = ws.person("ann")
    ann.data("bash", command="true")
    for _ in range(2):
        ws.person("bob").batch(
            as_calls(*(("write_file", {"path": "users/bob/a", "content": str(n)}) for n in range(101)))
        )
    ann.data("move_file", source="users/ann/old", destination="users/ann/new")
    assert ann.data("bash", command="find . -type f")["output"] == "./users/ann/new\n"


def test_a_retry_record_belongs_to_the_key_and_the_subject(any_space):
    ws = any_space(files={"log": "END"})
    grow = as_calls(("edit_file", {"path": "log", "old_string": "END", "new_string": "+END"}))
    senders = [ws.person("ann"), ws.person("ann", ttl_seconds=60), ws.person("bob"), ws]
    assert [each.batch(grow, turn="t")[0]["replayed"] for each in senders] == [False, True, False, False]
    assert ws.get("log") == b"+++END"


def test_one_session_id_shares_no_budget_and_no_reading(any_space):
    ws = any_space(files={"a": "x"}, max_calls_per_session=2, require_read_before_write=True)
    ann, bob = ws.person("ann"), ws.person("bob")
    ann.data("read_file", path="a")
    ann.data("read_file", path="a")
    ann.error("budget_exhausted", "read_file", path="a")
    bob.error("file_changed", "write_file", path="a", content="y")


def test_a_lease_belongs_to_the_key_and_the_subject(any_space):
    ws = any_space()
    lease = ws.person("ann").agent.ok("POST", f"{MAIN}/leases", {"session_id": "s", "access": "write"})
    bob = ws.person("bob")
    bob.error("workspace_locked", "write_file", path="a", content="x")
    assert bob.agent.ok("GET", f"{MAIN}/leases")["items"] == []
    bob.agent.send("DELETE", f"{MAIN}/leases/{lease['id']}")
    bob.error("workspace_locked", "write_file", path="a", content="x")
    ws.person("ann", ttl_seconds=60).data("write_file", path="a", content="x")


def test_only_its_subjects_token_without_call_decides_on_a_held_call(server):
    ws = Space(server, files={"a": "x"}, key={"scopes": ALL}, **HELD)
    delete = as_calls(("delete_file", {"path": "a"}))
    (held,) = ws.person("ann").batch(delete, turn="t")
    url, yes = f"/v1/approvals/{held['approval_id']}", {"decision": "approve"}
    bob = ws.person("bob", scopes=["review"]).agent

    ws.person("ann").agent.refused(403, "own_call", "POST", url, yes)
    bob.refused(404, "approval_not_found", "POST", url, yes)
    assert bob.items("/v1/approvals") == bob.items("/v1/approvals", subject="ann") == []
    decided = ws.person("ann", scopes=["review"]).agent.ok("POST", url, yes)

    assert (decided["subject"], decided["decided_by_subject"]) == ("ann", "ann")
    assert ws.person("bob").batch(delete, turn="t")[0]["status"] == "pending"
    assert ws.person("ann").batch(delete, turn="t")[0]["status"] == "ok"
    assert [each["id"] for each in ws.admin.items("/v1/approvals", subject="ann")] == [held["approval_id"]]


def test_a_key_can_undo_one_persons_part_of_a_session(server):
    ws = Space(server, key={"scopes": ALL})
    for name in ("ann", "bob", "cyd"):
        ws.person(name).call("write_file", {"path": f"of-{name}", "content": "x"}, session="chat-1")
    assert [each["path"] for each in ws.agent.items(f"{MAIN}/changes", session_id="chat-1", subject="ann")] == [
        "of-ann"
    ]
    ws.person("bob").agent.refused(
        404, "nothing_to_undo", "POST", f"{MAIN}/undo", {"session_id": "chat-1", "subject": "ann"}
    )

    ws.undo(session_id="chat-1", subject="ann")
    assert set(ws.files()) == {"of-bob", "of-cyd"}
    session = Console(server, ws.agent.token).get("/sessions", subject="bob").follow("chat-1")
    assert "of-cyd" not in session.text
    session.follow("Undo session…").submit("Undo these changes")
    assert set(ws.files()) == {"of-cyd"}


def test_a_token_reaches_only_its_subjects_rows_and_changes(server):
    ws = Space(server, key={"scopes": ALL})
    ann, bob = ws.person("ann"), ws.person("bob")
    ann.call("write_file", {"path": "hers", "content": "x"})
    his = bob.call("write_file", {"path": "his", "content": "x"})
    bob.call("write_file", {"path": "more", "content": "x"}, session="only-bob")

    assert [row["subject"] for row in ann.agent.items("/v1/audit")] == ["ann"]
    assert [row["subject"] for row in ann.agent.ok("GET", "/v1/audit/feed")["items"]] == ["ann"]
    assert ann.agent.items("/v1/audit", subject="bob") == []
    assert "bob" not in ann.agent.send("GET", "/v1/audit/export").text
    ann.agent.refused(404, "audit_row_not_found", "GET", f"/v1/audit/{his['audit_id']}")
    assert [(each["session_id"], each["calls"]) for each in ann.agent.items("/v1/sessions")] == [("s", 1)]
    named = {each["session_id"]: each["subject"] for each in ws.admin.items("/v1/sessions")}
    assert named == {"s": None, "only-bob": "bob"}
    assert {each["session_id"] for each in ws.admin.items("/v1/sessions", subject="bob")} == {"s", "only-bob"}
    assert [each["path"] for each in ann.agent.items(f"{MAIN}/changes", session_id="s")] == ["hers"]
    assert ann.agent.items(f"{MAIN}/changes", audit_id=his["audit_id"]) == []
    for method, url in [("GET", "/v1/audit/chain"), ("GET", "/v1/audit/checkpoints"), ("POST", "/v1/audit/verify")]:
        assert ann.agent.send(method, url).status_code == 403

    ann.agent.refused(404, "nothing_to_undo", "POST", f"{MAIN}/undo", {"session_id": "only-bob"})
    ann.agent.ok("POST", f"{MAIN}/undo", {"session_id": "s"})
    assert set(ws.files()) == {"his", "more"}
    assert ws.admin.ok("POST", "/v1/audit/verify")["ok"]
