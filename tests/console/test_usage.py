from toolkeep.console.wording import duration


def test_a_long_time_is_in_minutes_or_hours():
    assert list(map(duration, (0.25, 1500, 90_000, 7_200_000))) == ["0.2 ms", "1.5 s", "1.5 min", "2 h"]


def test_usage_by_a_label_as_a_page_and_as_csv(console, any_space):
    ws, _another_tenant = any_space(), any_space()
    ws.call("write_file", {"path": "a", "content": "x" * 2048}, labels={"team": "<b>red</b>"})
    operator = console()
    page = operator.get("/usage", tenant=ws.tenant).filter(label="team", since="2020-01-01")
    group, calls, errors, _, written = (cell.text_content() for cell in page.tree.xpath("//tbody//td"))
    assert (group, calls, errors, written) == ("<b>red</b>", "1", "0", "2 KiB")
    assert operator.http.get(page.address("CSV")).text.splitlines()[1].startswith('"<b>red</b>","1","0"')
    assert page.filter(since="soon").error_beside("since")
    assert "label:NAME" in page.filter(label="no spaces").error_beside("group_by")
    assert "No calls match" in page.filter(workspace="other").text
    assert "Choose a tenant" in operator.get("/usage").text
