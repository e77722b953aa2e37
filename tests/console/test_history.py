"""The log, the timeline, diffs, undo, approvals and files."""

import csv
import io
import json

from PIL import Image

from tests.support.console import Page
from tests.support.postgres import sql
from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN, as_calls
from toolkeep.console.charts import chart
from toolkeep.console.rendering import link
from toolkeep.console.wording import plain
from toolkeep.core.limits import MIB, Limits

HUGE = "".join(f"line {number}\n" for number in range(4000)) + "x" * 5000 + "the very end\n"


def write(ws, path, content, **options):
    return ws.call("write_file", {"path": path, "content": content}, **options)


def added(page):
    return [row[-1].text_content() for row in page.tree.find_class("added")]


def through(page, onward):
    yield page
    while any(onward in each.text_content() for each in page.tree.iter("a")):
        yield (page := page.follow(onward))


def test_the_overview_counts_calls_and_a_bar_leads_to_its_rows(console, any_space):
    ws = any_space(files={"a": "x" * 512}, quota={"max_bytes": 1024})
    ws.batch(as_calls(*[("read_file", {"path": path}) for path in "aaab"]))
    page = console().get("", tenant=ws.tenant)
    assert "Calls4 Errors 1 25.0%" in page.text and "512 B of 1 KiB" in page.text
    (bar,) = page.tree.xpath("//a[rect[@class='of-not_found']]/@href")
    assert Page(page.http, page.http.get(bar)).of_class("gist") == ["b"]


def test_a_chart_stacks_to_scale_and_a_line_has_gaps():
    bars = chart([{"a": 30, "b": 15}, {"a": 0, "b": None}], "{:.0f}".format, stacked=True)
    assert (bars.ticks, bars.columns) == (["60", "30", "0"], [[("a", 50, 50), ("b", 25, 25)], []])
    line = chart([{"a": 1}, {"a": 2}, {"a": None}, {"a": 2}], str, stacked=False)
    assert line.path("a") == "M12.50 50.0h0L37.50 0.0h0M87.50 0.0h0"


def test_filters_live_in_the_address_and_reach_the_export(console, any_space):
    ws, odd = any_space(), "two\nlines"
    ws.batch(
        as_calls(("read_file", {"path": "a"}), ("glob", {"pattern": "*"})), session=odd, labels={"a": "1", "b": "2"}
    )
    ws.call("read_file", {"path": "other"})
    page = console().get("/audit", tenant=ws.tenant, session_id=odd, label=["a:1", "b:2"]).filter(status="error")
    given = page.response.url.params
    assert set(given) == {"tenant", "status", "session_id", "label"}
    assert (given["session_id"], given.get_list("label")) == (odd, ["a:1", "b:2"])
    assert page.of_class("gist") == ["a"]
    rows = list(csv.DictReader(io.StringIO(page.http.get(page.address("CSV")).content.decode("utf-8-sig"))))
    assert [json.loads(row["arguments"]) for row in rows] == [{"path": "a"}]
    wrong = page.filter(since="lately")
    assert "Enter a date" in wrong.error_beside("since") and wrong.form("Filter")[1]["since"] == ["lately"]
    assert "The log is intact" in page.submit("Verify now").text


def test_the_log_and_a_long_session_page_without_losing_a_row(console, any_space):
    ws, paths = any_space(), [f"f{number}" for number in range(128)]
    ws.batch(as_calls(*[("read_file", {"path": path}) for path in paths]))
    operator = console()
    log = list(through(operator.get("/audit", tenant=ws.tenant, type="call"), "Next page"))
    timeline = list(
        through(operator.get("/session", tenant=ws.tenant, workspace="main", session_id="s"), "Later calls")
    )
    assert len(log) == len(timeline) == 3
    assert [path for page in log for path in page.of_class("gist")] == paths[::-1]
    assert [path for page in timeline for path in page.of_class("gist")] == paths


