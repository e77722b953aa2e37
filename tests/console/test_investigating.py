"""The overview, the log, sessions, approvals and a person's page tell an operator what really happened."""

import pytest

from tests.support.console import Page
from tests.support.spaces import MAIN, as_calls, file_url


def write(ws, path, content="x", **options):
    return ws.call("write_file", {"path": path, "content": content}, **options)


def rows_behind(page, text):
    return len(page.follow(text).tree.xpath("//tbody/tr"))


def timeline(operator, ws, session="s"):
    return operator.get("/session", tenant=ws.tenant, workspace="main", session_id=session)


def test_each_figure_of_the_overview_leads_to_the_rows_that_it_counts(console, any_space):
    ws = any_space(approval=[{"paths": ["held"]}], extra_tools=["program"])
    ws.batch(
        as_calls(("made_up", {}), ("invented", {}), ("read_file", {"path": "missing"}), ("program", {"code": "1"}))
    )
    for _ in range(3):
        write(ws, "held", turn="held")
        write(ws, "free", turn="replayed")
        ws.call("program", {"code": 'await list_files(); await write_file(path="held", content="")'}, turn="script")
    ws.admin.send("GET", file_url("missing"))
    ws.admin.send("POST", f"{MAIN}/undo", {"session_id": "none", "dry_run": True})
    operator = console()
    assert "being refused" not in operator.get("", tenant=ws.tenant).text
    ws.set_tenant(limits={"calls_per_second": 0.001})
    body = {"session_id": "s", "turn_id": "late", "calls": as_calls(("list_files", {}))}
    assert [ws.agent.send("POST", f"{MAIN}/calls", body).status_code for _ in range(8)] == [200] + [429] * 7
    for _ in ("unsealed", "sealed"):
        page = operator.get("", tenant=ws.tenant)
        assert "Calls6 Errors 3 50.0% Refused requests8" in page.text and "Most requests are being refused" in page.text
        links = {"Calls": 6, "Errors": 3, "Refused requests": 8, "rate_limited · 7": 7, "(unknown)": 2, "program": 1}
        assert {text: rows_behind(page, text) for text in links} == links
        ws.admin.ok("POST", "/v1/audit/verify")
    assert sum(each["calls"] for each in ws.admin.items("/v1/usage")) == 6
    assert ws.audit(tool="made_up", counted_as="call") == []  # A provider may bring a tool of that name later.


def test_the_log_searches_text_and_leads_to_the_undo(console, any_space):
    ws = any_space(key={"name": "<i>support</i>"})
    write(ws, "Invoice.md")
    ws.batch(as_calls(*[("list_files", {})] * 3))
    operator = console()
    page = operator.get("/audit", tenant=ws.tenant).filter(q="invoice", since="15m", tool="write_file ", path=" ")
    assert page.of_class("gist") == ["Invoice.md"] and "by <i>support</i>" in page.text
    assert "Undo these changes" in page.follow("Diff and undo").text
    assert "Changes of turn" in console(ws.new_key(scopes=["audit"]).token).get("/audit").follow("Diff").text


def test_a_refused_requests_row_has_room_for_the_path_that_it_asked_for(console, any_space):
    ws = any_space()
    auditor, calls = ws.new_key(scopes=["audit"]), as_calls(("list_files", {}), ("read_file", {"path": ".env"}))
    auditor.send("GET", file_url(".env"))
    auditor.send("POST", f"{MAIN}/calls", {"session_id": "s", "turn_id": "t", "calls": calls})
    page = console().get("/audit", tenant=ws.tenant, path=".env", status="error")
    assert (page.of_class("tool"), page.of_class("gist")) == (["POST …/calls", "GET …/files"], [".env", ".env"])
    assert "GET /v1/workspaces/{workspace}/files/{path}" in page.follow("GET …/files").text


def test_a_turns_only_change_has_its_diff_once(console, any_space):
    ws = any_space()
    write(ws, "a")
    ws.batch(as_calls(*[("write_file", {"path": path, "content": "x"}) for path in "bc"]))
    turns = timeline(console(), ws).tree.find_class("turn")
    assert [(len(turn.find_class("outcome")), len(turn.find_class("later"))) for turn in turns] == [(1, 0), (1, 2)]


