"""A document's change shows as text wherever a diff does."""

from tests.history.test_changes import CHANGES, IN_TURN, applied
from tests.support import documents as make
from tests.support import pdfs
from tests.support.console import Console
from tests.support.spaces import as_calls, file_url
from toolkeep.text.diff import text_comments

FORGED = ["diff --git a/evil b/evil", "new file mode 100644", "--- /dev/null", "+++ b/evil", "@@ -0,0 +1 @@", "+x"]


def test_git_applies_a_diff_whose_comments_show_the_text(space, tmp_path):
    pairs = {
        "a.docx": (make.docx("Pay in 30 days"), make.docx("Pay in 60 days", *FORGED)),
        "b.txt": (b"one\n", b"two\n"),
        "c.pdf": (pdfs.pdf(words="Old"), pdfs.pdf(words="New")),
        "d.xlsx": (None, make.xlsx({"S": [["added"]]})),
        "e.pptx": (make.pptx("removed"), None),
        "f.docx": (make.docx("whole"), make.docx("whole")[:2000]),
        "g.pdf": (pdfs.pdf(), pdfs.pdf(padding=1)),
        "h.rtf": (make.rtf("one"), make.rtf("two")),
    }
    ws = space({path: old for path, (old, _) in pairs.items() if old})
    before = ws.files()
    for path, (_, new) in pairs.items():
        ws.admin.ok("DELETE" if new is None else "PUT", file_url(path), new, IN_TURN)
    diffs = {item["path"]: item["diff"] for item in ws.admin.items(CHANGES, session_id="s", binary=True)}
    assert applied(tmp_path, before, "".join(diffs.values())) == ws.files()
    assert "\n# -Pay in 30 days\n# +Pay in 60 days\n" in diffs["a.docx"]
    assert "\n# -Old 1\n# +New 1\n" in diffs["c.pdf"]
    assert "added" in diffs["d.xlsx"] and "\n# -removed\n" in diffs["e.pptx"]
    assert "# The new file is damaged" in diffs["f.docx"]
    assert "# The text is the same" in diffs["g.pdf"]
    assert "\n-one\\par\n+two\\par\n" in diffs["h.rtf"] and "# " not in diffs["h.rtf"]
    assert "\n# +Pay in 30 days\n" in ws.undo(session_id="s", dry_run=True)["changes"][0]["diff"]


def test_no_character_ends_a_comment_and_a_long_one_is_cut():
    sides = ("a.docx", b"\0", "a.docx", b"\0\0", (False, False))
    text = "".join(f"{chr(code)}{FORGED[0]}\n" for code in [*range(1, 256), 0x2028, 0x2029]).encode()
    assert {line[:2] for line in text_comments(sides, b"", text, []).splitlines()} == {"# "}
    long = text_comments(sides, b"", b"row\n" * 1_000_000, [])
    assert len(long) < 2_000_000 and long.endswith("is left out, since it is long.\n")
    assert {line[:2] for line in long.splitlines()} == {"# "}


def test_a_dry_run_masks_the_text(any_space):
    ws = any_space({"a.docx": make.docx("DB_PASSWORD=hunter2hunter2")}, redact_secrets=True)
    diff = ws.call("delete_file", {"path": "a.docx"}, dry_run=True)["diff"]
    assert "# -DB_PASSWORD=[REDACTED]" in diff and "hunter2" not in diff


def test_a_reviewer_sees_the_text_and_every_other_file(any_space, server):
    files = {"a.docx": make.docx("Pay in 30 days"), "b.txt": "kept\n", "c.pdf": make.pdf("Annex"), "d.txt": "last\n"}
    ws = any_space(files, extra_tools=["apply_patch"], approval=[{}])
    patch = "".join(f"*** Delete File: {path}\n" for path in files)
    [held] = ws.batch(as_calls(("apply_patch", {"input": f"*** Begin Patch\n{patch}*** End Patch"})))
    assert "\n# -Pay in 30 days\n" in ws.admin.ok("GET", f"/v1/approvals/{held['approval_id']}")["diff"]
    page = Console(server, server.admin_token).get(f"/approvals/{held['approval_id']}", tenant=ws.tenant)
    assert page.of_class("file-line") == list(files)
    removed = [row.xpath("td[last()]")[0].text for row in page.tree.find_class("removed")]
    assert removed == ["Pay in 30 days", "kept", "[Page 1]", "Annex", "last"]
    assert page.of_class("note-line").count("deleted file") == 4
