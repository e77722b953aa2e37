def test_a_token_calls_as_its_subject(run, any_space):
    ws = any_space(files={"a.md": "one"})
    asked = "token", "ann", "--token", ws.agent.token, "--workspace", "main", "--label", "app:a:b"
    token = run(*asked, "--json")["token"]
    assert "one" in run("call", "main", "read_file", "path=a.md", "--token", token)
    ws.data("read_file", path="a.md")
    assert [row["labels"] for row in run("audit", "-t", ws.tenant, "--subject", "ann", "--json")] == [{"app": "a:b"}]
    assert [each["subject"] for each in run("audit", "sessions", "-t", ws.tenant, "--subject", "ann", "--json")] == [
        "ann"
    ]
    assert "Only a key" in run("token", "ann", "-t", ws.tenant, status=1)
