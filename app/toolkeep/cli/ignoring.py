"""Which files of a folder git would ignore."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from toolkeep.cli.ignore_sources import IgnoreFiles, Repository, is_real_folder, upwards
from toolkeep.core.errors import SetupError

# macOS overlooks these joiners in a name.
_JOINERS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")


class IgnoreRules:
    """Asks git inside a repository, and reads the ignore files with dulwich outside one.

    A file in a nested repository must pass that repository's rules and those around it, unless git tracks the file.
    """

    def __init__(self, folder: Path, *, honour: bool = True) -> None:
        self.folder = folder.resolve()
        self._honour = honour
        self._rules_by_folder: dict[Path, list[Repository | IgnoreFiles]] = {}

    def walk(self) -> Iterator[Path]:
        """Everything that is not ignored and is not a folder, level by level. Links are not followed."""
        folders = [self.folder]
        while folders:
            entries = [entry for folder in folders for entry in sorted(folder.iterdir())]
            ignored, folders = self.ignored(entries), []
            for entry in entries:
                if entry in ignored:
                    continue
                if is_real_folder(entry):
                    folders.append(entry)
                else:
                    yield entry

    def ignored(self, paths: Sequence[Path]) -> set[Path]:
        """Those of `paths` to pass over. They lie in the folder, not behind a link, and need not exist."""
        # Even without the rules: a pull must not plant a hook.
        found = {path for path in paths if any(map(_is_git_folder, path.parts[len(self.folder.parts) :]))}
        questions = defaultdict(list)
        for path in paths if self._honour else ():
            applying = self._rules_in(path.parent)
            if not any(path in rules.tracked for rules in applying):
                for rules in applying:
                    questions[rules].append(path)
        return found.union(*(rules.ignored(asked) for rules, asked in questions.items()))

    def _rules_in(self, folder: Path) -> list[Repository | IgnoreFiles]:
        if folder not in self._rules_by_folder:
            if folder == self.folder:
                applying = [_outermost_rules(folder)]
            else:
                applying = self._rules_in(folder.parent) + ([_rules_of(folder)] if _is_repository(folder) else [])
            self._rules_by_folder[folder] = applying
        return self._rules_by_folder[folder]


def _outermost_rules(folder: Path) -> Repository | IgnoreFiles:
    top = next(filter(_is_repository, upwards(folder)), None)
    if top is None:
        return IgnoreFiles(folder)
    rules = _rules_of(top)
    # Whoever names an ignored folder means its files, so the rules from above that folder do not count.
    return IgnoreFiles(folder) if folder != top and rules.ignored([folder]) else rules


def _rules_of(repository: Path) -> Repository | IgnoreFiles:
    try:
        return Repository(repository)
    except (FileNotFoundError, SetupError):  # Git is not installed, or will not open another user's repository.
        return IgnoreFiles(repository)


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists()


def _is_git_folder(name: str) -> bool:
    return _JOINERS.sub("", name).lower() == ".git"
