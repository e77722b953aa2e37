import gzip
import json
import uuid

import pytest

from tests.support.documents import docx, pdf
from tests.support.erasure import erase, verified
from tests.support.postgres import sql, tenant_id
from tests.support.receivers import Receiver
from tests.support.servers import ServerProcess
from tests.support.spaces import MAIN, Space, as_calls, error_message, file_url
from tests.support.upstreams import Hook, add_hook
from tests.support.usage import GROUPS, counted, usage
from toolkeep.core.ids import new_id

PADDING = "A line that makes this too large to be kept inline.\n" * 600


def fork(ws, name="fork"):
    ws.operator.ok("POST", f"{ws.home}/workspaces", {"name": name, "from_workspace": "main"})
    return f"/v1/workspaces/{name}"


def write(ws, path, content, **options):
    result = ws.call("write_file", {"path": path, "content": content}, **options)
    assert result["status"] == "ok", result
    return result


def old(ws, path, version, workspace=MAIN):
    response = ws.admin.send("GET", file_url(path, workspace), version=version)
    return response.text if response.is_success else response.json()["code"]


def live(erasure):
    files = [(name, path) for name, paths in erasure["live_paths_by_workspace"].items() for path in paths]
    assert erasure["live_paths"] == sorted({path for _, path in files})
    return files


def assert_sound(ws, *workspaces):
    for name in ("main", *workspaces):
        assert ws.check(name)["problems"] == []
    rows = ws.audit()
    assert verified(ws)["erased"] == sum("erased" in row for row in rows) > 0
    for group_by in GROUPS:
        assert usage(ws.admin, group_by) == counted(rows, group_by)


def test_a_text_is_found_nowhere_afterwards(service, backend, mark, sandbox_programs):
    secret = f'{mark} "Zoë\'s" key'
    ws = Space(service, backend, extra_tools=["bash"], approval=[{"paths": ["held/**"]}])
    ws.put("keep.md", "first")
    ws.put("keep.md", "second")
    files = {
        "plain.md": f"{secret}\n{PADDING}",
        "wide.txt": secret.encode("utf-16"),
        "legacy.txt": secret.encode("cp1252"),
        "read.docx": docx(secret),
        "unread.pdf": pdf(secret),
        "packed.gz": gzip.compress(secret.encode()),
    }
    for path, data in files.items():
        ws.put(path, data)
    once = {"session": "s", "turn": "once", "labels": {"note": secret, "team": "7"}}
    write(ws, "written.md", secret, **once)
    for path in ("plain.md", "read.docx"):
        assert mark in ws.data("read_file", path=path)["content"]
    ws.error("no_match", "edit_file", path="keep.md", old_string=secret, new_string="x")
    ws.error("unknown_tool", secret)
    ws.batch([{"id": "c", "name": mark + secret, "arguments": {}}] * 2)
    ws.agent.refused(422, "invalid_request", "POST", f"{MAIN}/calls", {"calls": secret})
    assert mark in ws.data("bash", command="cat written.md")["output"]
    large = {"path": "held/large.md", "content": PADDING + secret + PADDING}
    held = [
        ws.call("write_file", large),
        ws.call("bash", {"command": "mkdir -p held; cp written.md held/a; gzip held/a"}),
    ]
    assert [each["status"] for each in held] == ["pending"] * 2
    with ServerProcess(service.settings) as replica:
        assert mark in ws.via(replica).data("bash", command="cat plain.md")["output"]
        forked = fork(ws)
        for path in (*files, "written.md"):
            for workspace in (MAIN, forked):
                ws.admin.ok("DELETE", file_url(path, workspace))
        kept = verified(ws)["last"]
        stored = "bucket" if backend == "s3" else "blobs"
        assert service.places_with(mark) >= {stored, "audit_events", "call_records", "sandbox"}
        totals = usage(ws.admin, "day")

        foreseen = erase(ws, text=secret, dry_run=True)
        assert old(ws, "written.md", 1) == secret
        erasure = erase(ws, text=secret)

        assert service.places_with(mark) == set()
        assert mark not in replica.output
    assert erasure["counts"] == foreseen["counts"]
    assert (erasure["counts"]["versions"], erasure["counts"]["approvals"], live(erasure)) == (14, 2, [])
    assert {old(ws, path, 1, workspace) for path in files for workspace in (MAIN, forked)} == {"past_retention"}
    assert (old(ws, "keep.md", 1), ws.usage()["history_bytes"]) == ("first", 5)
    left = "SELECT FROM document_texts WHERE tenant_id = $1 UNION ALL SELECT FROM erasure_finds WHERE tenant_id = $1"
    assert sql(service.database, left, tenant_id(service.database, ws)) == []
    assert sql(service.database, "SELECT FROM erasures WHERE sealed IS NOT NULL") == []
    assert (usage(ws.admin, "day"), verified(ws, kept)["compared"]) == (totals, 1)
    assert [row["labels"] for row in ws.audit(label="team:7")] == [{"team": "7"}]
    assert ws.audit(label=f"note:{secret}") == []
    assert {ws.admin.ok("GET", f"/v1/approvals/{each['approval_id']}")["status"] for each in held} == {"denied"}
    assert_sound(ws, "fork")

    error_message(ws.call("write_file", large), "result_erased")
    again = ws.call("write_file", {"path": "written.md", "content": secret}, **once)
    assert again["replayed"]
    error_message(again, "result_erased")
    assert list(ws.files()) == ["keep.md"]
    assert service.places_with(mark) == set()


