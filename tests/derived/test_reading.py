"""`read_file` and the other readers, on documents."""

import base64
import io
import json

import pytest
from PIL import Image

from tests.documents.test_mail import properties
from tests.support import documents as make
from tests.support import pdfs
from tests.support.compound_files import compound_file
from tests.support.documents import SCAN
from tests.support.spaces import as_calls, error_message
from toolkeep.client import Toolkeep
from toolkeep.client.deepagents import ToolkeepBackend

SECRET = "DB_PASSWORD=hunter2hunter2"
EDITOR = "str_replace_based_edit_tool"


def report(pages, lines=3):
    return make.pdf(*("\n".join(f"page {n} line {m}" for m in range(lines)) for n in range(1, pages + 1)))


def rows(page):
    return {int(number): text for number, text in (row.split("\t", 1) for row in page["content"].split("\n"))}


def follow(ws, **arguments):
    """Every result, as a model gets them by doing what `truncated` tells it to."""
    results = [ws.call("read_file", arguments)]
    while (page := results[-1]["data"])["truncated"]:
        rest = {"offset": page["next_offset"], "column": page["next_column"]}
        results.append(ws.call("read_file", arguments | rest))
    return results


def all_rows(ws, **arguments):
    return [row for result in follow(ws, **arguments) for row in rows(result["data"]).items()]


def test_a_document_is_read_as_text_and_downloaded_as_it_is(space):
    files = {
        "a.pdf": make.pdf("Notice period"),
        "a.docx": make.docx("Notice period"),
        "a.pptx": make.pptx("Notice period"),
        "a.xlsx": make.xlsx({"Terms": [["Notice period", 30]]}),
        "a.eml": make.eml("Notice period"),
        "a.rtf": make.rtf("Notice period"),
        "a.ipynb": make.notebook("# Notice period"),
        "no NUL.pdf": pdfs.pdf(words="Notice period"),
    }
    ws = space(files)
    for path in files:
        page = ws.data("read_file", path=path)
        [line] = [number for number, text in rows(page).items() if "Notice period" in text]
        assert "Notice period" in ws.data("read_file", path=path, offset=line, limit=1)["content"]
        assert ws.data("grep", pattern="Notice period", path=path)["matches"] == [f"{path}:{line}:{rows(page)[line]}"]
        assert ("raw=true" in page.get("notice", "")) == path.endswith((".eml", ".rtf", ".ipynb")), path
    assert ws.files() == files
    assert ws.usage()["bytes"] == sum(map(len, files.values()))


@pytest.mark.parametrize("most_bytes", [512, 65536])
def test_pages_keep_the_documents_line_numbers_and_end_where_asked(any_space, most_bytes):
    ws = any_space({"a.pdf": report(5, lines=12)}, max_result_bytes=most_bytes)
    whole = all_rows(ws, path="a.pdf")
    assert [number for number, _ in whole] == list(range(1, 66))
    for pages, wanted in {"1": [1], "3": [3], " 2 - 4 ": [2, 3, 4], "4-": [4, 5], "4-99": [4, 5], 5: [5]}.items():
        expected = whole[13 * (wanted[0] - 1) : 13 * wanted[-1]]
        assert all_rows(ws, path="a.pdf", pages=pages) == all_rows(ws, path="a.pdf", pages=pages, limit=7) == expected
    first = ws.data("read_file", path="a.pdf", pages="2-3", limit=2)
    assert (first["offset"], first["total_pages"], first["notice"]) == (14, 5, 'Continue with pages="2-3" offset=16.')


def test_pages_picks_slides_and_sheets_too(any_space):
    ws = any_space({"a.pptx": make.pptx("one", "two", "three"), "a.xlsx": make.xlsx({"A": [["one"]], "B": [["two"]]})})
    for path in ("a.pptx", "a.xlsx"):
        content = ws.data("read_file", path=path, pages="2")["content"]
        assert ("one" in content, "two" in content, "three" in content) == (False, True, False)


