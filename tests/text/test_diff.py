import random
import subprocess

import pytest

from tests.support.source_tree import write_tree
from toolkeep.text.diff import file_diff
from toolkeep.text.shrinking import Ends, shrink


def diff(old, new):
    return "".join(file_diff("a", old, "a", new))


def test_git_applies_the_diffs_of_random_changes(tmp_path):
    chance = random.Random(7)
    names = ["plain{}.txt", "with space {}", "d/caf\u00e9{}", 'q"uote{}']
    before, after, patch = {}, {}, ""

    def content(lines):
        return "".join(lines).encode() + chance.choice([b"", b"last"])

    for number in range(120):
        size = 12_000 if number == 0 else chance.randrange(30)
        old = [f"{chance.randrange(9)}\x0c" + chance.choice(["\n", "\r\n"]) for _ in range(size)]
        new = list(old)
        for _ in range(chance.randrange(1, 4)):
            start = chance.randrange(len(new) + 1)
            new[start : start + chance.randrange(3)] = ["\u00e9\n"] * chance.randrange(3)
        kind = chance.choice(["modify", "modify", "create", "delete", "rename"]) if number else "modify"
        source = chance.choice(names).format(number)
        target = f"moved/{source}" if kind == "rename" else source
        if kind != "create":
            before[source] = content(old)
        if kind != "delete":
            after[target] = content(new)
        patch += "".join(file_diff(source, before.get(source), target, after.get(target)))
    write_tree(tmp_path, before)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), cwd=tmp_path, check=True)
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in files} == after


def test_binary_content_is_named_and_not_shown():
    assert diff(b"\0a", b"\0b") == "diff --git a/a b/a\nBinary files a/a and b/a differ\n"


@pytest.mark.parametrize("variety", [3, 10**9])
def test_scattered_changes_to_a_long_file_show_as_themselves(tmp_path, variety):
    chance = random.Random(3)
    old = [f"{chance.randrange(variety)}é\n" for _ in range(80_000)]
    new = list(old)
    for start, removed, added in [(79_990, 1, 0), (60_000, 0, 4000), (30_000, 3000, 0), (9000, 1, 1), (0, 1, 2)]:
        new[start : start + removed] = ["new\n"] * added
    patch = diff("".join(old).encode(), "".join(new).encode())
    if variety > 3:
        assert (patch.count("\n-"), patch.count("\n+")) == (3003 + 1, 4003 + 1)
    (tmp_path / "a").write_bytes("".join(old).encode())
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "a").read_bytes() == "".join(new).encode()


def test_lines_and_characters_stay_whole_across_pieces():
    lines = ["語" * 100_000, *["😀"] * 100_000, "", "last"]
    body = "".join(f"-{line}\n" for line in lines) + "\\ No newline at end of file\n"
    assert diff("\n".join(lines).encode(), None).endswith(f"@@ -1,{len(lines)} +0,0 @@\n{body}")


def test_the_ends_of_a_text_in_pieces_are_what_shrinking_leaves_of_it():
    chance = random.Random(5)
    for _ in range(300):
        pieces = ["".join(chance.choices('a\r\n"é', k=chance.randrange(90))) for _ in range(chance.randrange(30))]
        ends = Ends(budget := chance.randrange(100, 600))
        for piece in pieces:
            ends.write(piece)
        assert ends.text() == shrink("".join(pieces), budget)