def test_a_person_goes_and_others_stay(service, site, mark):
    name = f"ann-{uuid.uuid4().hex}"
    ws = Space(service, files={"shared.md": "everyone's"}, approval=[{"paths": ["held/**"]}], max_calls_per_session=99)
    receiver = Receiver(ws, site)
    ann, bob = ws.person(name, labels={"team": name}), ws.person("bob")
    write(ann, "notes.md", mark, turn="once")
    write(ann, "current.md", f"still {mark}")
    write(ann, "same.md", "ok")
    forked = fork(ws)
    quoting = bob.call("read_file", {"path": "notes.md"}, session="b")
    bobs = [write(bob, "notes.md", "by bob", session="b"), bob.call("read_file", {"path": "notes.md"}, session="b")]
    bobs += [write(bob, "own.md", content, session="b") for content in ("ok", "changed")]
    for path in ("notes.md", "same.md", "current.md"):
        ws.admin.ok("DELETE", file_url(path, forked))
    ws.admin.ok("DELETE", file_url("same.md"))
    ws.decide(ann.call("write_file", {"path": "held/a", "content": mark}))
    decided = f"/v1/approvals/{bob.call('write_file', {'path': 'held/b', 'content': 'b'})['approval_id']}"
    ws.new_key(scopes=["review"]).ok("POST", decided, {"decision": "deny"})
    ann.agent.ok("POST", f"{MAIN}/leases", {"session_id": "s", "access": "read"}, {"Idempotency-Key": "k"})
    receiver.wait_for(14)
    verified(ws)
    totals = usage(ws.admin, "day")
    assert service.places_with(name) >= {"approvals", "audit_sessions", "deliveries", "file_versions", "leases"}

    erasure = erase(ws, subject=name)

    assert service.places_with(name) == set()
    assert (live(erasure), service.places_with(mark)) == ([("main", "current.md")], {"blobs"})
    assert [old(ws, "notes.md", 1), old(ws, "notes.md", 1, forked)] == ["past_retention"] * 2
    assert (old(ws, "own.md", 1), usage(ws.admin, "day")) == ("ok", totals)
    rows = {row["id"]: row for row in ws.audit(subject="bob")}
    assert [each for each, row in rows.items() if row.get("erased")] == [quoting["audit_id"]]
    assert all(rows[each["audit_id"]]["arguments"] for each in bobs)
    assert ws.admin.ok("GET", decided)["arguments"]["content"] == "b"
    assert_sound(ws, "fork")
    assert ws.admin.refused(409, "past_retention", "POST", f"{MAIN}/undo", {"audit_id": bobs[0]["audit_id"]})
    ws.undo(audit_id=bobs[-1]["audit_id"])

    # The name is gone from the live file's version, and a second erasure finds that all the same.
    ws.admin.ok("DELETE", file_url("current.md"))
    assert live(erase(ws, subject=name)) == []
    error_message(ann.call("write_file", {"path": "notes.md", "content": mark}, turn="once"), "result_erased")
    assert service.places_with(mark) == set()