@pytest.mark.parametrize("payloads", ["excerpt", "hash"])
def test_the_timeline_marks_what_is_undone_for_as_long_as_it_is(console, any_space, payloads):
    ws, operator = any_space(), console()
    ws.set_tenant(audit_payloads=payloads)
    write(ws, "a", turn="one")
    first, _ = ws.batch(as_calls(*[("write_file", {"path": path, "content": ""}) for path in "bc"]), turn="two")

    def turns():
        return [each.get("class").split()[-1] for each in timeline(operator, ws).tree.find_class("turn")]

    ws.undo(session_id="s", turn_id="one", dry_run=True)
    assert turns() == ["changed", "changed"]
    undo = ws.undo(session_id="s", turn_id="one")["audit_id"]
    ws.undo(audit_id=first["audit_id"], force=True)
    page = timeline(operator, ws)
    assert turns() == ["undone", "changed"] and page.text.count("Undo turn") == page.text.count("A part of this") == 1
    assert undo in page.address("See the undo") and "by the operator" in page.text
    assert operator.get("/audit", tenant=ws.tenant, tool="undo").of_class("tool") == ["undo", "undo", "preview of undo"]
    ws.undo(audit_id=undo)
    assert turns() == ["changed", "changed"]
    ws.undo(session_id="s", force=True)
    assert "all undone" in (text := timeline(operator, ws).text) and "Undo session" not in text
    write(ws, "d", turn="three")
    assert turns() == ["undone", "undone", "changed"] and "Undo session" in timeline(operator, ws).text


def test_the_timeline_says_which_call_a_decision_was_about(console, any_space):
    ws = any_space(approval=[{}])
    ws.decide(write(ws, "yes.md"))
    ws.decide(write(ws, "no.md"), "deny")
    text = timeline(console(), ws).text
    assert "approved by the operator: write_file yes.md" in text and "denied by the operator: write_file no.md" in text


def test_a_tokens_undo_marks_only_its_own_turns(console, any_space):
    ws = any_space(key={"scopes": ["call", "review"]})
    write(ws.person("jo"), "a", turn="jo")
    write(ws.person("al"), "b", turn="al")
    ws.person("jo", scopes=["review"]).agent.ok("POST", f"{MAIN}/undo", {"session_id": "s"})
    page = timeline(console(), ws)
    assert [each.get("class").split()[-1] for each in page.tree.find_class("turn")] == ["undone", "changed"]


def test_a_conflict_names_who_made_the_other_change(console, any_space):
    ws = any_space()
    ws.batch(as_calls(*[("write_file", {"path": path, "content": "1"}) for path in "ab"]))
    other = write(ws.person("<b>al</b>"), "a", "2", session="other")
    ws.new_key(name="sync job", scopes=["files"]).ok("DELETE", file_url("b"))
    ws.call("read_file", {"path": "a"})
    write(ws, "a", "3")
    page = console().get("/undo", tenant=ws.tenant, workspace="main", session_id="s")
    assert "a changed just now by <b>al</b> in session other" in page.text
    assert other["audit_id"] in page.address("See that change")
    assert "b deleted just now by the key sync job" in page.text


def test_sessions_show_labels_which_lead_to_their_like(console, any_space):
    ws, operator = any_space(), console()
    for session, team in (("one", "<b>red</b>"), ("two", "blue")):
        write(ws, session, session=session, labels={"team": team})
    page = operator.get("/sessions", tenant=ws.tenant)
    assert page.of_class("label") == ["team:blue", "team:<b>red</b>"]
    assert timeline(operator, ws, "one").follow("team:<b>red</b>").of_class("strong") == ["one"]
    assert page.filter(label="team:blue ", since="today").of_class("strong") == ["two"]
    assert page.filter(label="blue").error_beside("label")


