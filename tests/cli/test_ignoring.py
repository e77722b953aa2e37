import itertools
import random
import subprocess

import pytest

from tests.support.source_tree import write_tree
from toolkeep.cli.ignoring import IgnoreRules

FOLDERS = ["", "data/", "data/s/", "pkg/", "pkg/build/", "pkg/data/"]
NAMES = ["a.md", "b.csv", ".env", "c1", "x y", "#z", "!", "[a]"]
PIECES = [
    *("*", "**", "*.md", "?.csv", ".env", "data", "build", "s", "pkg", "a**d", "c[0-9]", "[!a]*", "c[[:digit:]]"),
    *(r"x\ y", "a.md  ", r"\#z", "#z", r"\!", r"\[a]", "[a", "[]a].md", "[z-a]", "b\\"),
]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps the git settings of whoever runs the tests out of them."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)
    return home


def git(folder, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=folder, stderr=subprocess.DEVNULL).decode()


def pushed(folder):
    return sorted(path.relative_to(folder).as_posix() for path in IgnoreRules(folder).walk())


def tree(folder, *names, rules=None):
    return write_tree(folder, dict.fromkeys(names, b"") | (rules or {}))


@pytest.mark.parametrize(("in_repository", "rounds"), [(True, 40), (False, 300)])
def test_random_rules_select_what_git_selects(tmp_path, in_repository, rounds):
    chance = random.Random(5)

    def rules():
        globs = ("/".join(chance.choices(PIECES, k=chance.choice([1, 1, 2, 3]))) for _ in range(chance.randint(1, 5)))
        lines = (chance.choice(["", "", "!", "/", "!/"]) + glob + chance.choice(["", "", "/"]) for glob in globs)
        return chance.choice([b"", b"\xef\xbb\xbf"]) + chance.choice(["\n", "\r\n"]).join(lines).encode()

    names = [folder + name for folder, name in itertools.product(FOLDERS, NAMES)]
    work = tree(tmp_path / "work", *names)
    repository = tree(work if in_repository else tmp_path / "elsewhere", ".env")
    git(repository, "init", "-q")
    known = [
        (b".env\nbuild/", b"!build/"),
        (b"*\n!*/\n!*.md", b""),
        (b"data/**\n!data/**/*.md", b""),
        (b"data/**/", b""),
        (b"pkg", b"!**"),
        (b"", b"**/"),
    ]
    for top, inner in [*known, *((rules(), rules()) for _ in range(rounds))]:
        write_tree(work, {".gitignore": top, "pkg/.gitignore": inner})
        listing = git(work, f"--git-dir={repository}/.git", "--work-tree=.", "ls-files", "-oz", "--exclude-standard")
        listed = sorted(listing.split("\0")[:-1])
        assert pushed(work) == listed, (top, inner)
        # A pull asks about all its files at once, and not level by level.
        paths = [work / name for name in names]
        assert IgnoreRules(work).ignored(paths) == set(paths) - {work / name for name in listed}, (top, inner)


@pytest.mark.parametrize("where", ["a repository", "a plain folder", "a repository, with no git"])
@pytest.mark.parametrize(
    "settings",
    [{".config/git/ignore": b"*.key"}, {".gitconfig": b"[core]\nexcludesfile = ~/mine\n", "mine": b"*.key"}],
)
def test_the_users_global_excludes_count(tmp_path, home, monkeypatch, where, settings):
    write_tree(home, settings)
    tree(tmp_path, "a.key", "d/b.key", "d/public.key", "c", rules={".gitignore": b"!public.key"})
    if "repository" in where:
        git(tmp_path, "init", "-q")
    if "no git" in where:
        monkeypatch.setenv("PATH", str(home))
    assert pushed(tmp_path) == [".gitignore", "c", "d/public.key"]


def test_a_tracked_file_is_never_ignored_and_its_neighbours_still_are(tmp_path):
    tree(tmp_path, "build/keep", "build/junk", ":odd", ":!x.log", rules={".gitignore": b"build/\n*.log"})
    git(tmp_path, "init", "-q")
    git(tmp_path, "add", "-f", "build/keep")
    assert pushed(tmp_path) == [".gitignore", ":odd", "build/keep"]


def test_a_nested_repository_follows_its_own_rules_and_those_around_it(tmp_path):
    tree(tmp_path, "lib/a", "lib/.env", "lib/private", rules={".gitignore": b".env"})
    git(tmp_path / "lib", "init", "-q")
    write_tree(tmp_path, {"lib/.git/info/exclude": b"private"})
    assert pushed(tmp_path) == [".gitignore", "lib/a"]
    git(tmp_path, "init", "-q")
    assert pushed(tmp_path) == [".gitignore", "lib/a"]


def test_a_linked_worktree_has_the_excludes_of_its_repository(tmp_path):
    main = tree(tmp_path / "main", "a")
    git(main, "init", "-q")
    git(main, "-c", "user.name=A", "-c", "user.email=a@a.example", "commit", "--allow-empty", "-m", "Start")
    git(main, "worktree", "add", "../linked")
    write_tree(main, {".git/info/exclude": b"private"})
    assert pushed(tree(tmp_path / "linked", "b", "private")) == ["b"]


@pytest.mark.parametrize("tracked", [[], ["dist/index.html"]])
def test_naming_an_ignored_folder_means_its_files(tmp_path, tracked):
    tree(tmp_path, "dist/index.html", "dist/app.js", "dist/a.map")
    write_tree(tmp_path, {".gitignore": b"dist/", "dist/.gitignore": b"*.map"})
    git(tmp_path, "init", "-q")
    git(tmp_path, "add", "-f", *tracked)
    assert pushed(tmp_path / "dist") == [".gitignore", "app.js", "index.html"]


def test_a_submodule_is_pushed_by_its_own_rules(tmp_path):
    library = tree(tmp_path / "lib", "a", "built", rules={".gitignore": b"built"})
    for folder in (library, tmp_path):
        git(folder, "init", "-q")
        git(folder, "add", ".")
        git(folder, "-c", "user.name=A", "-c", "user.email=a@a.example", "commit", "-m", "Start")
    tree(library, "new")
    assert pushed(tmp_path) == ["lib/.gitignore", "lib/a", "lib/new"]
