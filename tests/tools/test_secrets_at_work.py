"""What `redact_secrets` refuses, and what the audit log keeps of a part of a secret."""

import io
import zipfile

import pytest

from tests.support.spaces import MAIN, file_url

SECRET = "Zq8vXk2mN7pLr4Ts9wYb"
MASKED = "[REDACTED]**********"
ENV = f"DEBUG=0\nDB_PASSWORD={SECRET}\n"
SEEN = ENV.replace(SECRET, MASKED)
PATH = "memories/app.env"
TOOLS = ["append_file", "apply_patch", "str_replace_based_edit_tool", "memory", "program", "bash"]


def patch(*lines):
    return {"input": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}


def edit(old, new):
    return {"path": PATH, "old_string": old, "new_string": new}


@pytest.fixture
def redacting(any_space):
    return lambda content=ENV: any_space({PATH: content, "copy": SEEN}, redact_secrets=True, extra_tools=TOOLS)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("write_file", {"path": PATH, "content": SEEN.replace("=0", "=1")}),
        ("write_file", {"path": PATH, "content": 'DB_PASSWORD = "[REDACTED]"'}),
        ("edit_file", edit(SECRET, MASKED)),
        ("edit_file", edit("DEBUG=0\n", SEEN)),
        ("append_file", {"path": PATH, "content": SEEN}),
        ("str_replace_based_edit_tool", {"command": "create", "path": PATH, "file_text": SEEN}),
        ("memory", {"command": "insert", "path": f"/{PATH}", "insert_line": 2, "insert_text": SEEN}),
        ("apply_patch", patch(f"*** Delete File: {PATH}", f"*** Add File: {PATH}", f"+DB_PASSWORD={MASKED}")),
        ("apply_patch", patch("*** Add File: new.env", f"+DB_PASSWORD={MASKED}", f"*** Delete File: {PATH}")),
        ("move_file", {"source": "copy", "destination": PATH, "overwrite": True}),
        (
            "program",
            {"code": f"await delete_file(path='{PATH}')\nawait move_file(source='copy', destination='{PATH}')"},
        ),
        ("bash", {"command": f"cp copy {PATH}"}),
    ],
)
def test_a_mask_is_never_stored_over_its_secret(request, redacting, tool, arguments):
    if tool == "bash":
        request.getfixturevalue("sandbox_programs")
    ws = redacting()
    error = ws.call(tool, arguments)["error"]
    assert (error["code"], "edit_file" in error["message"]) == ("path_not_allowed", True)
    assert ws.files() == {PATH: ENV.encode(), "copy": SEEN.encode()}


@pytest.mark.parametrize("content", [ENV.encode("utf-16"), ENV.replace("\n", "\r\n"), f"é\n{ENV}".encode("cp1252")])
def test_secrets_are_protected_in_any_encoding(redacting, content):
    ws = redacting(content)
    ws.error("path_not_allowed", "write_file", path=PATH, content=SEEN)
    assert "unmask" in ws.error("path_not_allowed", "edit_file", **edit("DB_PASSWORD", "X"))


@pytest.mark.parametrize(
    ("content", "tool", "arguments"),
    [
        (ENV, "edit_file", edit("PASSWORD=", "PASSWORD\n")),
        (ENV, "memory", {"command": "str_replace", "path": f"/{PATH}", "old_str": "PASS", "new_str": ""}),
        (f"key ghp_{SECRET}", "edit_file", edit("key ", "key")),
        (f'password = "two {SECRET}"', "edit_file", edit('= "', "= x1y2z3 ")),
        (ENV.replace("7", "S"), "edit_file", edit("S", "\n") | {"replace_all": True}),
        (f"redis://a:{SECRET}@db", "edit_file", edit("@db", " db")),
        (
            f"- name: TOKEN\n  value: {SECRET}\n",
            "apply_patch",
            patch(f"*** Update File: {PATH}", "*** Move to: b", "@@", "-- name: TOKEN", "+- name: A"),
        ),
    ],
)
def test_an_edit_that_would_unmask_a_secret_is_refused(redacting, content, tool, arguments):
    ws = redacting(content)
    assert "unmask" in ws.error("path_not_allowed", tool, **arguments)
    assert ws.get(PATH) == content.encode()