def test_an_approval_says_what_has_changed_and_what_was_denied(console, any_space):
    path = 'the "b/" terms.md'
    ws = any_space({path: "14\n", "other": "", "moved": ""}, approval=[{"tools": ["edit_file", "move_file"]}])
    edit, operator = ("edit_file", {"path": path, "old_string": "14", "new_string": "90"}), console()
    denied = ws.call(*edit)
    reviewer = ws.new_key(name="<i>legal</i>", scopes=["review"])
    reviewer.ok("POST", f"/v1/approvals/{denied['approval_id']}", {"decision": "deny", "reason": "<b>Too long</b>"})
    assert ws.call(*edit)["error"]["code"] == "approval_denied"
    again, elsewhere = ws.call(*edit), ws.call(*edit, session="new")
    move = ws.call("move_file", {"source": "moved", "destination": "there"})

    def page_of(result):
        return operator.get(f"/approvals/{result['approval_id']}")

    ws.put("other", "x")
    assert "by the key <i>legal</i>" in page_of(denied).text and "denied earlier" not in page_of(elsewhere).text
    page = page_of(again)
    assert "This same call was denied earlier in this session by the key <i>legal</i>" in page.text
    assert "<b>Too long</b>" in page.text and "changed since" not in page.text
    ws.new_key(name="sync", scopes=["files"]).ok("PUT", file_url(path), b"14 days\n")
    ws.put("there", "x")
    assert f"{path} changed just now by the key sync" in page_of(again).text
    assert "there changed just now by the operator" in page_of(move).text and "Another call" in page_of(move).text
    assert "changed since" not in page_of(denied).text


def test_a_token_is_not_told_who_changed_its_held_calls_file(any_space):
    ws = any_space({"a": "1"}, key={"scopes": ["call", "review"]}, approval=[{"tools": ["delete_file"]}])
    held = ws.person("jo", scopes=["call"]).call("delete_file", {"path": "a"})
    write(ws.person("al"), "a", "2", session="other")
    for reader, seen in ((ws.admin, ("al", "other")), (ws.person("jo", scopes=["review"]).agent, (None, None))):
        [change] = reader.ok("GET", f"/v1/approvals/{held['approval_id']}")["changed_since"]
        assert (change["path"], change["subject"], change["session_id"]) == ("a", *seen)


@pytest.mark.usefixtures("sandbox_programs")
def test_the_timeline_has_a_scripts_command_output_and_files(console, any_space):
    ws, command = (
        any_space({"old": "1\n"}, extra_tools=["bash", "program"]),
        "echo '<b>hi</b>'\nrm old; echo 2 >new; exit 3",
    )
    ws.call("bash", {"command": command})
    ws.call("program", {"code": "print(6 * 7)"})
    page = timeline(console(), ws)
    assert (page.of_class("command"), page.of_class("output")) == ([command, "print(6 * 7)"], ["<b>hi</b>", "42"])
    assert "exit 3 2 files" in page.text and "Files create new delete old" in page.text


def test_a_persons_page_has_their_changes_sessions_and_usage_alone(console, any_space):
    ws, operator = any_space(), console()
    name = f"<b>{ws.tenant}</b>"
    jo = ws.person(name)
    write(jo, "report.md", "x" * 2048, session="monday", turn="t")
    jo.call("read_file", {"path": "missing"}, session="tuesday")
    write(jo, "notes.md", "", session="tuesday")
    write(ws.person("al"), "other.md", session="monday")
    page = operator.get("/sessions", tenant=ws.tenant, session_id="tuesday").follow(name)
    assert (page.of_class("tool"), page.of_class("strong")) == (["notes.md", "report.md"], ["tuesday", "monday"])
    assert page.of_class("stats")[0].split()[:2] == ["Calls3", "Errors1"] and "Written2 KiB" in page.text
    theirs = page.follow("monday")
    assert "other.md" not in theirs.text and "other.md" in theirs.follow(f"Only for {name}").text
    assert [cell.text_content() for cell in page.tree.xpath("//details//td")][1:3] == ["3", "1"]
    (bar,) = page.tree.xpath("//a[rect[@class='of-failed']]/@href")
    assert Page(page.http, page.http.get(bar)).of_class("gist") == ["notes.md", "missing", "report.md"]
    ws.undo(session_id="monday", turn_id="t")
    narrowed = operator.get("/person", subject=f" {name}", q="REPORT", since="yesterday")
    assert narrowed.of_class("tool") == ["report.md"] and "undone" in narrowed.text and "Calls3" in narrowed.text
    assert operator.get("/person", subject=name, since="lately").error_beside("since")
    assert "Nothing is known" in console(any_space().new_key(scopes=["audit"]).token).get("/person", subject=name).text
    assert console(ws.agent.token).get("/person", subject=name).status == 403
