import io
import json
import os
import pty
import shlex
import socket
import subprocess
import sys
import uuid
import zipfile
from contextlib import suppress
from pathlib import Path

from tests.support.mounts import Source
from tests.support.servers import clean_environment
from tests.support.source_tree import write_tree
from toolkeep.client import Toolkeep

NASTY = "\x1b]0;title\x07\x9b31m\u202e\r[bold]x[/]"


def test_provisioning(run):
    name = f"t-{uuid.uuid4().hex[:8]}"
    t = ("--tenant", name)
    assert f"id: {name}" in run("tenants", "create", name, "--name", "Acme")
    assert "tenant_exists" in run("tenants", "create", name, status=1)
    assert run("tenants", "update", name, "--suspend", "--json") == run("tenants", "show", name, "--json")
    assert [line.split()[1:3] for line in run("tenants", "list").splitlines() if name in line] == [
        ["Acme", "suspended"]
    ]
    assert "workspaces create" in run("workspaces", "list", *t)
    run("workspaces", "create", "main", "--policy", '{"read_only": true}', "--max-files", 9, *t)
    run("workspaces", "update", "main", "--max-bytes", 99, *t)
    workspace = run("workspaces", "show", "main", "--json", *t)
    assert (workspace["policy"]["read_only"], workspace["quota"]) == (True, {"max_bytes": 99, "max_files": 9})
    key = run(
        "keys", "create", "--scope", "call", "--scope", "files", "--workspace", "main", "--expires", "2h", "--json", *t
    )
    assert (key["scopes"], key["workspaces"], key["expires_at"] > key["created_at"]) == (
        ["call", "files"],
        ["main"],
        True,
    )
    run("keys", "revoke", key["id"], *t)
    assert key["id"] in run("keys", "list", *t)
    assert "--tenant" in run("keys", "list", status=2)
    assert "--tenant" in run("tools", "main", status=1)
    assert "not JSON" in run("workspaces", "create", "w", "--policy", "{", *t, status=2)
    run("workspaces", "delete", "main", "--yes", *t)
    assert run("tenants", "delete", name, "--yes", "--json") == {"deleted": name}


def test_a_key_that_trusts_an_issuer_shows_its_mcp_url(run, any_space):
    t, claims = ("-t", any_space().tenant), ("--claims", '{"groups": "staff"}')
    key = run("keys", "create", "--trusts", "https://id.example", *claims, "--json", *t)
    assert key["trusts"] == {"issuer": "https://id.example", "claims": {"groups": "staff"}}
    assert key["mcp_url"] in run("keys", "list", *t)
    assert "--trusts" in run("keys", "create", *claims, *t, status=2)


def test_a_tenants_bounds_are_set_and_lifted_one_by_one(run):
    name = f"t-{uuid.uuid4().hex[:8]}"
    run("tenants", "create", name, "--calls-per-second", 0.5, "--max-stored-bytes", "1e9", "--audit-days", 30)
    changes = ("--calls-per-second", "none", "--concurrent-calls", 4, "--version-days", 7, "--audit-payloads", "hash")
    tenant = run("tenants", "update", name, *changes, "--json")
    assert tenant["limits"] == {"calls_per_second": None, "concurrent_calls": 4, "max_stored_bytes": 10**9}
    assert (tenant["retention"], tenant["audit_payloads"]) == ({"audit_days": 30, "version_days": 7}, "hash")
    for bad in ("soon", "nan", "inf", ""):
        assert "--audit-days" in run("tenants", "update", name, "--audit-days", bad, status=2)
    assert "audit_days" in run("tenants", "update", name, "--audit-days", 0, status=1)