def test_an_approvals_reason_goes_wherever_it_is_quoted(service, mark):
    ws = Space(service, approval=[{"tools": ["move_file"]}])
    write(ws.person("ann"), "hers", "her text")
    ws.put("other", "another text")
    for source, reason in (("hers", mark), ("other", "this stays")):
        move = "move_file", {"source": source, "destination": "moved"}
        ws.decide(ws.call(*move, turn=source), "deny", reason=reason)
        assert reason in error_message(ws.call(*move, turn=source), "approval_denied")

    erase(ws, subject="ann")

    assert service.places_with(mark) == set()
    assert sum("this stays" in str(row) for row in ws.audit()) == 2
    assert_sound(ws)


@pytest.mark.parametrize("selector", ["subject", "text"])
def test_a_remote_tools_result_goes_and_its_call_is_not_made_again(service, site, mark, selector):
    ws, hook = Space(service, "s3"), Hook(site, (200, {}, {"data": {"found": PADDING + mark + PADDING}}))
    add_hook(ws, hook)
    ann = ws.person("ann")
    assert mark in str(ann.call("crm__act", {}, turn="once")["data"])

    erase(ws, **{selector: {"subject": "ann", "text": mark}[selector]})

    error_message(ann.call("crm__act", {}, turn="once"), "result_erased")
    assert (len(hook.calls), service.places_with(mark)) == (1, set())


def test_live_paths_are_sorted_and_distinct(service, mark):
    ws = Space(service, files={"b.md": mark, "c.md": "other"})
    ws.admin.ok("PUT", file_url("a.md", fork(ws, "work")), mark.encode())
    erasure = erase(ws, text=mark, dry_run=True)
    assert (erasure["live_paths"], erasure["counts"]["live_files"]) == (["a.md", "b.md"], 3)
    assert erasure["live_paths_by_workspace"] == {"main": ["b.md"], "work": ["a.md", "b.md"]}


def test_a_label(service, site, mark):
    name = f"ann-{uuid.uuid4().hex}"
    ws = Space(service)
    receiver = Receiver(ws, site)
    write(ws.person(name, labels={"team": mark}), "a.md", mark)
    other = write(ws, "a.md", "other", labels={"team": "2"}, session="other")
    receiver.wait_for(2)
    verified(ws)

    assert erase(ws, label=f"team:{mark}")["counts"]["versions"] == 1

    assert service.places_with(mark) | service.places_with(name) == set()
    assert [(row["id"], "erased" in row) for row in ws.audit(label="team:2")] == [(other["audit_id"], False)]
    assert_sound(ws)


