def test_a_token_calls_as_its_subject(run, any_space, monkeypatch):
    ws = any_space(files={"a.md": "one"})
    ws.data("read_file", path="a.md")
    assert "Only a key" in run("token", "ann", "-t", ws.tenant, status=1)
    with monkeypatch.context() as patch:
        patch.setenv("TOOLKEEP_TOKEN", ws.agent.token)
        token = run("token", "ann", "--workspace", "main", "--label", "app:a:b", piped=True).decode().strip()
        patch.setenv("TOOLKEEP_TOKEN", token)
        assert "one" in run("call", "main", "read_file", "path=a.md")
    hers = "-t", ws.tenant, "--subject", "ann"
    assert [row["labels"] for row in run("audit", *hers, "--json")] == [{"app": "a:b"}]
    assert run("audit", *hers).splitlines()[-1].split()[3] == "ann"
    assert [each["subject"] for each in run("audit", "sessions", *hers, "--json")] == ["ann"]
