from tests.support.definitions import skill, tool_file

FILES = {
    "skills/pdf/SKILL.md": skill(description="Fills <b>forms</b>."),
    "tools/count/tool.json": tool_file(),
    "tools/bad/tool.json": tool_file(**{"<i>odd</i>": 1}),
}


def test_the_policy_form_sets_the_folders_and_pages_show_what_they_define(console, any_space):
    ws = any_space(FILES)
    page = console().get("/workspace", tenant=ws.tenant, workspace="main")
    assert "load_skill" not in page.of_class("tool")
    refused = page.submit("Save policy", {"policy.tool_paths": "tools/*"})
    assert "one folder" in refused.error_beside("policy.tool_paths")
    saved = page.submit("Save policy", {"policy.skill_paths": "skills\r\nmore", "policy.tool_paths": "tools"})
    assert ws.set_policy()["policy"]["skill_paths"] == ["skills", "more"]
    for each in (saved, console(ws.agent.token).get("/tools", workspace="main")):
        assert each.of_class("tool")[-2:] == ["load_skill", "workspace__count"]
        assert "pdf: Fills <b>forms</b>." in each.text
        assert "tools/bad/tool.json: <i>odd</i>: is not a known field" in each.text


def test_deferred_tools_are_set_apart_from_those_that_the_model_is_sent(console, any_space):
    ws, operator = any_space(tool_preferences={"grep": {"deferred": True}, "glob": {"weight": 1}}), console()

    def pages():
        return [operator.get(page, tenant=ws.tenant, workspace="main") for page in ("/tools", "/workspace")]

    listed = ws.tool_names()
    assert listed[0] == "glob" and listed[-2:] == ["search_tools", "call_tool"]
    for page in pages():
        assert page.of_class("tool") == [*listed, "grep"] and f"gets {len(listed)} tools" in page.text
        assert page.tree.xpath("//*[@id='deferred']//*[contains(@class, 'tool')]/text()") == ["grep"]
    ws.set_policy(excluded_tools=["search_tools"])
    assert all("The policy removes search_tools" in page.text for page in pages())
    ws.set_policy(excluded_tools=["grep"])
    assert not any("deferred tool" in page.text or "call_tool" in page.of_class("tool") for page in pages())
