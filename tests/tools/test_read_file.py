import json

import pytest

from tests.support.source_tree import tar_of
from tests.support.spaces import MAIN


def wire_size(value):
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


@pytest.mark.parametrize(
    ("data", "content", "encoding"),
    [
        (b"one\r\ntwo\r\n", "1\tone\n2\ttwo", "utf-8"),
        (b"\xef\xbb\xbfname;age\n", "1\tname;age", "utf-8"),
        (b"Gr\xfc\xdfe \x80\n", "1\tGr\u00fc\u00dfe \u20ac", "windows-1252"),
        ("\ufefflog\r\n\r\nend".encode("utf-16-le"), "1\tlog\n2\t\n3\tend", "utf-16-le"),
        ("\ufefflog".encode("utf-16-be"), "1\tlog", "utf-16-be"),
        ("p\x0bq\x0cr\x1cs\x85t\u2029u\rv\nw".encode(), "1\tp\x0bq\x0cr\x1cs\x85t\u2029u\rv\n2\tw", "utf-8"),
        (b"\n", "1\t", "utf-8"),
        (b"", "", "utf-8"),
    ],
)
def test_files_as_people_save_them(space, replica, data, content, encoding):
    page = space({"f.txt": data}).via(replica).data("read_file", path="f.txt")
    assert (page["content"], page["encoding"], page["size"]) == (content, encoding, len(data))
    assert page["total_lines"] == (content.count("\n") + 1 if content else 0)
    assert (page["truncated"], page["next_offset"], page["next_column"]) == (False, None, None)
    assert ("guess" in page.get("notice", "")) == (encoding == "windows-1252")


def test_a_binary_file_is_named_as_such(space):
    assert "image/png" in space({"a.png": b"\x89PNG\0\xff"}).error("not_text", "read_file", path="a.png")


def test_a_page_stops_at_2000_lines_and_says_how_to_go_on(space):
    ws = space({"long": "l\n" * 2001, "exact": "l\n" * 2000})
    page = ws.data("read_file", path="long")
    assert (page["truncated"], page["next_offset"], page["total_lines"]) == (True, 2001, 2001)
    assert "offset=2001" in page["notice"]
    assert ws.data("read_file", path="exact")["truncated"] is False
    assert ws.data("read_file", path="long", offset=1999, limit=2)["content"] == "1999\tl\n2000\tl"
    assert "2001 lines" in ws.error("invalid_arguments", "read_file", path="long", offset=2002)


@pytest.mark.parametrize(("cap", "repeats"), [(65536, 30_000), (512, 200)])
def test_pages_fit_their_caps_and_hold_every_byte_once(space, cap, repeats):
    lines = ["first", '\u20ac"\t' * repeats, "", "x" * repeats, "last"]
    ws = space({"f.txt": "\r\n".join(lines).encode("cp1252")}, max_result_bytes=cap)
    got, position = {}, {}
    while True:
        page = ws.data("read_file", path="f.txt", **position)
        assert wire_size(page) <= cap
        assert wire_size(page["content"]) <= 40 * 1024
        content = page["content"]
        if (page["next_column"] or 1) > 1:
            assert "cut notice" in ws.error("invalid_arguments", "write_file", path="f.txt", content=content + "\n")
            content = content[: content.rindex(" [")]
        for number, text in (row.split("\t", 1) for row in content.split("\n")):
            got[number] = got.get(number, "") + text
        if not page["truncated"]:
            break
        position = {"offset": page["next_offset"], "column": page["next_column"]}
    assert list(got.values()) == lines


def test_a_missing_file_suggests_visible_paths_spelled_exactly(space):
    shot = "Screenshot at 9.41\u202fAM.png"
    ws = space({"docs/Guide.md": "", "docs/.guide.md": "", shot: ""}, hide_hidden_paths=True)
    for wrong in ("guide.md", "docs/guid.md"):
        assert ws.error("file_not_found", "read_file", path=wrong).endswith("Similar paths: docs/Guide.md")
    assert shot in ws.error("file_not_found", "read_file", path="Screenshot at 9.41 AM.png")
    assert "folder" in ws.error("file_not_found", "read_file", path="docs")


@pytest.mark.slow
def test_a_missing_path_gets_its_hint_in_a_large_workspace_too(any_space):
    ws = any_space()
    files = {f"data/{n}.txt": b"" for n in range(20_100)} | {"zoo/keepers/rota.md": b""}
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(files))
    assert "Similar paths: zoo/keepers/rota.md" in ws.error("file_not_found", "read_file", path="rota.md")
    assert "That is a folder" in ws.error("file_not_found", "read_file", path="zoo/keepers")
