import difflib
import random

import lark
import pytest

from tests.support.source_tree import stdlib_sources, tar_of, untar
from tests.support.spaces import MAIN
from toolkeep.text.patch import GRAMMAR

TOOLS = ["apply_patch", "append_file"]


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


CLASSES = b"class A:\n    def f(self):\n        pass\nclass B:\n    def f(self):\n        pass\n    x = 1\n"


@pytest.mark.parametrize(
    ("before", "hunks", "after"),
    [
        (b"a\r\nc\r\n", ["@@", " a", "+b", " c"], b"a\r\nb\r\nc\r\n"),
        (b"a\nb\r\nc\n", [" a", "-b", "+B", "+B2", " c"], b"a\nB\r\nB2\r\nc\n"),
        (b"a\nb", ["@@", "-a", "+A"], b"A\nb"),
        (b"a\r\nb", ["@@", "+c"], b"a\r\nb\r\nc"),
        (b"a\nb", ["@@", " a", "-b"], b"a"),
        (b"a\nc\n", ["@@ -1,0 +2 @@", "+b"], b"a\nb\nc\n"),
        (b"f:\n 1\ng:\n 1\n", ["@@ -4 +4 @@ g:", "- 1", "+ 2"], b"f:\n 1\ng:\n 2\n"),
        (b"f:\n 1\n 2\ng:\n 2\n", [" f:", "- 1", "@@ f:", "- 2"], b"f:\ng:\n 2\n"),
        (b"c U:\n a\n b\nc UX:\n b\n", ["@@ c U", "- a", "@@ c U", "- b"], b"c U:\nc UX:\n b\n"),
        (b"", ["@@", "+first"], b"first\n"),
        (b"a\rb", [" a", "-b", "+B", "+C"], b"a\rB\rC"),
        (b"a\nx\nb\nx\n", ["@@ -4 +4 @@", "-x", "+y"], b"a\nx\nb\ny\n"),
        (b"x\na\nb\nc\nx\nd\n", ["@@ -6 +6 @@", "-x", "+y"], b"x\na\nb\nc\ny\nd\n"),
        (b"x\na\nb\nc\nx\nd\n", ["@@ -2 +2 @@", "-x", "+y"], b"y\na\nb\nc\nx\nd\n"),
        (b"x\nx\nx\nx\n", ["@@ -2 +2,2 @@", "-x", "+1", "+2", "@@ -4 +5 @@", "-x", "+3"], b"x\n1\n2\nx\n3\n"),
        (b"a\nb\n", ["@@ -90 +90 @@", "-a", "+A"], b"A\nb\n"),
        (b"a\n", ["--- a/f", "+++ b/f", "@@ -1 +1 @@", "-a", "+b"], b"b\n"),
        (b"a\n", ["diff --git a/f b/f", "index 1a..2b 100644", "--- a/f", "+++ b/f", "-a", "+b"], b"b\n"),
        (b"-- a\n", ["--- a", "+++ b"], b"++ b\n"),
        (b"[one]\n[two]\n", ["@@ [one]", "+k=v"], b"[one]\nk=v\n[two]\n"),
        (b"x\nx\nx\n", ["@@", "-x", "+1", "@@", "-x", "+2"], b"1\n2\nx\n"),
        (b"x\ny\nx\n", ["@@", "-x", "+last", "*** End of File"], b"x\ny\nlast\n"),
        (b"a\n\nb\n", ["@@ -1,3 +1,3 @@", " a", "", "-b", "+B", ""], b"a\n\nB\n"),
        (
            CLASSES,
            ["@@ class B", "@@ def f(self):", "-        pass", "+        go"],
            CLASSES.replace(b"pass\n    x", b"go\n    x"),
        ),
        (
            CLASSES,
            ["@@ class B:", " class B:", "+    y = 0", "@@ class B:", "-    x = 1"],
            CLASSES.replace(b"B:\n", b"B:\n    y = 0\n")[:-10],
        ),
        (b"\xef\xbb\xbfa\n", ["-a", "+b"], b"\xef\xbb\xbfb\n"),
        (b"K\xf6ln\x0c\nx\n", [" K\u00f6ln\x0c", "-x", "+\u20ac"], b"K\xf6ln\x0c\n\x80\n"),
        (b"*** End Patch\n@@\n", [" *** End Patch", "-@@", "+*** Add File: x"], b"*** End Patch\n*** Add File: x\n"),
    ],
)
def test_where_a_hunk_goes_and_what_it_keeps(any_space, before, hunks, after):
    ws = any_space({"f": before}, extra_tools=TOOLS)
    assert ws.data("apply_patch", input=patch("*** Update File: f", *hunks)) == {"paths": ["f"]}
    assert ws.files() == {"f": after}


