"""No editing tool destroys a document."""

import json

import pytest

from tests.support import documents as make
from tests.support import pdfs
from tests.support.spaces import file_url
from toolkeep.core.limits import Limits

EDITOR = "str_replace_based_edit_tool"
TOOLS = [EDITOR, "memory", "append_file", "apply_patch"]


def edits(path, old, new):
    added = new.replace("\n", "\n+")
    patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{added}\n*** End Patch"
    return [
        ("edit_file", {"path": path, "old_string": old, "new_string": new}),
        ("multi_edit", {"path": path, "edits": [{"old_string": old, "new_string": new}]}),
        ("apply_patch", {"input": patch}),
        *((tool, {"command": "str_replace", "path": path, "old_str": old, "new_str": new}) for tool in TOOLS[:2]),
    ]


def additions(path, text):
    inserts = ((tool, {"command": "insert", "path": path, "insert_line": 1, "insert_text": text}) for tool in TOOLS[:2])
    return [("append_file", {"path": path, "content": text}), *inserts]


def rewrites(path, text):
    return [
        ("write_file", {"path": path, "content": text}),
        (EDITOR, {"command": "create", "path": path, "file_text": text}),
    ]


def view(ws, path):
    return "".join(row.split("\t", 1)[1] + "\n" for row in ws.data("read_file", path=path)["content"].split("\n"))


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.docx", make.docx("Sheet")), ("a.pdf", pdfs.pdf()), ("junk.pdf", b"\xef\xbb\xbfjunk\n" + pdfs.pdf())],
    ids=["docx", "PDF with no NUL", "PDF after junk"],
)
def test_a_binary_document_is_not_edited_as_text(any_space, name, data):
    path = f"memories/{name}"
    ws = any_space({path: data}, extra_tools=TOOLS)
    for tool, arguments in [*edits(path, "Sheet", "Page"), *additions(path, "x"), *rewrites(path, view(ws, path))]:
        assert "shell" in ws.error("not_text", tool, **arguments)
    assert ws.get(path) == data


def test_a_pdf_is_known_without_its_name_and_text_about_pdfs_stays_text(any_space):
    notes = ["%PDF-1.4 is the header\n", 'HEADER = b"%PDF-1.4\\n"\n', "It starts:\n%PDF-1.4\nand so on\n"]
    ws = any_space({"report": pdfs.pdf(), **{f"{n}.md": text for n, text in enumerate(notes)}})
    assert "application/pdf" in ws.error("not_text", "edit_file", path="report", old_string="Sheet", new_string="Page")
    for n in range(len(notes)):
        ws.data("edit_file", path=f"{n}.md", old_string="1.4", new_string="1.7")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.ipynb", make.notebook("plot(sales)")),
        ("a.eml", make.eml("See the sales", attachments={"sales.bin": b"\0\1"})),
        ("b.eml", b"Message-ID: <1@example.com>\n" + make.eml("See the sales")),
        ("a.rtf", make.rtf("The sales")),
    ],
    ids=["notebook", "mail with an attachment", "mail", "RTF"],
)
def test_extracted_text_is_not_written_over_its_source(any_space, name, data):
    path = f"memories/{name}"
    ws = any_space({path: data}, extra_tools=TOOLS)
    for text in (view(ws, path).replace("sales", "costs"), ws.data("read_file", path=path)["content"]):
        for tool, arguments in rewrites(path, text):
            assert "raw=true" in ws.error("invalid_arguments", tool, **arguments)
    assert ws.get(path) == data
    ws.data("write_file", path=path, content=data.decode().replace("sales", "costs"))
    ws.data("delete_file", path=path)
    ws.data("write_file", path=path, content="plain")
    ws.data("write_file", path=path, content="still plain")


def test_a_notebook_is_edited_through_its_source_and_stays_json(any_space):
    path, source = "memories/a.ipynb", make.notebook('plot("sales")\nshow()')
    ws = any_space({path: source}, extra_tools=TOOLS)
    assert 'plot("sales")' in view(ws, path)
    for tool, arguments in edits(path, 'plot("sales")', "pass"):
        assert "raw=true" in ws.call(tool, arguments)["error"]["message"]
    for new in ('show("all")', "show()\nsave()", r"show(r'\d')"):
        for tool, arguments in [*edits(path, '    "show()"', f'    "{new}"'), *additions(path, new)]:
            assert "raw=true" in ws.call(tool, arguments)["error"]["message"]
    assert ws.get(path) == source
    ws.data("edit_file", path=path, old_string="show()", new_string=r"show(\"all\")")
    assert json.loads(ws.get(path))["cells"][0]["source"][1] == 'show("all")'
    assert 'show("all")' in view(ws, path)


def test_a_broken_notebook_can_be_mended_in_steps(any_space):
    ws = any_space({"a.ipynb": '{\n<<<<<<<\n "cells": []\n>>>>>>>\n}'})
    for marker in ("<<<<<<<\n", ">>>>>>>\n"):
        ws.data("edit_file", path="a.ipynb", old_string=marker, new_string="")
    assert json.loads(ws.get("a.ipynb")) == {"cells": []}


def test_a_file_at_the_upload_limit_is_read_edited_moved_and_deleted(space):
    limit = Limits().max_upload_bytes
    ws = space(key={"scopes": ["call", "files"]})
    files = {
        "a.csv": (b"Sheet 1\r\n" + b"an,ordinary,row\r\n" * (limit // 17))[:limit],
        "a.ipynb": make.notebook("Sheet 1").ljust(limit),
        "a.pdf": pdfs.pdf(padding=limit - 1000).ljust(limit),
    }
    for path, data in files.items():
        assert ws.agent.ok("PUT", file_url(path), data)["size"] == limit
        assert "\tSheet 1" in ws.data("read_file", path=path)["content"]
        if path != "a.pdf":
            ws.data("edit_file", path=path, old_string="Sheet", new_string="Table")
            data = data.replace(b"Sheet", b"Table")
        ws.data("move_file", source=path, destination=f"done/{path}")
        assert ws.get(f"done/{path}") == data
        ws.data("delete_file", path=f"done/{path}")
    assert ws.files() == {}
