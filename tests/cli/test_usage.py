def test_usage_as_a_table_json_and_csv(run, any_space, tmp_path):
    ws = any_space()
    ws.call("write_file", {"path": "a", "content": "12345"}, labels={"team": "=red\x1b"})
    ws.call("read_file", {"path": "missing"})
    asked = "usage", "-t", ws.tenant, "--group-by", "label:team", "--since", "1h"
    header, unlabelled, red = (line.split() for line in run(*asked).splitlines())
    assert (header[0], unlabelled[:3], red[:3], red[4]) == ("LABEL:TEAM", ["-", "1", "1"], [r"=red\x1b", "1", "0"], "5")
    assert run(*asked, "--json") == ws.admin.items("/v1/usage", group_by="label:team")
    run(*asked, "--csv", tmp_path / "bill.csv")
    served = ws.admin.send("GET", "/v1/usage", group_by="label:team", format="csv").content
    assert (tmp_path / "bill.csv").read_bytes() == run(*asked, "--csv", "-", piped=True) == served
    assert "No calls match" in run("usage", "-t", ws.tenant, "--until", "1h")
    assert "--tenant" in run("usage", status=1)