MANY = patch(
    *("*** Add File: new.md", "+hello", "+"),
    *("*** Update File: a", "*** Move to: d/a", "@@", "-1", "+one"),
    *("*** Update File: b", "*** Move to: ./b", "@@", "-2", "+two"),
    *("*** Update File: image", "*** Move to: moved"),
    *("*** Delete File: c", "*** Add File: c/inside"),
)


@pytest.mark.parametrize(
    "wrapped",
    [MANY, f"apply_patch <<'EOF'\n{MANY}\nEOF\n".replace("\n", "\r\n"), f"```\n{MANY}\n```"],
    ids=["plain", "heredoc", "fence"],
)
def test_one_patch_changes_many_files(space, wrapped):
    ws = space({"a": "1\n", "b": "2\n", "c": "3\n", "image": b"\0"}, extra_tools=TOOLS)
    result = ws.call("apply_patch", {"input": wrapped})
    assert result["data"]["paths"] == ["new.md", "d/a", "b", "moved", "c", "c/inside"]
    assert [effect["op"] for effect in result["effects"]] == [
        "create",
        "rename",
        "modify",
        "rename",
        "delete",
        "create",
    ]
    assert ws.files() == {"new.md": b"hello\n\n", "d/a": b"one\n", "b": b"two\n", "moved": b"\0", "c/inside": b""}


@pytest.mark.parametrize(
    ("lines", "code", "says"),
    [
        (
            ["*** Update File: b", "@@", "-one", "@@", "-\ttwo"],
            "patch_mismatch",
            ['"b"', "Hunk 2 of 2", "line 2", "indentation"],
        ),
        (["*** Update File: b", "@@", "-two", "@@", "-one"], "patch_mismatch", ["Hunk 2", "file's order"]),
        (["*** Update File: b", "@@", "-on"], "patch_mismatch", ["Hunk 1"]),
        (["*** Update File: b", "@@ nowhere", "+x"], "patch_mismatch", ["anchor", "nowhere"]),
        (["*** Update File: b", "-one", "*** End of File"], "patch_mismatch", ["end of the file"]),
        (["*** Update File: b", "@@", "no mark"], "invalid_arguments", ["Line 5", "no mark"]),
        (["*** Update File: b"], "invalid_arguments", ["no hunk"]),
        (["*** Add File: n", "no plus"], "invalid_arguments", ["Line 4"]),
        (["*** Add File: b", "+x"], "file_exists", ['"b"']),
        (["*** Update File: b", "*** Move to: c"], "file_exists", ['"c"']),
        (["*** Delete File: absent"], "file_not_found", ["absent"]),
        (["*** Add File: ../x"], "invalid_path", [".."]),
        (["*** Add File: .env"], "path_not_allowed", [".env"]),
        (["*** Add File: b/x"], "path_conflict", ['"b"']),
    ],
)
def test_a_patch_that_does_not_apply_says_where_and_changes_nothing(any_space, lines, code, says):
    files = {"a": b"", "b": b"one\ntwo\n", "c": b""}
    ws = any_space(files, extra_tools=TOOLS, hide_hidden_paths=True)
    message = ws.error(code, "apply_patch", input=patch("*** Delete File: a", *lines))
    assert [part for part in says if part not in message] == [], message
    assert ws.files() == files