def test_the_timeline_nests_inner_calls_and_joins_a_held_call_to_its_outcome(console, any_space):
    ws = any_space(extra_tools=["program"], approval=[{"paths": ["held"]}])
    ws.data("program", code='await write_file(path="inner", content="x")')
    held = write(ws, "held", "y", turn="t")
    ws.admin.ok("POST", f"/v1/approvals/{held['approval_id']}", {"decision": "approve"})
    write(ws, "held", "y", turn="t")
    page = console().get("/session", tenant=ws.tenant, workspace="main", session_id="s")
    steps = [step.xpath(".//summary//*[@class='tool']/text()") for step in page.tree.xpath("//li/details")]
    assert steps == [["program", "write_file"], ["write_file"], ["write_file"]]  # The second is the decision.
    assert held["audit_id"] in page.address("Pending at")
    program = ws.audit(tool="program")[0]
    assert console().get(f"/audit/{program['id']}").of_class("gist") == ["inner"]


def test_a_huge_diff_is_folded_and_can_be_read_to_its_end(console, any_space):
    ws = any_space()
    ws.batch(as_calls(*[("write_file", {"path": path, "content": text}) for path, text in (("a", "1"), ("b", HUGE))]))
    operator, place = console(), {"tenant": ws.tenant, "workspace": "main", "session_id": "s"}
    page = operator.get("/session", **place)
    assert len(added(page)) < 200 and "+4,001" in page.text and "Folded:" in page.text
    parts = list(through(page.follow("Read the whole diff"), "Next part"))
    assert len(parts) == 3 and "".join(line for part in parts for line in added(part)) == HUGE.replace("\n", "")
    undo = list(through(operator.get("/undo", **place).follow("Read the whole diff"), "Next part"))
    assert "the very end" in undo[-1].text


def test_a_diff_numbers_its_lines_whatever_they_and_their_encoding_are(console, any_space):
    ws = any_space(files={"a": "café\n-- old\nend\n".encode("cp1252")})
    ws.data("edit_file", path="a", old_string="-- old", new_string="++ new\n@@ -1 +1 @@")
    page = console().get("/changes", tenant=ws.tenant, workspace="main", session_id="s")
    assert [[cell.text_content() for cell in row] for row in page.tree.xpath("//tr[th]")] == [
        ["1", "1", "", "café"],
        ["2", "", "−", "-- old"],
        ["", "2", "+", "++ new"],
        ["", "3", "+", "@@ -1 +1 @@"],
        ["3", "4", "", "end"],
    ]


def test_an_undo_shows_its_conflicts_and_overwrites_only_when_told(console, any_space):
    ws = any_space(files={"a": "first\n"})
    write(ws, "a", "the agent's\n")
    ws.put("a", "a person's\n")
    operator, place = console(), {"tenant": ws.tenant, "workspace": "main", "session_id": "s"}
    page = operator.get("/undo", **place)
    assert "Something else has changed 1 of them" in page.text and added(page) == ["first"]
    refused = page.submit("Undo these changes")
    assert refused.status == 409 and '"a"' in refused.error_beside("force") and ws.get("a") == b"a person's\n"
    ws.put("a", "unseen\n")
    renewed = refused.submit("Undo these changes", {"force": "on"})
    assert "changed since that preview" in renewed.text and "unseen" in renewed.text and ws.get("a") == b"unseen\n"
    for _ in range(2):
        assert "Undone." in renewed.submit("Undo these changes", {"force": "on"}).text
    assert ws.get("a") == b"first\n"
    assert "nothing left to undo" in operator.get("/undo", **place).text


def test_a_forced_undo_overwrites_no_conflict_that_was_not_shown(console, any_space):
    ws = any_space(files={"a": b"\0first", "b": b"\0first"})
    ws.batch(as_calls(*[("write_file", {"path": path, "content": "the agent's"}) for path in "ab"]))
    ws.put("a", b"\0seen")
    page = console().get("/undo", tenant=ws.tenant, workspace="main", session_id="s")
    ws.put("b", b"\0unseen")
    assert "changed 2 of them" in page.submit("Undo these changes", {"force": "on"}).text
    assert ws.get("b") == b"\0unseen"


