"""A diff of many megabytes arrives whole by every route that promises it, and as its two ends in a dry run."""

from tests.support.spaces import MAIN

LINES = [f'{number} "é\\😀"\t' for number in range(500_000)]
HEADER = f"diff --git a/big b/big\ndeleted file mode 100644\n--- a/big\n+++ /dev/null\n@@ -1,{len(LINES)} +0,0 @@\n"


def test_the_deletion_of_a_large_file(any_space):
    ws = any_space({"big": "".join(f"{line}\n" for line in LINES)}, approval=[{"tools": ["delete_file"]}])
    whole = HEADER + "".join(f"-{line}\n" for line in LINES)

    ends = ws.call("delete_file", {"path": "big"}, dry_run=True)["diff"]
    head, left_out, tail = ends.replace(" characters left out …]\n", "\n[… ").split("\n[… ")
    assert (whole.startswith(head), whole.endswith(tail)) == (True, True)
    assert len(head) + int(left_out) + len(tail) == len(whole)

    held = ws.call("delete_file", {"path": "big"})
    shown = [*ws.admin.items("/v1/approvals"), ws.decide(held)]
    assert [(each["arguments"], each["diff"] == whole) for each in shown] == [({"path": "big"}, True)] * 2

    ws.data("delete_file", path="big")
    assert [each["diff"] == whole for each in ws.admin.items(f"{MAIN}/changes", session_id="s")] == [True]
    [restored] = ws.undo(session_id="s", dry_run=True)["changes"]
    assert restored["diff"].endswith("".join(f"+{line}\n" for line in LINES))
