"""Files in older encodings and with an old Mac's line endings, through every tool that reads or edits."""

import pytest

from tests.support.legacy_text import SAMPLES

TOOLS = ["apply_patch", "append_file", "str_replace_based_edit_tool", "memory"]
PATH = "memories/f.txt"


@pytest.mark.parametrize(
    ("codec", "ending", "kept"),
    [
        ("gbk", "\n", b""),
        ("cp932", "\r\n", b"\xfb\xfc\xee\xe0"),  # One character, in both of its codes.
        ("cp1251", "\r", b""),
        ("utf-8", "\r", b""),
    ],
)
def test_reading_searching_and_every_edit(space, codec, ending, kept):
    line = SAMPLES.get(codec, "caf\u00e9 au lait").strip()
    word = line[:4]

    def file(*lines):
        return kept + "".join(each + ending for each in (line, *lines)).encode(codec)

    ws = space({PATH: file("a", "b")}, extra_tools=TOOLS)
    first = kept.decode(codec) + line
    assert ws.data("read_file", path=PATH)["content"] == f"1\t{first}\n2\ta\n3\tb"
    assert ws.data("grep", pattern=f"{word}|^b$")["matches"] == [f"{PATH}:1:{first}", f"{PATH}:3:b"]
    assert ws.data("search", query=word)["paths"] == [PATH]
    patch = f"*** Begin Patch\n*** Update File: {PATH}\n {word}\n-c\n+d\n*** End Patch"
    for name, arguments, lines in [
        ("edit_file", {"old_string": "a\nb", "new_string": f"{word}\nb"}, [word, "b"]),
        ("multi_edit", {"edits": [{"old_string": "b\n", "new_string": "c\n"}]}, [word, "c"]),
        ("apply_patch", {"input": patch}, [word, "d"]),
        ("append_file", {"content": f"{word}\n"}, [word, "d", word]),
        (TOOLS[2], {"command": "insert", "insert_line": 1, "insert_text": "0"}, ["0", word, "d", word]),
        ("memory", {"command": "str_replace", "old_str": f"d\n{word}", "new_str": "e"}, ["0", word, "e"]),
    ]:
        ws.data(name, **arguments, **({} if name == "apply_patch" else {"path": PATH}))
        assert ws.get(PATH) == file(*lines), name


def test_utf16_with_no_bom_is_named_by_reads_and_edits(space):
    ws = space({"e.log": "disk full\r\n".encode("utf-16-le")})
    assert "UTF-16" in ws.error("not_text", "read_file", path="e.log")
    assert "UTF-16" in ws.error("not_text", "edit_file", path="e.log", old_string="disk", new_string="x")