def test_no_address_hides_a_change_beside_the_button_that_makes_it(console, any_space):
    ws, operator = any_space(approval=[{"paths": ["held"]}]), console()
    write(ws, "a", "1")
    write(ws, "b", "2")
    held = write(ws, "held", "mind this")
    assert added(operator.get(f"/approvals/{held['approval_id']}", part=2)) == ["mind this"]
    place = {"tenant": ws.tenant, "workspace": "main", "session_id": "s"}
    assert operator.get("/undo", path="neither", **place).of_class("path") == ["a", "b"]
    one = operator.get("/undo", path="a", **place)
    assert one.of_class("path") == ["a"] and one.of_class("effects") == ["delete b"]


def test_a_change_of_encoding_alone_is_not_an_empty_diff(console, any_space):
    ws = any_space(files={"a": "café\n".encode("cp1252")})
    ws.admin.ok("PUT", f"{MAIN}/files/a", "café\n".encode(), {"Toolkeep-Session-Id": "s"})
    assert "its bytes change" in console().get("/undo", tenant=ws.tenant, workspace="main", session_id="s").text


def test_invisible_characters_are_named_but_emoji_stay_whole():
    assert plain("a\u3164\ufe01\U000e0100") == "a⟨U+3164⟩⟨U+FE01⟩⟨U+E0100⟩"
    assert plain("a\u200c\u200d\u200c\u200d") == "a\u200c\u200d⟨U+200C⟩⟨U+200D⟩"
    assert plain(flaming_heart := "\u2764\ufe0f\u200d\U0001f525") == flaming_heart


def test_a_failed_verification_says_why_and_links_only_to_a_row_that_exists(console, any_space, database):
    ws = any_space()
    row = write(ws, "a", "1")["audit_id"]
    page = console().get("/audit", tenant=ws.tenant)
    assert "The log is intact" in page.submit("Verify now").text

    def verified_after(damage):
        sql(database, f"DO $$ BEGIN SET LOCAL session_replication_role = replica; {damage} WHERE id = '{row}'; END $$")
        return page.submit("Verify now")

    try:
        changed = verified_after("UPDATE audit_events SET tool = 'harmless'")
        assert "fails verification" in changed.text and "harmless" in changed.follow("Open the row").text
        removed = verified_after("DELETE FROM audit_events")
        assert "removed ·" in removed.text and "Open the row" not in removed.text
    finally:
        ws.operator.ok("DELETE", ws.home)


def test_an_upload_over_the_limit_names_it_and_stores_nothing(console, any_space):
    ws, most = any_space(), Limits().max_upload_bytes
    page = console().get("/files", tenant=ws.tenant, workspace="main")
    just_over = page.submit("Upload", {"name": "kept"}, files={"file": ("a", bytes(most + 1))})
    assert just_over.error_beside("file") and just_over.form("Upload")[1]["name"] == ["kept"]
    far_over = page.submit("Upload", files={"file": ("a", bytes(most + MIB))})
    assert far_over.status == 413 and "TOOLKEEP_MAX_UPLOAD_BYTES" in far_over.text and not ws.files()


def test_an_approval_says_when_its_diff_is_in_parts_and_a_denial_reaches_the_model(console, any_space):
    ws = any_space(approval=[{}])
    held = write(ws, "big", HUGE, turn="t")
    page = console().get("/approvals", tenant=ws.tenant).follow("Review")
    assert "only part 1 of 3" in page.text and "more characters" in page.text
    assert "".join(line for part in through(page, "Next part") for line in added(part)) == HUGE.replace("\n", "")
    whole = ws.admin.ok("GET", f"/v1/approvals/{held['approval_id']}")
    assert page.http.get(page.address("Download")).text == whole["diff"]
    assert page.http.get(page.address("Download in full")).json() == whole["arguments"]
    too_long = page.submit("Deny", {"reason": "x" * 2001})
    assert "2000" in too_long.error_beside("reason") and too_long.form("Deny")[1]["reason"] == ["x" * 2001]
    assert "Denied." in page.submit("Deny", {"reason": "Too long."}).text
    assert "Too long." in write(ws, "big", HUGE, turn="t")["error"]["message"]
    assert "no longer pending" in too_long.submit("Approve", {"reason": ""}).text


