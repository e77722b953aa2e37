from tests.support.forks import Branch
from tests.support.source_tree import untar


def test_merging_restoring_and_reading_the_past(run, any_space):
    ws = any_space()
    main, tenant = Branch(ws), ("-t", ws.tenant)
    at = main.write({"f": "base\n"})
    main.write({"f": "ours\n"})
    run("fork", "main", "fork", "--at", at, *tenant)
    Branch(ws, "fork").write({"f": "theirs\n"})
    merge = ("merge", "main", "--from", "fork", *tenant)
    refusal = run(*merge, status=1)
    assert "Conflict (lines): f" in refusal and "-base\n+ours" in refusal and "-base\n+theirs" in refusal
    assert "-ours\n+theirs" in run(*merge, "--on-conflict", "theirs", answer="n\n", status=1)
    assert main.files() == {"f": "ours\n"}
    assert "settled for theirs: f" in run(*merge, "--on-conflict", "theirs", answer="y\n")
    assert run("get", "main", "f", "--at", at, *tenant, piped=True) == b"base\n"
    assert untar(run("archive", "main", "--at", at, *tenant, piped=True)) == {"f": b"base\n"}
    assert "-theirs\n+base" in run("restore", "main", "--at", at, "--dry-run", *tenant)
    assert run("restore", "main", "--at", at, "--yes", "--json", *tenant)["changes_total"] == 1
    assert main.files() == {"f": "base\n"}
