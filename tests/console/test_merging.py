from tests.support.forks import Branch


def preview(page, **typed):
    return page.ask("Preview", **typed)


def test_a_merge_and_a_restore_do_only_what_was_previewed(console, any_space):
    ws = any_space()
    main = Branch(ws)
    at = main.write({"a": "base\n"})
    fork = main.fork()
    main.write({"a": "<b>ours</b>\n"})
    fork.write({"a": "theirs\n"})
    files = console().get("/files", tenant=ws.tenant, workspace="main")
    assert "no workspace" in preview(files.follow("Merge…"), from_workspace="none").error_beside("from_workspace")
    conflict = preview(files.follow("Merge…"), from_workspace="fork")
    assert conflict.status == 409 and "<b>ours</b>" in conflict.text and "theirs" in conflict.of_class("added")[1]
    chosen = preview(conflict, on_conflict="theirs")
    fork.write({"unseen": "1"})
    renewed = chosen.submit("Merge")
    assert "changed since that preview" in renewed.text and main.files() == {"a": "<b>ours</b>\n"}
    for _ in range(2):
        assert "Merged." in renewed.submit("Merge").text
    assert main.files() == fork.files()

    assert preview(files.follow("Restore…"), at="Monday").error_beside("at")
    assert "Restored." in preview(files.follow("Restore…"), at=at).submit("Restore").text
    assert main.files() == {"a": "base\n"}
