"""The two sources of ignore rules: git itself, and ignore files read with dulwich."""

import codecs
import io
import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dulwich.config import StackedConfig
from dulwich.ignore import Pattern, default_user_ignore_filter_path, read_ignore_patterns
from dulwich.wildmatch import MalformedPattern

from toolkeep.core.errors import SetupError

# Git sets these for its hooks. They would point every question at the hook's repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class Repository:
    """Git's own answers."""

    def __init__(self, top: Path) -> None:
        self._top = top
        files = self._git("ls-files", "-z")
        self.tracked = files | {folder for parent in {file.parent for file in files} for folder in upwards(parent)}
        """The files in the index, and the folders that lead to them."""

    def ignored(self, paths: Sequence[Path]) -> set[Path]:
        # Without "./" a leading colon has a meaning. Without --no-index git reads the whole index for each path.
        names = b"".join(b"./" + os.fsencode(path.relative_to(self._top)) + b"\0" for path in paths)
        return self._git("check-ignore", "-z", "--stdin", "--no-index", stdin=names)

    def _git(self, *arguments: str, stdin: bytes = b"") -> set[Path]:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=", *arguments],  # That setting would run a program of the repository's.
            cwd=self._top,
            env={name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES},
            input=stdin,
            capture_output=True,
        )
        if done.returncode not in (0, 1):  # 1 means that nothing is ignored.
            raise SetupError(f"git cannot say what to ignore in {self._top}: {os.fsdecode(done.stderr).strip()}")
        return {self._top / os.fsdecode(name) for name in done.stdout.split(b"\0") if name}


class IgnoreFiles:
    """The user's global excludes, and each `.gitignore` from `top` down.

    dulwich reads and matches the rules. Its `IgnoreFilterManager` is not used, because it applies a folder's
    `.gitignore` to that folder itself, and so lets in files that git keeps out.
    """

    tracked: frozenset[Path] = frozenset()

    def __init__(self, top: Path) -> None:
        self._top = top
        self._patterns_by_folder: dict[Path, list[Pattern]] = {}

    def ignored(self, paths: Sequence[Path]) -> set[Path]:
        """Nothing inside an ignored folder can be taken back in."""
        folders = {folder for parent in {path.parent for path in paths} for folder in self._below_top(parent)}
        ignored_folders = {folder for folder in folders if self._matches(folder, is_folder=True)}
        return {
            path
            for path in paths
            if not ignored_folders.isdisjoint(path.parents) or self._matches(path, is_folder=is_real_folder(path))
        }

    def _below_top(self, folder: Path) -> list[Path]:
        return upwards(folder)[: len(folder.parts) - len(self._top.parts)]

    def _matches(self, path: Path, *, is_folder: bool) -> bool:
        """The last matching rule of the nearest file decides."""
        for holder in (*self._below_top(path.parent), self._top):
            relative = os.fsencode(path.relative_to(holder))
            for pattern in reversed(self._patterns_in(holder)):
                if pattern.matches(relative, is_folder):
                    return pattern.is_exclude
        return False

    def _patterns_in(self, holder: Path) -> list[Pattern]:
        if holder not in self._patterns_by_folder:
            files = [holder / ".gitignore"]
            if holder == self._top:
                users_own = Path(default_user_ignore_filter_path(StackedConfig.default())).expanduser()
                files = [users_own, holder / ".git/info/exclude", *files]
            text = b"\n".join(file.read_bytes().removeprefix(codecs.BOM_UTF8) for file in files if file.is_file())
            patterns = self._patterns_by_folder[holder] = []
            for line in read_ignore_patterns(io.BytesIO(text)):
                with suppress(MalformedPattern):  # Git passes over such a line too.
                    patterns.append(Pattern(line))
        return self._patterns_by_folder[holder]


def upwards(folder: Path) -> list[Path]:
    return [folder, *folder.parents]


def is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
