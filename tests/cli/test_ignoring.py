import itertools
import random
import subprocess

from tests.support.source_tree import write_tree
from toolkeep.cli.ignoring import IgnoreRules

FOLDERS = ["", "data/", "data/s/", "pkg/", "pkg/build/", "pkg/data/"]
NAMES = ["a.md", "b.csv", ".env", "c1", "x y", "#z", "!", "[a]"]
PIECES = [
    *("*", "**", "*.md", "?.csv", ".env", "data", "build", "s", "pkg", "a**d", "c[0-9]", "[!a]*", "c[[:digit:]]"),
    *(r"x\ y", "a.md  ", r"\#z", "#z", r"\!", r"\[a]", "[a", "[]a].md", "[z-a]", "b\\"),
]


def test_random_rules_select_what_git_selects(tmp_path):
    chance = random.Random(5)

    def rules():
        globs = ("/".join(chance.choices(PIECES, k=chance.choice([1, 1, 2, 3]))) for _ in range(chance.randint(1, 5)))
        lines = (chance.choice(["", "", "!", "/", "!/"]) + glob + chance.choice(["", "", "/"]) for glob in globs)
        return "\n".join(lines).encode()

    write_tree(tmp_path, {folder + name: b"" for folder, name in itertools.product(FOLDERS, NAMES)})
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    known = [
        (b".env\nbuild/", b"!build/"),
        (b"*\n!*/\n!*.md", b""),
        (b"data/**\n!data/**/*.md", b""),
        (b"data/**/", b""),
    ]
    for top, inner in [*known, *((rules(), rules()) for _ in range(300))]:
        write_tree(tmp_path, {".gitignore": top, "pkg/.gitignore": inner})
        listed = subprocess.check_output(["git", "ls-files", "-oz", "--exclude-per-directory=.gitignore"], cwd=tmp_path)
        ours = sorted(path.relative_to(tmp_path).as_posix() for path in IgnoreRules(tmp_path).walk())
        assert ours == sorted(listed.decode().split("\0")[:-1]), (top, inner)
