import pytest

from toolkeep.erasure.mentions import shown_in


@pytest.mark.parametrize("name", ["output", "file", "target", "from"])
def test_a_line_as_grep_prints_it_shows_its_path_under_any_name(name):
    assert "hr/a.md" in shown_in({"value": {name: "hr/a.md:3:a secret"}})


def test_a_field_for_a_path_shows_that_path():
    assert shown_in({"matches": [{"path": "/workspace/hr/a.md", "text": "hr/b.md"}]}) == {"hr/a.md"}