def test_a_path_with_its_earlier_name_and_its_readers(service, mark):
    ws = Space(service, files={"draft.md": mark, "hr/same.md": "shared", "other.md": "shared", "hrs.md": "one"})
    ws.data("move_file", source="draft.md", destination="hr/a.md")
    reader = {"name": "reader", "mounts": [{"at": "source", "workspace": "main"}]}
    ws.operator.ok("POST", f"{ws.home}/workspaces", reader)
    calls = [{"id": "c", "name": "read_file", "arguments": {"path": "source/hr/a.md"}}]
    assert mark in str(
        ws.agent.ok("POST", "/v1/workspaces/reader/calls", {"session_id": "s", "turn_id": "t", "calls": calls})
    )
    for tool, arguments in (("grep", {"pattern": "mark-"}), ("search", {"query": "mark-"})):
        assert mark in str(ws.data(tool, **arguments))
    ws.data("edit_file", path="hr/a.md", old_string=mark, new_string="gone")
    ws.put("hr/same.md", "later")
    ws.put("hrs.md", "two")

    erasure = erase(ws, workspace="main", path="/hr/")

    assert service.places_with(mark) == set()
    assert live(erasure) == [("main", "hr/a.md"), ("main", "hr/same.md"), ("main", "other.md")]
    assert (old(ws, "hr/same.md", 1), erasure["counts"]["shared_versions"]) == ("shared", 1)
    assert old(ws, "hrs.md", 1) == "one"
    assert_sound(ws)


def test_a_path_takes_what_never_became_a_version(service, mark):
    ws = Space(service, approval=[{"paths": ["hr/held"]}])
    content = {"content": mark}
    ws.call("write_file", {"path": "hr/tried", **content}, dry_run=True)
    assert ws.call("write_file", {"path": "/workspace/hr/held", **content})["status"] == "pending"
    error_message(ws.call("write_file", json.dumps({"path": "hr/cut", **content})[:-1]), "arguments_truncated")
    calls = as_calls(("write_file", {"path": "hr/refused", **content}))
    ws.agent.refused(422, "invalid_request", "POST", f"{MAIN}/calls", {"calls": calls})
    write(ws, "hrs/other", "see hr/tried")

    assert erase(ws, workspace="main", path="hr")["counts"]["audit_rows"] == 4

    assert service.places_with(mark) == set()
    assert_sound(ws)


@pytest.mark.parametrize("payloads", ["excerpt", "hash"])
@pytest.mark.parametrize("options", [{"dry_run": True}, {}], ids=["tried", "held"])
def test_a_folder_takes_such_calls_under_any_name_for_a_path(service, mark, options, payloads):
    ws = Space(service, approval=[{"paths": ["hr/**"]}], extra_tools=["apply_patch"])
    ws.set_tenant(audit_payloads=payloads)
    patch = f"*** Begin Patch\n*** Add File: hr/a b.md\n+{mark}\n*** End Patch"
    calls = [("write_file", {name: "hr/a", "content": mark}) for name in ("filePath", "filename", "target_file")]
    calls += [("apply_patch", {name: patch}) for name in ("input", "patch", "patchText")]
    calls += [("write_file", {"path": path, "content": mark}) for path in ("hr\\a", "~/hr/a", "x/../hr/a")]
    for call in calls:
        ws.call(*call, **options)

    erasure = erase(ws, workspace="main", path="hr")

    assert service.places_with(mark) == set()
    assert payloads == "hash" or erasure["counts"]["audit_rows"] == len(calls)


def test_a_folder_takes_a_held_script_that_computes_its_paths(service, mark, sandbox_programs):
    ws = Space(service, files={"hr/kept": "x"}, approval=[{}], extra_tools=["bash"])
    held = [ws.call("bash", {"command": f"a=h; echo {mark} > ${{a}}r/{name}"}) for name in ("open", "denied")]
    ws.decide(held[1], "deny", reason=f"It says {mark}")
    unrelated = ws.call("bash", {"command": "echo 1 > hrs"})

    assert erase(ws, workspace="main", path="hr")["counts"]["approvals"] == 2

    assert service.places_with(mark) == set()
    assert [each["id"] for each in ws.admin.items("/v1/approvals", status="pending")] == [unrelated["approval_id"]]
    assert_sound(ws)


