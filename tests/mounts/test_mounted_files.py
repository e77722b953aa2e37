import io
import json
import tarfile

import pytest

from tests.support.console import Console
from tests.support.definitions import archive_of, offered, skill, skipped, tool_file
from tests.support.documents import docx
from tests.support.links import FILES_KEY, link, stranger
from tests.support.mounts import Source, set_mounts
from tests.support.pdfs import pdf
from tests.support.spaces import MAIN, Space, file_url

SECRET = "ghp_" + "a1B2" * 9
ENV = f"TOKEN={SECRET}\n"
SCRIPTS = ["bash", "program"]


@pytest.fixture(params=[("postgres", "s3"), ("s3", "postgres"), ("postgres", "postgres")], ids="-".join)
def backends(request):
    """The reader's and the source's."""
    return request.param


def listed(ws, **arguments):
    return [file["path"] for file in ws.data("list_files", **arguments)["files"]]


def found(ws, pattern):
    return json.dumps(ws.data("grep", pattern=pattern))


def shell(ws, command):
    return ws.data("bash", command=command)["output"]


def test_mounted_files_show_at_every_door(server, replica, backends, sandbox_programs):
    files = {"a.md": "own needle", "docs/book.md": "", "z.md": "last needle"}
    ws = Space(server, backends[0], files, key=FILES_KEY, extra_tools=SCRIPTS, skill_paths=["docs"])
    book = {"leave.md": "book needle", "plan.pdf": pdf(words="needle"), "forms/SKILL.md": skill("forms")}
    Source(ws, files=book, at="docs/book", backend=backends[1])
    Source(ws, "deeper", {"unseen": "needle"})
    set_mounts(ws, {"deeper": "deeper"}, reader="book")
    ws = ws.via(replica)  # It has no cache, so content must come from the right backend.
    mounted = [f"docs/book/{path}" for path in sorted(book)]
    every = sorted([*files, *mounted])

    assert listed(ws) == every
    assert (listed(ws, prefix="docs/book"), listed(ws, prefix="docs/book/forms")) == (mounted, mounted[:1])
    for limit in (1, 2, 4):
        assert [file["path"] for file in ws.agent.items(f"{MAIN}/files", limit=limit)] == every
    assert ws.data("glob", pattern="**/*.pdf")["paths"] == ["docs/book/plan.pdf"]
    assert "needle 1" in ws.data("read_file", path="docs/book/plan.pdf")["content"]
    for pattern in ("needle", "[n][e]+.le"):
        counts = json.dumps(ws.data("grep", pattern=pattern, output_mode="count"))
        assert [path for path in every if f'"{path}"' in counts] == ["a.md", *mounted[1:], "z.md"]
    assert "docs/book/leave.md" in ws.error("file_not_found", "read_file", path="leave.md")
    assert ws.data("program", code='await read_text("docs/book/leave.md")')["value"] == "book needle"
    assert shell(ws, "find . -type f | cut -c3- | LC_ALL=C sort").split() == every
    assert "forms: Fills in forms." in offered(ws)["load_skill"]["description"]
    assert ws.data("load_skill", name="forms")["folder"] == "docs/book/forms"

    assert stranger(replica).send("GET", link(ws.agent, "docs/book/leave.md")).text == "book needle"
    with tarfile.open(fileobj=io.BytesIO(ws.agent.send("GET", f"{MAIN}/archive", format="tar.gz").content)) as archive:
        assert (archive.getnames(), archive.extractfile(mounted[1]).read()) == (every, b"book needle")
    call = {"name": "read_file", "arguments": {"path": mounted[1]}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    accepted = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    assert "book needle" in ws.agent.send("POST", f"{MAIN}/mcp", message, accepted).text
    page = Console(replica, ws.agent.token).get("/file", workspace="main", path=mounted[1])
    assert ("book needle" in page.text, "Delete…" in page.text) == (True, False)
    settings = Console(replica, replica.admin_token).get("/workspace", tenant=ws.tenant, workspace="main")
    assert "Upload here" not in settings.follow("docs/book").text

    assert ws.usage()["files"] == len(files)
    shell(ws, "cp docs/book/plan.pdf mine.pdf")
    set_mounts(ws, {})
    assert (ws.get("mine.pdf"), ws.usage()["files"]) == (book["plan.pdf"], len(files) + 1)


def test_a_change_to_the_source_shows_in_the_next_call(any_space, replica, sandbox_programs):
    ws = any_space(extra_tools=["bash"], skill_paths=["book/skills"])
    book = Source(ws.via(replica), files={"a": "first", **{f"many/{n}": "" for n in range(600)}}, at="book")

    def seen():
        read = ws.call("read_file", {"path": "book/a"})
        ways = [read["data"], found(ws, "first|second|third"), shell(ws, "cat book/a")]
        return [next((word for word in ("first", "second", "third") if word in str(way)), None) for way in ways]

    assert seen() == seen() == ["first"] * 3
    book.put("a", "second")
    assert seen() == ["second"] * 3
    book.set_policy(deny_paths=["/a"])
    assert seen() == [None] * 3
    book.set_policy(deny_paths=None)
    assert seen() == ["second"] * 3
    assert "no skills" in offered(ws)["load_skill"]["description"]
    book.put("skills/pdf/SKILL.md", skill())
    assert "pdf:" in offered(ws)["load_skill"]["description"]
    book.delete("a")
    assert seen() == [None] * 3
    Source(ws.via(replica), "other", {"a": "third"}, at="book")
    assert seen() == ["third"] * 3


def test_the_sources_rules_apply_to_its_paths_and_the_readers_to_theirs(any_space, sandbox_programs):
    ws = any_space({"private/own": "x"}, key=FILES_KEY, extra_tools=["bash"], deny_paths=["/_book/drafts"])
    files = dict.fromkeys(["open", "private/pay", ".hidden", "drafts/next"], "x")
    Source(ws, files=files, at="_book", deny_paths=["/private"], hide_hidden_paths=True)
    assert listed(ws) == sorted(shell(ws, "find * -type f").split()) == ["_book/open", "private/own"]
    for path in ("_book/private/pay", "_book/private/absent", "_book/.hidden", "_book/drafts/next"):
        assert f'"{path}"' in ws.error("path_not_allowed", "read_file", path=path)
        ws.agent.refused(403, "path_not_allowed", "GET", file_url(path))
    ws.error("path_not_allowed", "list_files", prefix="_book/private")
    assert "pay" not in ws.error("file_not_found", "read_file", path="_book/pa") + found(ws, "x")


def test_the_sources_allow_paths_get_the_callers_subject(any_space, sandbox_programs):
    ws = any_space({"own": ""}, extra_tools=["bash"])
    files = dict.fromkeys(["all.md", "users/ann/a", "users/bob/b"], "x")
    Source(ws, files=files, at="in/book", allow_paths=["all.md", "users/${subject}"])
    assert listed(ws) == ["in/book/all.md", "own"]
    for name, other in (("ann", "bob"), ("bob", "ann")):
        person = ws.person(name)
        shown = ["in/book/all.md", f"in/book/users/{name}/{name[0]}", "own"]
        assert listed(person) == sorted(shell(person, "find * -type f").split()) == shown
        assert listed(person, prefix="in/book/users") == shown[1:2]
        assert other not in found(person, "x")
        person.error("path_not_allowed", "read_file", path=f"in/book/users/{other}/{other[0]}")


def test_the_source_masks_its_own_files_and_their_copies(any_space, sandbox_programs):
    ws = any_space({"own.env": ENV}, extra_tools=SCRIPTS, skill_paths=["book"])
    files = {"a.env": ENV, "wide.env": ENV.encode("utf-16"), "s/SKILL.md": skill("s", f"Uses {SECRET}", SECRET)}
    book = Source(ws, files=files | {"p.pdf": pdf(words=SECRET), "d.docx": docx(SECRET)}, at="book")
    assert SECRET in shell(ws, "cat book/a.env")
    book.set_policy(redact_secrets=True)
    for shown in (
        *(ws.data("read_file", path=f"book/{name}") for name in ("a.env", "wide.env", "p.pdf")),
        ws.data("grep", pattern="TOKEN", path="book"),
        ws.data("program", code='await read_text("book/a.env")'),
        ws.data("load_skill", name="s"),
        offered(ws)["load_skill"],
        shell(ws, "cat book/a.env; cp book/a.env copy.env; cp book/wide.env ."),
        ws.get("copy.env"),
        ws.get("wide.env"),
    ):
        assert "REDACTED" in str(shown)
        assert SECRET not in str(shown)
    ran = ws.call("bash", {"command": "touch book/a.env copy.env; mv wide.env moved.env"})
    assert [effect["op"] for effect in ran["effects"] if effect["kind"] == "file"] == ["rename"]
    assert ("own.env" in found(ws, SECRET), "book/" in found(ws, SECRET)) == (True, False)
    assert SECRET in ws.data("read_file", path="own.env")["content"]
    assert SECRET in shell(ws, "cat own.env")
    ws.error("path_not_allowed", "read_file", path="book/p.pdf", as_images=True)
    assert "a copy would show them" in ws.call("bash", {"command": "cp book/d.docx ."})["error"]["message"]


def test_transfers_give_a_masking_sources_files_masked(server, replica, backends):
    ws = Space(server, backends[0], {"own.env": ENV}, key=FILES_KEY).via(replica)
    texts = {"a.env": ENV, "wide.env": ENV.encode("utf-16"), "large.env": "x\n" * 600_000 + ENV}
    files = texts | {"secret.docx": docx(SECRET), "plain.docx": docx("words")}
    book = Source(ws, files=files, at="book", backend=backends[1])
    real = {each["path"]: each for each in ws.agent.items(f"{MAIN}/files")}
    links = {name: link(ws.agent, f"book/{name}") for name in texts}
    assert ws.agent.send("GET", file_url("book/large.env")).text.endswith(ENV)
    book.set_policy(redact_secrets=True)

    listing = {each["path"]: each for each in ws.agent.items(f"{MAIN}/files")}
    with tarfile.open(fileobj=io.BytesIO(ws.agent.send("GET", f"{MAIN}/archive").content)) as archive:
        packed = {member.name: archive.extractfile(member).read() for member in archive}
    assert set(listing) - set(packed) == {"book/secret.docx"}
    assert (packed["own.env"], packed["book/plain.docx"]) == (ENV.encode(), files["plain.docx"])
    assert listing["own.env"] == real["own.env"]
    for name in texts:
        url = file_url(path := f"book/{name}")
        got, head = ws.agent.send("GET", url, headers={"If-None-Match": real[path]["etag"]}), ws.agent.send("HEAD", url)
        assert ("TOKEN=[REDACTED]" in got.text, SECRET in got.text) == (True, False)
        assert got.content == packed[path] == stranger(replica).send("GET", links[name]).content
        assert ws.agent.send("GET", url, headers={"Range": "bytes=-20"}).content == got.content[-20:]
        assert (head.headers["etag"], int(head.headers["content-length"])) == (listing[path]["etag"], len(got.content))
        told = [listing[path], ws.agent.items(f"{MAIN}/versions/{path}"), ws.audit(path=path)[-1]]
        assert real[path]["sha256"][:16] not in str(told)
    ws.agent.refused(403, "path_not_allowed", "GET", file_url("book/secret.docx"))
    assert SECRET not in Console(replica, ws.agent.token).get("/file", workspace="main", path="book/a.env").text
    assert ws.admin.send("GET", file_url("a.env", book.url)).text == ENV


def test_a_mounts_folder_does_not_count_towards_a_paths_length(any_space):
    ws, longest = any_space(key=FILES_KEY), "é/" * 341 + "a"
    Source(ws, files={longest: "text"}, at="shared/book")
    (path,) = listed(ws)
    assert "text" in ws.data("read_file", path=f"/workspace/{path}")["content"]
    assert ws.agent.send("GET", file_url(path)).text == "text"
    assert listed(ws, prefix=path.removesuffix("/a")) == [path]
    ws.error("invalid_path", "read_file", path=f"{path}a")
    ws.error("invalid_path", "read_file", path=f"{longest}a")


def test_nothing_at_or_under_a_mount_can_change(any_space, sandbox_programs):
    ws = any_space(
        {"memories/own": "own"}, key=FILES_KEY, extra_tools=[*SCRIPTS, "memory", "append_file", "apply_patch"]
    )
    Source(ws, files={"a": "text"}, at="memories/in/book")
    before, book = ws.files(), "memories/in/book"
    for name, arguments in [
        *(("write_file", {"path": path, "content": ""}) for path in (f"{book}/a", f"{book}/new", book, "memories/in")),
        ("edit_file", {"path": f"{book}/a", "old_string": "text", "new_string": "new"}),
        ("append_file", {"path": f"{book}/a", "content": "more"}),
        ("apply_patch", {"input": f"*** Begin Patch\n*** Update File: {book}/a\n@@\n-text\n+new\n*** End Patch"}),
        ("delete_file", {"path": f"{book}/a"}),
        ("delete_file", {"path": "memories/in"}),
        ("move_file", {"source": f"{book}/a", "destination": "out"}),
        ("move_file", {"source": "memories/own", "destination": f"{book}/in"}),
        ("memory", {"command": "delete", "path": "/memories/in"}),
        ("memory", {"command": "rename", "old_path": "/memories/in", "new_path": "/memories/out"}),
        *(
            ("bash", {"command": f"echo 1 > kept; {command}"})
            for command in (
                f"echo >> {book}/a",
                f"chmod +x {book}/a",
                f"mkdir {book}/d",
                "rm -r memories",
                "mv memories m",
            )
        ),
    ]:
        assert (ws.call(name, arguments)["error"] or {}).get("code") == "path_not_allowed", arguments
    assert "path_not_allowed" in str(ws.call("program", {"code": f'await write_file(path="{book}/b", content="")'}))
    for bearer in (ws.agent, ws.admin):
        bearer.refused(403, "path_not_allowed", "PUT", file_url(f"{book}/b"), b"")
        bearer.refused(403, "path_not_allowed", "DELETE", file_url(f"{book}/a"))
        bearer.refused(403, "path_not_allowed", "POST", f"{MAIN}/archive", archive_of({"kept": "", f"{book}/b": ""}))
        bearer.refused(403, "path_not_allowed", "POST", f"{MAIN}/links", {"path": f"{book}/b", "method": "PUT"})
    ws.set_policy(require_read_before_write=True)
    unread = archive_of({f"{book}/a": ""})
    ws.agent.refused(403, "path_not_allowed", "POST", f"{MAIN}/archive", unread, {"Toolkeep-Session-Id": "new"})
    assert ws.files() == before


def test_what_began_before_a_mount_cannot_write_under_it(any_space, sandbox_programs):
    ws = any_space({"book/a": "text"}, key=FILES_KEY, extra_tools=["bash"], approval=[{"paths": ["*.held"]}])
    deleted = ws.call("delete_file", {"path": "book/a"})
    upload = link(ws.agent, "book/b", "PUT")
    calls = [
        ("write_file", {"path": "book/c.held", "content": ""}),
        ("bash", {"command": "mkdir -p book; date > book/d.held"}),
    ]
    for call in calls:
        ws.decide(ws.call(*call))
    Source(ws, files={"a": "text"}, at="book")
    for call in calls:
        assert ws.call(*call)["error"]["code"] == "path_not_allowed"
    stranger(ws.agent.server).refused(403, "path_not_allowed", "PUT", upload, b"")
    ws.admin.refused(403, "path_not_allowed", "POST", f"{MAIN}/undo", {"audit_id": deleted["audit_id"]})
    assert ws.usage()["files"] == 0


def test_a_copy_from_another_backend_survives_a_dry_run_a_hold_and_an_undo(any_space, replica, sandbox_programs):
    ws = any_space(extra_tools=["bash"], approval=[{"tools": ["bash"]}])
    book = Source(ws, files={"a": "text\n"}, at="book", backend="s3")
    ws, copy = ws.via(replica), {"command": "cp book/a mine"}
    assert "+text" in ws.call("bash", copy, dry_run=True)["diff"]
    ws.decide(ws.call("bash", copy))
    book.delete("a")
    done = ws.call("bash", copy)
    assert ws.files() == {"mine": b"text\n"}
    assert ws.check()["ok"]
    ws.undo(audit_id=done["audit_id"])
    assert ws.files() == {}


def test_a_mount_does_not_share_its_sources_past(any_space):
    ws = any_space(key=FILES_KEY)
    book = Source(ws, files={"a": "old", "gone": "old"}, at="book")
    book.put("a", "new")
    book.delete("gone")
    assert [each["version"] for each in ws.agent.items(f"{MAIN}/versions/book/a")] == [2]
    assert ws.agent.send("GET", file_url("book/a"), version=2).text == "new"
    ws.agent.refused(404, "version_not_found", "GET", file_url("book/a"), version=1)
    ws.agent.refused(404, "file_not_found", "GET", file_url("book/gone"), version=1)
    ws.agent.refused(404, "file_not_found", "GET", f"{MAIN}/versions/book/gone")


def test_a_mounted_tool_counts_only_if_its_source_guards_it(any_space, sandbox_programs):
    ws = any_space(tool_paths=["book/tools"])
    book = Source(ws, files={"tools/hi/tool.json": tool_file("cat word"), "tools/hi/word": "hello"}, at="book")
    assert "tool_paths" in skipped(ws)["book/tools/hi/tool.json"]
    book.set_policy(tool_paths=["tools"])
    assert ws.data("workspace__hi")["output"] == "hello"