def test_files_upload_keep_their_versions_and_download_as_attachments(console, any_space):
    ws = any_space()
    made = write(ws, "site/page.html", "<script>1</script>")
    operator = console()
    folder = operator.get("/files", tenant=ws.tenant).follow("site")
    upload = {"file": ("page.html", b"\xff\xfe\r\n\0")}
    assert "exists" in folder.submit("Upload", files=upload).error_beside("replace")
    assert ".. segment" in folder.submit("Upload", {"name": "../x"}, files=upload).error_beside("name")
    assert folder.submit("Upload").error_beside("file") == "Choose a file."
    page = folder.submit("Upload", {"replace": "on"}, files=upload)
    assert ws.files() == {"site/page.html": b"\xff\xfe\r\n\0"}
    old = page.follow("Version 1")
    assert "<script>1</script>" in old.text and made["audit_id"] in old.address("The call that made it")
    download = page.http.get(old.address("Download"))
    assert download.content == b"<script>1</script>" and download.headers["content-disposition"].startswith(
        "attachment"
    )
    confirm = page.follow("Delete")
    assert ws.files()
    assert "The file was deleted" in confirm.submit("Delete file").text and not ws.files()


def test_a_keys_policy_binds_the_file_browser(console, any_space):
    ws = any_space(files={"open": "x", "secret": "y"}, deny_paths=["secret"], read_only=True)
    key = console(ws.new_key(scopes=["files"]).token)
    page = key.get("/files", workspace="main")
    assert page.of_class("name") == ["open"]
    assert key.http.get(link("/file/download", workspace="main", path="secret")).status_code == 403
    assert "read-only" in page.submit("Upload", files={"file": ("new", b"x")}).error_beside("name")


def test_a_folder_lists_each_entry_once_however_large_its_neighbours_are(console, any_space):
    ws, loose = any_space(), [f"f{number:03}" for number in range(120)]
    paths = ["a.txt", *(f"a/{number}" for number in range(520)), "a0", *loose]
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(dict.fromkeys(paths, b"x")))
    pages = list(through(console().get("/files", tenant=ws.tenant, workspace="main"), "Next page"))
    assert [name for page in pages for name in page.of_class("name")] == ["a", "a.txt", "a0", *loose]
    assert "≥ 499 files" in pages[0].text


def test_a_file_is_previewed_by_what_it_is(console, any_space):
    picture = io.BytesIO()
    Image.new("RGB", (1, 1)).save(picture, "PNG")
    files = {"a.png": picture.getvalue(), "a.svg": "<svg/>", "bin": b"\0", "empty": "", "long": HUGE}
    ws, operator = any_space(files=files), console()
    pages = {path: operator.get("/file", tenant=ws.tenant, workspace="main", path=path) for path in files}
    assert [path for path, page in pages.items() if page.tree.xpath("//main//img")] == ["a.png"]
    for path, said in {"a.svg": "<svg/>", "bin": "binary", "empty": "is empty", "long": "only the start"}.items():
        assert said in pages[path].text


def test_pages_say_which_files_are_executable_and_what_changed_that(console, any_space):
    ws = any_space({"plain": "x"})
    place, operator = {"tenant": ws.tenant, "workspace": "main"}, console()
    for content, note, effect in [
        ("#!/bin/sh", "new executable file", "executable"),
        ("x", "no longer", "not executable"),
    ]:
        audit_id = write(ws, "go", content)["audit_id"]
        assert note in operator.get("/changes", audit_id=audit_id, **place).of_class("note-line")[0]
        assert effect in operator.get(f"/audit/{audit_id}").of_class("badge")
        assert operator.get("/files", **place).of_class("badge").count("executable") == (content != "x")
        assert ("· executable" in operator.get("/file", path="go", **place).text) == (content != "x")