@pytest.mark.parametrize("payloads", ["excerpt", "hash"])
def test_a_script_that_printed_a_persons_file_loses_its_output(service, mark, payloads, sandbox_programs):
    ws = Space(service, files={"a.md": "another file"}, extra_tools=["bash"])
    ws.set_tenant(audit_payloads=payloads)
    write(ws.person("ann"), "hr/old/a.md", mark)
    for command in ("cat hr/old/a.md", "cd hr && cd 'old'; cat ./a.md", "grep -r mark- ."):
        assert mark in ws.data("bash", command=command)["output"]
    unrelated = "bash", {"command": "cat a.md"}
    ws.call(*unrelated, turn="once")
    ws.put("hr/old/a.md", "later")

    erase(ws, subject="ann")

    assert service.places_with(mark) == set()
    assert ws.call(*unrelated, turn="once")["data"]["output"] == "another file"


def test_a_workspace_whether_deleted_or_not(service, s3, mark):
    ws = Space(service, "s3", files={"template.md": "template"})
    # One is the upload of a call that crashed. The collector took the other, and the bucket keeps its old version.
    bucket, folder = service.settings["TOOLKEEP_S3_BUCKET"], tenant_id(service.database, ws)
    for key in (f"{folder}/{new_id()}", collected := f"{folder}/{new_id()}"):
        s3.client.put_object(Bucket=bucket, Key=key, Body=mark.encode())
    s3.client.delete_object(Bucket=bucket, Key=collected)
    siblings = [fork(ws, name) for name in ("gone", "kept", "sibling")]
    for workspace in siblings:
        ws.admin.ok("PUT", file_url("template.md", workspace), b"changed")
    for workspace in siblings[:2]:
        for content in (mark, "later"):
            calls = [{"id": "c", "name": "write_file", "arguments": {"path": "a.md", "content": content}}]
            body = {"session_id": "s", "turn_id": content[:4], "calls": calls, "labels": {"team": mark}}
            ws.agent.ok("POST", f"{workspace}/calls", body)
    ws.put("template.md", "changed")
    ws.operator.ok("DELETE", f"{ws.home}/workspaces/gone")

    assert erase(ws, workspace="kept")["counts"]["versions"] == 2
    assert erase(ws, workspace="gone")["counts"]["audit_rows"] == 3

    assert service.places_with(mark) == set()
    assert [old(ws, "template.md", 1, workspace) for workspace in (MAIN, siblings[2])] == ["template"] * 2
    assert_sound(ws, "kept")


def test_a_refused_request_leaves_no_trace_of_its_text(service, mark):
    ws = Space(service)
    for body in (
        {"text": mark, "subject": "a"},
        {mark: 1},
        {"text": [mark]},
        {"text": f"{mark}\0"},
        {"text": "ab"},
        {},
    ):
        assert mark not in ws.admin.refused(422, "invalid_request", "POST", "/v1/erasures", body)
    ws.admin.refused(422, "invalid_request", "POST", "/v1/erasures", {"path": "a.md"})
    ws.admin.refused(404, "workspace_not_found", "POST", "/v1/erasures", {"workspace": "never"})
    ws.operator.refused(422, "tenant_required", "POST", "/v1/erasures", {"text": mark})
    manager = ws.new_key(scopes=["manage", "audit", "review"])
    assert manager.send("POST", "/v1/erasures", {"text": mark, "session_id": mark}).status_code == 422
    assert manager.send("POST", "/v1/erasures", {"text": mark}).status_code == 403
    once = {"Idempotency-Key": "k"}
    first, again = (ws.admin.ok("POST", "/v1/erasures", {"text": mark}, once) for _ in range(2))
    assert first == again
    ws.admin.refused(422, "idempotency_key_reused", "POST", "/v1/erasures", {"text": "another"}, once)
    Space(service).admin.refused(404, "erasure_not_found", "GET", f"/v1/erasures/{first['id']}")

    assert service.places_with(mark) == set()
    assert [row["arguments"] for row in ws.audit(type="request")] == [None] * 11
    assert [row["arguments"] for row in ws.audit(tool="erasure.create")] == [{"selector": "text", "dry_run": False}]