def test_bad_arguments_say_what_to_do(any_space):
    ws = any_space({"a.pdf": report(3), "a.docx": make.docx("x"), "a.txt": "x", "a.ipynb": make.notebook("x")})
    for path, arguments, said in [
        *(("a.pdf", {"pages": pages}, '"3" or "2-5"') for pages in ("0", "3-2", "1,3", "-2", "two", "9" * 5000)),
        ("a.pdf", {"pages": "4"}, "page 4 is past the end"),
        ("a.pdf", {"pages": "2", "offset": 2}, "lines 5 to 8"),
        ("a.pdf", {"pages": "2", "offset": 9}, "lines 5 to 8"),
        ("a.pdf", {"offset": 99}, "12 lines"),
        ("a.docx", {"pages": "1"}, "Use offset"),
        ("a.txt", {"pages": "1"}, "Use offset"),
        ("a.docx", {"as_images": True}, "only for PDFs"),
        ("a.txt", {"as_images": True}, "only for PDFs"),
        ("a.ipynb", {"raw": True, "pages": "1"}, "leave out raw"),
    ]:
        assert said in ws.error("invalid_arguments", "read_file", path=path, **arguments)
    assert "shell" in ws.error("not_text", "read_file", path="a.docx", raw=True)
    assert ws.data("read_file", path="a.txt", raw=True, pages="", as_images=False)["content"] == "1\tx"


def test_each_scanned_page_comes_once_as_a_picture(any_space):
    ws = any_space({"a.pdf": make.pdf("typed", *[SCAN] * 12, "typed again")})
    first, second = follow(ws, path="a.pdf")
    assert (len(first["parts"]), len(second["parts"])) == (10, 2)
    assert "pages 12, 13." in second["data"]["notice"]
    assert [*rows(first["data"]), *rows(second["data"])] == list(range(1, first["data"]["total_lines"] + 1))
    assert Image.open(io.BytesIO(base64.b64decode(first["parts"][0]["data"]))).convert("L").getextrema() == (0, 255)
    assert [len(ws.call("read_file", {"path": "a.pdf", "pages": n}).get("parts", [])) for n in ("1", "2")] == [0, 1]


def test_any_page_can_be_seen_as_a_picture(any_space):
    ws = any_space({"a.pdf": report(14)})
    first, second = follow(ws, path="a.pdf", pages="2-13", as_images=True)
    assert (len(first["parts"]), len(second["parts"])) == (10, 2)
    assert 'Continue with pages="2-13" as_images=true offset=45.' in first["data"]["notice"]
    assert "of page 2." in ws.data("read_file", path="a.pdf", offset=7, limit=1, as_images=True)["notice"]


def test_an_unreadable_document_is_named_with_its_cause(space):
    ws = space({"cut.docx": make.docx("x")[:3000], "locked.pdf": make.pdf("x", password="p")})
    assert '"cut.docx" is damaged' in ws.error("invalid_document", "read_file", path="cut.docx")
    assert '"locked.pdf" is locked with a password' in ws.error("invalid_document", "read_file", path="locked.pdf")


def test_an_unreadable_document_can_be_deleted_where_reading_comes_first(any_space):
    ws = any_space({"cut.docx": make.docx("x")[:3000]}, require_read_before_write=True)
    ws.error("invalid_document", "read_file", path="cut.docx")
    ws.data("delete_file", path="cut.docx")


def test_what_only_has_a_documents_name_is_read_as_what_it_is(any_space):
    photo = make.saved(lambda buffer: Image.new("RGB", (8, 8)).save(buffer, "JPEG"))
    conflict = '{\n<<<<<<< HEAD\n "cells": []'
    ws = any_space({"a.xls": "a,b\r\n".encode("utf-16"), "a.ipynb": conflict, "a.pdf": photo, "empty.docx": ""})
    plain = ws.data("read_file", path="a.xls")
    assert (plain["content"], plain["encoding"], "notice" in plain) == ("1\ta,b", "utf-16-le", False)
    broken = ws.data("read_file", path="a.ipynb")
    assert list(rows(broken).values()) == conflict.split("\n")
    assert '"a.ipynb" is damaged' in broken["notice"]
    assert ws.call("read_file", {"path": "a.pdf"})["parts"][0]["media_type"] == "image/jpeg"
    assert "is empty" in ws.data("read_file", path="empty.docx")["notice"]