def test_tools_and_call(run, any_space, tmp_path):
    t = ("-t", any_space({"f": "a=b\nc\n"}, repair_arguments=False).tenant)
    assert run("tools", "main", *t).splitlines()[1].split()[:3] == ["read_file", "read", "path,"]
    assert "input_schema" in json.loads(run("tools", "main", "--format", "anthropic", *t))[0]
    assert run("call", "main", "grep", "pattern=a=b", *t) == "matches:\nf:1:a=b\n"
    assert run("call", "main", "read_file", "path=f", "offset=2", "--json", *t)["data"]["content"] == "2\tc"
    (tmp_path / "args.json").write_text('{"path": "f"}', encoding="utf-16")
    assert "-a=b" in run("call", "main", "delete_file", f"@{tmp_path}/args.json", "--dry-run", *t)
    assert "file_not_found" in run("call", "main", "read_file", '{"path": "g"}', *t, status=1)
    run("call", "main", "read_file", "f", *t, status=2)


def test_stored_text_never_reaches_the_terminal_raw(run, any_space):
    ws = any_space({"f": NASTY})
    ws.operator.ok("PATCH", ws.home, {"name": NASTY})
    ws.new_key(name=NASTY)
    row = ws.call(NASTY, {"path": NASTY, NASTY: [NASTY, {NASTY: "\n"}]}, session=NASTY, labels={"a": NASTY})["audit_id"]
    for command in (
        ("tenants", "list"),
        ("tenants", "show", ws.tenant),
        ("keys", "list"),
        ("call", "main", "read_file", "path=f"),
        ("audit", "--session", NASTY),
        ("audit", "sessions"),
        ("audit", "show", row),
    ):
        output = run(*command, "-t", ws.tenant)
        assert "\\x1b]0;title\\x07" in output
        assert "[bold]x[/]" in output
        assert output.replace("\n", "").replace("\t", "").isprintable(), command


def test_audit_filters_and_relative_times(run, any_space):
    ws = any_space()
    t = ("-t", ws.tenant)
    ws.call("write_file", {"path": "a", "content": ""}, labels={"user": "u"})
    ws.call("read_file", {"path": "b"}, session="other")
    assert [line.split()[3:] for line in run("audit", "--type", "call", *t).splitlines()[1:]] == [
        [ws.agent.id, "s", "write_file", "ok", "a"],
        [ws.agent.id, "other", "read_file", "file_not_found", "b"],
    ]
    for options, tools in (
        (("--since", "5m", "-n", 1), ["read_file"]),
        (("--until", "1h"), []),
        (("--since", "2001-01-01", "--status", "error"), ["read_file"]),
        (("--since", "yesterday", "--error-code", "file_not_found"), ["read_file"]),
        (("--until", "Yesterday 0:30"), []),
        (("--text", "file_not_found"), ["read_file"]),
        (("--label", "user:u", "--path", "a", "-w", "main"), ["write_file"]),
    ):
        assert [row["tool"] for row in run("audit", *options, "--json", *t)] == tools
    assert "15m" in run("audit", "--since", "a while", status=2)


def spawn(server, *arguments, **streams):
    settings = {"TOOLKEEP_URL": server.url, "TOOLKEEP_TOKEN": server.admin_token, "TERM": "xterm"}
    return subprocess.Popen(
        [sys.executable, "-m", "toolkeep", *arguments], env=clean_environment() | settings, **streams
    )