@pytest.mark.parametrize(
    ("tool", "arguments", "left"),
    [
        ("edit_file", edit("DEBUG=0", "DEBUG=1 # *** on ***"), ENV.replace("=0", "=1 # *** on ***")),
        ("edit_file", edit("DB_", "MAIN_"), ENV.replace("DB_", "MAIN_")),
        ("edit_file", edit(f"DB_PASSWORD={SECRET}\n", ""), "DEBUG=0\n"),
        ("append_file", {"path": PATH, "content": "A=1\n"}, f"{ENV}A=1\n"),
        ("write_file", {"path": PATH, "content": "DEBUG=0\n"}, "DEBUG=0\n"),
        ("write_file", {"path": PATH, "content": "DB_PASSWORD=another-one\n"}, "DB_PASSWORD=another-one\n"),
        ("write_file", {"path": "notes", "content": SEEN}, ENV),
        ("delete_file", {"path": PATH}, None),
    ],
)
def test_other_changes_go_through(redacting, tool, arguments, left):
    ws = redacting()
    ws.data(tool, **arguments)
    assert ws.files().get(PATH) == (left and left.encode())


def test_a_host_that_sees_the_real_bytes_may_store_anything(redacting):
    ws = redacting()
    ws.put(PATH, f"X={SECRET}".encode())
    assert ws.get(PATH) == f"X={SECRET}".encode()


def test_a_keyed_upload_or_import_cannot_store_a_mask(redacting):
    ws = redacting()
    uploader, archive = ws.new_key(scopes=["files"]), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr(PATH, SEEN)
    uploader.refused(403, "path_not_allowed", "PUT", file_url(PATH), SEEN.encode())
    uploader.refused(403, "path_not_allowed", "POST", f"{MAIN}/archive", archive.getvalue())
    assert ws.get(PATH) == ENV.encode()
    uploader.ok("PUT", file_url(PATH), f"X={SECRET}".encode())


def test_a_row_of_grep_is_masked_in_the_log_by_what_surrounds_it(any_space):
    filler = "nothing\n" * 2000
    ws = any_space({"a": f'{filler}- name: TOKEN\n  value: {SECRET}\n{filler}password="{"x" * 900}{SECRET}"\n'})
    assert [SECRET in row for row in ws.data("grep", pattern=SECRET[:3])["matches"]] == [True, True]
    assert SECRET[3:] not in str(ws.audit())


def test_a_part_of_a_secret_is_masked_in_the_log_and_not_for_the_caller(any_space):
    long = f'{"x" * 860} password="{SECRET * 20}"\n'
    ws = any_space({"env": ENV, "long": long, "yaml": f"- name: TOKEN\n  value: {SECRET}\n"}, extra_tools=["program"])
    shown = [
        ws.data("read_file", path="env", offset=2, column=15)["content"],
        ws.data("read_file", path="yaml", offset=2)["content"],
        ws.data("program", code="await read_file(path='env', offset=2, column=15)")["value"]["content"],
    ]
    ws.set_policy(max_result_bytes=1300)
    first = ws.data("read_file", path="long")
    shown += [first["content"], ws.data("read_file", path="long", column=first["next_column"])["content"]]
    assert all(SECRET[4:12] in content for content in shown)
    logged = [row["result"] for row in ws.audit() if row["type"] == "call"]
    assert len(logged) == 6
    assert SECRET[4:12] not in str(logged)
    assert "[line cut" in str(logged)


def test_a_replay_is_masked_in_the_log_as_the_first_result_was(any_space):
    ws = any_space({PATH: ENV}, extra_tools=TOOLS)
    code = {"code": f"await read_file(path={PATH!r}, offset=2, column=15)"}
    first, again = (ws.call("program", code, turn="t") for _ in range(2))
    assert again == first | {"replayed": True}
    assert SECRET[4:] in str(first["data"])
    assert SECRET[4:] not in str(ws.audit(type="call"))