def test_secrets_and_hidden_paths_stay_hidden(any_space):
    files = {"a.pdf": make.pdf(SECRET, SCAN), "a.eml": make.eml(SECRET), "hr/b.pdf": make.pdf(SECRET, SCAN)}
    ws = any_space(files, redact_secrets=True, deny_paths=["hr/**"])
    for path in ("a.pdf", "a.eml"):
        result = ws.call("read_file", {"path": path})
        assert "DB_PASSWORD=[REDACTED]" in result["data"]["content"]
        assert "hunter2" not in json.dumps(result) and "parts" not in result
    assert "Scanned pages are not shown" in ws.data("read_file", path="a.pdf")["notice"]
    assert "redact_secrets" in ws.error("path_not_allowed", "read_file", path="a.pdf", as_images=True)
    ws.error("path_not_allowed", "read_file", path="hr/b.pdf")


def test_the_log_masks_a_part_of_a_document_by_what_surrounds_it(any_space):
    ws = any_space({"a.pdf": make.pdf("cover", SECRET, "end")})
    for arguments in ({}, {"pages": "2"}, {"offset": 4, "column": 13}):
        assert "hunter2" in ws.data("read_file", path="a.pdf", **arguments)["content"]
    logged = [ws.admin.ok("GET", f"/v1/audit/{row['id']}") for row in ws.audit(tool="read_file")]
    assert [("REDACTED" in row, "hunter2" in row) for row in map(json.dumps, logged)] == [(True, False)] * 3


def test_a_dry_run_reads_the_document_that_it_staged(any_space):
    ws = any_space()
    calls = as_calls(
        ("write_file", {"path": "a.ipynb", "content": make.notebook("plot(sales)").decode()}),
        ("move_file", {"source": "a.ipynb", "destination": "b.ipynb"}),
        ("read_file", {"path": "b.ipynb"}),
    )
    content = ws.batch(calls, dry_run=True)[2]["data"]["content"]
    assert "plot(sales)" in content and make.PLOT not in content


def test_readers_that_go_on_to_edit_get_the_source(any_space):
    source = make.notebook("plot(sales)")
    ws = any_space(
        {"memories/a.ipynb": source, "memories/a.docx": make.docx("Dear Ann")},
        extra_tools=[EDITOR, "memory", "program"],
    )
    raw = ws.data("read_file", path="memories/a.ipynb", raw=True)
    assert list(rows(raw).values()) == source.decode().split("\n")
    for tool in (EDITOR, "memory"):
        assert ws.data(tool, command="view", path="/memories/a.ipynb").items() >= raw.items()
        assert "Dear Ann" in ws.data(tool, command="view", path="/memories/a.docx")["content"]
    assert ws.data("program", code='await read_text("memories/a.ipynb")')["value"] == source.decode()
    assert "Dear Ann" in ws.data("program", code='await read_file(path="memories/a.docx")')["value"]["content"]
    refused = ws.call("program", {"code": 'await read_text("memories/a.docx")'})
    assert "read_file shows" in error_message(refused, "program_failed")


