"""The docs name everything that the product has, and their links lead somewhere."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from toolkeep import client, toolkit
from toolkeep.core.errors import KIND_OF_CODE
from toolkeep.core.policy import Policy
from toolkeep.settings import Settings
from toolkeep.tools import builtin_registry

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
MARKDOWN = MarkdownIt().enable("table")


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


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives a page's headings. It numbers those that repeat."""
    tokens, seen, found = MARKDOWN.parse(page.read_text()), Counter(), set()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            title = "".join(part.content for part in heading.children)
            anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return found


def broken_links(page: Path) -> Iterator[str]:
    for block in MARKDOWN.parse(page.read_text()):
        for token in block.children or ():
            link = token.attrGet("href") or token.attrGet("src")
            if not link or (url := urlsplit(link)).scheme:
                continue
            target = page.parent / unquote(url.path) if url.path else page
            if not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target)):
                yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_their_anchors_resolve(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    (tmp_path / "other.md").write_text("# The `bash` tool's limits\n\n## Use\n\n## Use\n\n```sh\n# A comment\n```\n")
    (page := tmp_path / "page.md").write_text(
        "# Top\n\n[a](#top) [b](other.md#the-bash-tools-limits) [c](other.md#use-1) [d](https://example.com/x#y) "
        "`[e](code.md)` [f](#gone) [over two\nlines](gone.md) ![g](gone.png) [h](other.md#a-comment)\n"
    )
    assert list(broken_links(page)) == ["#gone", "gone.md", "gone.png", "other.md#a-comment"]