def test_audit_follows(server, any_space):
    ws = any_space()
    ids = [ws.call("list_files", {})["audit_id"] for _ in range(2)]
    with spawn(server, "audit", "-f", "-n", "1", "--json", "-t", ws.tenant, stdout=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["id"] == ids[1]
            later = ws.call("list_files", {})["audit_id"]
            assert json.loads(follower.stdout.readline())["id"] == later
        finally:
            follower.terminate()


def test_push_takes_what_git_would(run, space, tmp_path):
    ignored = ["a.log", "build/keep.log", "sub/local", "sub/deep/x.tmp", "top", "excluded", "sub/sp ace"]
    kept = ["keep.log", "local", "sub/top", "sub/a.log", "sub/build", "caf\u00e9.md"]
    rules = {
        ".gitignore": b"\xef\xbb\xbf*.log\r\n!keep.log\r\nbuild/\r\n/top\r\n# note\r\n",
        "sub/.gitignore": b"local\n!a.log\n**/*.tmp\nsp\\ ace\nbad\\\n",
    }
    folder = write_tree(tmp_path / "repo", rules | {name: name.encode() for name in ignored + kept})
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    write_tree(folder, {".git/info/exclude": b"excluded\n"})
    listed = (
        subprocess.check_output(["git", "ls-files", "-oz", "--exclude-standard"], cwd=folder).decode().split("\0")[:-1]
    )
    (folder / "link").symlink_to(tmp_path)
    whole, part = space(), space()
    assert "Skipped link" in run("push", "main", folder, "-t", whole.tenant)
    assert list(whole.files()) == sorted(listed) == sorted([*rules, *kept])
    run("push", "main", folder / "sub", "-t", part.tenant)
    assert list(part.files()) == [name[4:] for name in sorted(listed) if name.startswith("sub/")]
    assert run("push", "main", folder, "--no-ignore", "--json", "-t", whole.tenant)["imported"] == len(
        [*rules, *kept, *ignored]
    )


def test_push_passes_over_the_mounted_files_that_pull_brought(run, any_space, tmp_path):
    ws = any_space({"own": "old"})
    book = Source(ws, files={"a": "first"}, at="book")
    run("pull", "main", tmp_path, "-t", ws.tenant)
    (tmp_path / "own").write_text("new")
    book.put("a", "second")
    assert "Skipped book/a: in a read-only mount" in run("push", "main", tmp_path, "-t", ws.tenant)
    assert ws.files() == {"book/a": b"second", "own": b"new"}


def test_pull_overwrites_nothing_unasked_and_never_leaves_its_folder(run, any_space, tmp_path):
    remote = {
        "a": "theirs",
        "d/b": "new",
        "same": "same",
        "x.log": "",
        ".git/hooks/pre-commit": "",
        ".GIT/config": "",
        "link/f": "",
    }
    t = ("-t", any_space(remote).tenant)
    folder = write_tree(tmp_path / "here", {"a": b"mine", "same": b"same", "own": b"own", ".gitignore": b"*.log"})
    (folder / "a").chmod(0o755)
    (tmp_path / "outside").mkdir()
    (folder / "link").symlink_to(tmp_path / "outside")
    assert "--force" in run("pull", "main", folder, *t, status=1)
    assert ((folder / "a").read_text(), (folder / "d").exists()) == ("mine", False)
    outcome = run("pull", "main", folder, "--force", "--json", *t)
    assert (outcome["written"], outcome["unchanged"], len(outcome["skipped"])) == (2, 1, 4)
    assert ((folder / "a").read_text(), (folder / "a").stat().st_mode & 0o777) == ("theirs", 0o755)
    assert sorted(path.name for path in tmp_path.rglob("*") if path.is_file()) == [
        ".gitignore",
        "a",
        "b",
        "own",
        "same",
    ]
    assert run("pull", "main", tmp_path / "fresh", "--json", *t)["written"] == 5


def test_push_and_pull_carry_the_executable_bit(run, any_space, tmp_path):
    def modes(folder):
        return {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}

    t = ("-t", any_space({"never set": "#!/bin/sh\n"}).tenant)
    here, there = write_tree(tmp_path / "here", {"go": b"echo\n", "sourced": b"#!/bin/sh\n"}), tmp_path / "there"
    (here / "go").chmod(0o750)
    run("push", "main", here, *t)
    run("pull", "main", there, *t)
    assert {name for name, mode in modes(there).items() if mode & 0o100} == {"go", "never set"}
    for name, mode in {"go": 0o640, "sourced": 0o750, "never set": 0o600}.items():
        (there / name).chmod(mode)
    assert "2 local files differ (go, sourced)" in run("pull", "main", there, *t, status=1)
    assert run("pull", "main", there, "--force", "--json", *t)["written"] == 2
    assert modes(there) == {"go": 0o750, "sourced": 0o640, "never set": 0o600}


def test_a_terminal_gets_a_progress_bar(server, any_space, tmp_path):
    ours, theirs = pty.openpty()
    write_tree(tmp_path, {"f": b"x" * 1000})
    shown = b""
    with (
        spawn(server, "push", "main", tmp_path, "-t", any_space().tenant, stdout=theirs, stderr=theirs),
        suppress(OSError),
    ):
        os.close(theirs)
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert b"Uploading" in shown
    assert b"Pushed 1 file to" in shown


def test_a_server_that_is_down_is_one_line(run, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        [line] = run("tenants", "list", "--url", url, status=3).splitlines()
        assert url in line
        assert "must be like" in run("tenants", "list", "--url", "127.0.0.1:1", status=1)
        monkeypatch.delenv("TOOLKEEP_TOKEN")
        monkeypatch.setenv("TOOLKEEP_ADMIN_TOKEN", "for-the-local-service-only")
        assert "Set TOOLKEEP_TOKEN" in run("tenants", "list", "--url", url, status=1)


def test_the_demo_leaves_a_turn_to_inspect(sandbox_programs, run, tmp_path):
    told = run("demo")
    assert "docs/refunds.md:5:TODO" in told
    assert "audit -t sample" in told
    write_tree(tmp_path / "own", {"only.bin": b"\0"})
    again = run("demo", tmp_path / "own", "--json")
    rows = run("audit", "--session", "demo", "--json", "-t", again["tenant"])
    calls = [row for row in rows if row["type"] == "call"]
    assert [row["tool"] for row in calls if row["committed"]] == ["write_file", "edit_file", "bash"]
    assert (calls[-3]["replayed"], calls[-2]["error"]["code"]) == (True, "path_not_allowed")

    with Toolkeep(tenant=again["tenant"]) as host:
        left = {file["path"].removeprefix("toolkeep-demo/") for file in host.list_files("main")}
        assert left == {"only.bin", "report.md", "sales.csv"}
        book, chart = (
            host.get_file("main", f"toolkeep-demo/sales.{kind}", version=1)["content"] for kind in ("xlsx", "png")
        )
    assert b"<v>270</v>" in zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")
    assert chart.startswith(b"\x89PNG")


def test_the_commands_in_the_docs_work_as_written(run, monkeypatch):
    root, name = Path(__file__).parents[2], f"t-{uuid.uuid4().hex[:8]}"
    script = (root / "docs/cli.md").read_text().partition("export TOOLKEEP_TENANT=acme\n")[2].partition("```")[0]
    monkeypatch.setenv("TOOLKEEP_TENANT", name)
    monkeypatch.chdir(root)
    for line in script.replace("acme", name).splitlines():
        run(*shlex.split(line)[1:])
    assert run("workspaces", "show", "main", "--json")["usage"]["files"] == len(list((root / "docs").iterdir()))


def test_odd_names_and_misplaced_options_get_no_traceback(run, any_space, tmp_path):
    ws = any_space({"loop": "", "\u00e9" * 200: "", "z": ""})
    (tmp_path / "loop").symlink_to("loop")
    outcome = run("pull", "main", tmp_path, "--json", "-t", ws.tenant)
    assert (outcome["written"], len(outcome["skipped"])) == (1, 2)
    (tmp_path / os.fsdecode(b"K\xf6ln")).touch()
    run("push", "main", tmp_path, "-t", ws.tenant)
    assert "K\u00f6ln" in ws.files()
    assert "not valid text" in run("tools", os.fsdecode(b"\xff"), status=2)
    assert "after `sessions`" in run("audit", "-t", ws.tenant, "sessions", status=2)