def test_deepagents_gets_sources_to_edit_and_never_text_in_place_of_bytes(any_space, server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    source = make.notebook("plot(sales)") + b"\n"
    ws = any_space({"a.ipynb": source, "a.docx": make.docx("Dear Ann"), "a.pdf": make.pdf("one", SCAN, "three")})
    with Toolkeep(server.url, ws.agent.token) as client:
        backend = ToolkeepBackend(client, "main", session_id="s")
        assert backend.read("/a.ipynb").file_data["content"] == source.decode()
        assert backend.read("/a.docx").file_data["content"] == "Dear Ann\n"
        assert backend.read("/a.pdf", limit=2).error.endswith("Continue with offset=2.\n1\t[Page 1]\n2\tone")
        assert backend.read("/a.pdf", 2).error.endswith("5\tthree")
        downloads = backend.download_files(["/a.ipynb", "/a.docx"])
        assert [each.content or each.error for each in downloads] == [source, "not_text"]


def test_deepagents_greps_the_lines_that_it_reads(any_space, server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    files = {
        "a.ipynb": make.notebook("x = 1", 'plot("sales")\ny = 2\nplot("sales")'),
        "a.eml": b'From: a@example.com\nX-Mailer: Pine\n\nHello\nSee "sales"\n',
    }
    with Toolkeep(server.url, any_space(files).agent.token) as client:
        backend = ToolkeepBackend(client, "main", session_id="s")
        places = [(match["path"], match["line"]) for match in backend.grep('"sales"').matches]
        assert len(set(places)) == 3
        assert all("sales" in backend.read(path, line - 1, 1).file_data["content"] for path, line in places)


def test_a_document_with_a_text_files_name_is_searched(any_space):
    rows = {"S": [["needle"]]}
    found = {"a.csv": make.xlsx(rows), "b.csv": make.xls(rows), "c.txt": make.pdf("needle")}
    found |= {"d.md": make.docx("needle"), "e.json": make.odt("needle"), "f.csv": b"needle,1\n"}
    ws = any_space(found | {"g.txt": b"\0needle"}, extra_tools=["bash"])
    ws.data("bash", command="cp a.csv h.txt")
    result = ws.call("grep", {"pattern": "needle", "output_mode": "files_with_matches"})["data"]
    assert (result["files"], result["truncated"]) == ([*found, "h.txt"], False)
    assert "| needle |" in ws.call("read_file", {"path": "a.csv"})["data"]["content"]


def test_a_search_names_a_mail_whose_attachments_have_words(any_space):
    attached = {"a.eml": "Lease.PDF", "b.eml": "rows.csv", "c.eml": "logo.png", "d.eml": "smime.p7s", "e.eml": "a.vcf"}
    files = {path: make.eml("Hello", attachments={name: b"needle"}) for path, name in attached.items()}
    attachment = {"__attach_version1.0_#00000000": properties({0x3707001F: "a.docx", 0x37010102: b"needle"}, 8)}
    ws = any_space(files | {"f.msg": compound_file(properties({0x1000001F: "Hello"}, 32, **attachment))})
    notice = 'Not searched in full: "a.eml" has attachments that were not searched. Likewise "b.eml", "f.msg".'
    for tool, arguments in [("grep", {"pattern": "needle"}), ("search", {"query": "needle"})] * 2:
        assert ws.call(tool, arguments)["data"]["notice"] == notice


def test_a_document_is_searched_or_named_whatever_it_is_called(any_space):
    rows = {"S": [["needle"]]}
    found = {
        "2301.00774": make.pdf("needle"),
        "b.docx.bak": make.docx("needle"),
        "c": make.xlsx(rows),
        "d.bin": make.xls(rows),
        "e": make.pptx("needle"),
        "f": make.odt("needle"),
        "g": make.epub("<p>needle</p>"),
    }
    ws = any_space(found | {"h.pages": b"\0needle", "i": b"\0needle", "j.ipynb": make.notebook("x")})
    result = ws.call("grep", {"pattern": "needle", "output_mode": "files_with_matches"})["data"]
    assert result["files"] == list(found)
    assert result["notice"].startswith('Not searched in full: "h.pages" is in a format that cannot be read')
    assert ws.call("read_file", {"path": "j.ipynb"})["data"]["content_type"] == "application/x-ipynb+json"
