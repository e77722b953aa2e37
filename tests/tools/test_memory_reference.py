"""The memory tool against the reference implementation in Anthropic's SDK."""

import random
import re

import pytest
from anthropic.lib.tools import ToolError
from anthropic.lib.tools._beta_builtin_memory_tool import BetaLocalFilesystemMemoryTool

FILES = ["/memories/a.md", "/memories/b", "/memories/d/c", "/memories/d/e/f/g", "/memories/d.x", "/memories/.h/i"]
FOLDERS = ["/memories/d", "/memories/d/e", "/memories/n"]
WORDS = ["one", "two", "é three", "four\tfive", "six"]


def text_of(ws, **command):
    result = ws.call("memory", command, render="text")
    return result["status"], result["error"]["message"] if result["error"] else result["text"]


def reference_text(reference, command):
    try:
        return "ok", reference.call(command)
    except ToolError as error:
        return "error", str(error)


def without_folder_sizes(text):
    """The reference gives the size of a directory's own block on disk, and we that of the files in it."""
    if not text.startswith("Here're"):
        return text
    return re.sub(r"(?m)^\S+(?=\t.*/$)|(?<=items:\n)\S+", "", text)


def files_of(root):
    """Also removes empty folders, which a workspace does not have."""
    for path in sorted(root.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    return {f"memories/{path.relative_to(root)}": path.read_bytes() for path in root.rglob("*") if path.is_file()}


def any_command(rng, files):
    path = rng.choice([*FILES, "/elsewhere/x"])
    lines = len(files.get(path[1:], b"").splitlines())
    first = rng.randint(0, max(lines, 1))
    text = "\n".join(rng.choices(WORDS, k=rng.choice([1, 2, 4, 7]))) + rng.choice(["", "\n"])
    renamed = rng.choice([FILES[:3], [FOLDERS[0], FOLDERS[2]]])
    return rng.choice(
        [
            *[{"command": "create", "path": path, "file_text": rng.choice([text, text, "", "x" * 1536])}] * 2,
            {"command": "view", "path": rng.choice([path, "/memories", *FOLDERS])},
            {"command": "view", "path": path, "view_range": [first, rng.choice([-1, first + 1, first + 3])]},
            *[{"command": "str_replace", "path": path, "old_str": rng.choice(WORDS), "new_str": text + "!"}] * 2,
            {"command": "insert", "path": path, "insert_line": rng.randint(0, lines + 1), "insert_text": text},
            {"command": "delete", "path": rng.choice([path, *FOLDERS])},
            {"command": "rename", "old_path": rng.choice(renamed), "new_path": rng.choice(renamed)},
        ]
    )


def test_the_model_reads_the_same_words_and_the_files_are_the_same(any_space, tmp_path):
    ws, reference = any_space(extra_tools=["memory"]), BetaLocalFilesystemMemoryTool(str(tmp_path))
    rng, files, seen = random.Random(18), {}, set()
    for step in range(500):
        command = any_command(rng, files)
        (status, ours), (wanted, theirs) = text_of(ws, **command), reference_text(reference, command)
        if "did not appear verbatim" in ours:
            ours = ours.split("\n")[0]  # We go on to name the nearest text.
        assert (status, without_folder_sizes(ours)) == (wanted, without_folder_sizes(theirs)), command
        files = files_of(reference.memory_root)
        if step % 50 == 49:
            assert ws.files() == files
        seen.add((command["command"], status))
    assert len(seen) == 12


def test_a_crlf_file_keeps_one_kind_of_ending(any_space):
    """The reference shows each CR, and inserts lines that end in LF alone."""
    ws = any_space({"memories/f": "a\r\nb"}, extra_tools=["memory"])
    ws.data("memory", command="insert", path="/memories/f", insert_line=1, insert_text="x")
    assert ws.get("memories/f") == b"a\r\nx\r\nb\r\n"
    assert text_of(ws, command="view", path="/memories/f")[1].endswith(":\n     1\ta\n     2\tx\n     3\tb\n     4\t")


def test_an_insert_loses_no_blank_line(any_space):
    """The reference drops those that end the new text, and one that ends the file."""
    ws = any_space({"memories/f": "a\n\n"}, extra_tools=["memory"])
    ws.data("memory", command="insert", path="/memories/f", insert_line=0, insert_text="x\n\n")
    assert ws.get("memories/f") == b"x\n\na\n\n"


def test_a_long_file_comes_in_pages(any_space):
    """The reference sends up to 999,999 lines at once, and refuses a longer file."""
    ws = any_space({"memories/f": "\n" * 1_000_000}, extra_tools=["memory"])
    assert text_of(ws, command="view", path="/memories/f")[1].endswith("Continue with view_range=[2001, -1].")
    assert "1000000 lines" in text_of(ws, command="view", path="/memories/f", view_range=[2_000_000, -1])[1]


@pytest.mark.parametrize("redact", [True, False])
def test_the_snippet_of_a_change_leaks_no_secret(any_space, redact):
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
    key = f"-----BEGIN PRIVATE KEY-----\n{body}\n{body}\n{body}\n-----END PRIVATE KEY-----\nnote\n"
    ws = any_space({"memories/f": key}, extra_tools=["memory"], redact_secrets=redact)
    status, text = text_of(ws, command="str_replace", path="/memories/f", old_str="note", new_str="new")
    assert (status, "\tnew" in text, body in text) == ("ok", True, not redact)
    [row] = ws.audit(tool="memory")
    logged = str(ws.admin.ok("GET", f"/v1/audit/{row['id']}"))
    assert "snippet" in logged and body not in logged
