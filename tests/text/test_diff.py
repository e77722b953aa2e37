import random
import subprocess

from tests.support.source_tree import write_tree
from toolkeep.text.diff import file_diff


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
        patch += file_diff(source, before.get(source), target, after.get(target))
    write_tree(tmp_path, before)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), cwd=tmp_path, check=True)
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in files} == after


def test_binary_content_is_named_and_not_shown():
    assert file_diff("a", b"\0a", "a", b"\0b") == "diff --git a/a b/a\nBinary files a/a and b/a differ\n"