def test_a_patch_without_its_end_is_truncated_and_a_loose_one_needs_the_policy(any_space):
    ws = any_space({"f": "it\u2019s  \nold\n"}, extra_tools=TOOLS)
    loose = patch("*** Update File: f", " it's", "-old", "+new")
    ws.error("arguments_truncated", "apply_patch", input=loose[:-15])
    ws.error("patch_mismatch", "apply_patch", input=loose)
    ws.set_policy(loose_edits=True)
    ws.data("apply_patch", input=loose)
    assert ws.get("f").decode() == "it\u2019s  \nnew\n"


def hunks_between(old, new):
    """Each hunk has as much context before it as makes its first match the right one."""
    done = 0
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(3):
        start, stop = group[0][1], group[-1][2]
        while any(old[at : at + stop - start] == old[start:stop] for at in range(done, start)):
            start -= 1
        yield "@@"
        yield from (f" {line}" for line in old[start : group[0][1]])
        for tag, old_start, old_stop, new_start, new_stop in group:
            yield from (f"{' ' if tag == 'equal' else '-'}{line}" for line in old[old_start:old_stop])
            yield from (f"+{line}" for line in new[new_start:new_stop] if tag != "equal")
        done = stop


def test_patches_of_random_changes_to_real_files_reproduce_them(space):
    chance, parser = random.Random(3), lark.Lark(GRAMMAR, parser="lalr")
    usable = [(p, d) for p, d in stdlib_sources().items() if 500 < len(d) < 30_000 and d.isascii() and b"\r" not in d]
    before, after, sections = {}, {}, []
    for path, data in chance.sample(usable, 60):
        old = data.decode().removesuffix("\n").split("\n")
        new = list(old)
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(new) + 1)
            new[at : at + chance.randrange(4)] = chance.choices([*old, "# \u00e9"], k=chance.randrange(4))
        ending = chance.choice(["\n", "\r\n"])
        last = chance.choice([ending, ending * (not (old[-1] and new[-1]))])
        before[path], after[path] = ((ending.join(lines) + last).encode() for lines in (old, new))
        sections += [[f"*** Update File: {path}", *hunks_between(old, new)]] * (old != new)
    ws = space(extra_tools=TOOLS)
    ws.admin.ok("POST", f"{MAIN}/archive", tar_of(before))
    for start in range(0, len(sections), 5):
        text = patch(*(line for section in sections[start : start + 5] for line in section))
        parser.parse(text)
        ws.data("apply_patch", input=text)
    assert untar(ws.admin.send("GET", f"{MAIN}/archive").content) == after


def test_the_grammar_takes_every_kind_of_section_and_no_stray_line():
    parser = lark.Lark(GRAMMAR, parser="lalr")
    parser.parse(MANY)
    with pytest.raises(lark.UnexpectedInput):
        parser.parse(patch("*** Add File: a", "no plus"))


def test_append_creates_then_continues_in_the_files_own_form(space):
    ws = space({"win.log": "a\r\n".encode("utf-16"), "bin": b"\0"}, extra_tools=TOOLS, max_file_bytes=20)
    results = [ws.call("append_file", {"path": "log", "content": content}) for content in ("one", " two\n")]
    assert [(each["data"]["size"], each["effects"][0]["op"]) for each in results] == [(3, "create"), (8, "append")]
    ws.data("append_file", path="win.log", content="b\n")
    ws.error("not_text", "append_file", path="bin", content="x")
    ws.error("file_too_large", "append_file", path="log", content="x" * 13)
    assert ws.files() == {"log": b"one two\n", "win.log": "a\r\nb\r\n".encode("utf-16"), "bin": b"\0"}


def test_a_hunk_whose_anchor_lies_behind_is_not_applied_somewhere_else(any_space):
    ws = any_space({"f": "a:\n 1\nb:\n 2\nc:\n 1\n"}, extra_tools=TOOLS)
    out_of_order = patch("*** Update File: f", "@@ b:", "- 2", "@@ a:", "- 1")
    assert "Hunk 2" in ws.error("patch_mismatch", "apply_patch", input=out_of_order)
