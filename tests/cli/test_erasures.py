def test_a_text_is_erased_from_standard_input(run, any_space):
    ws = any_space(files={"old.md": "a password", "live.md": "the password"})
    ws.put("old.md", "gone")
    whose = "-t", ws.tenant
    run("erasures", "create", "--subject", "ann", *whose, answer="n\n", status=1)
    assert "main: live.md" in run("erasures", "create", "--text", "--yes", *whose, answer="password\n")
    [erasure] = run("erasures", "list", *whose, "--json")
    assert run("erasures", "show", erasure["id"], *whose, "--json")["counts"]["versions"] == 1
    assert "with a signed proof: 2 of them" in run("audit", "verify", *whose)
