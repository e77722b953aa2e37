"""The docs name everything that the product has."""

import re
from pathlib import Path

import pytest

from toolkeep import client, toolkit
from toolkeep.core.errors import KIND_OF_CODE
from toolkeep.core.policy import Policy
from toolkeep.settings import Settings
from toolkeep.tools import builtin_registry

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("settings.md", [f"TOOLKEEP_{name.upper()}" for name in Settings.model_fields]),
        ("policies.md", list(Policy.model_fields)),
        ("tools.md", [*(tool.name for tool in builtin_registry()), *KIND_OF_CODE]),
        (
            "client.md",
            [*client.__all__, *(name for name in dir(client.Toolkeep) if name[0] != "_" and name != "close")],
        ),
        ("toolkit.md", toolkit.__all__),
    ],
)
def test_a_page_names_everything_in_its_subject(page, names):
    assert set(names) - set(re.findall(r"\w+", (DOCS / page).read_text())) == set()
