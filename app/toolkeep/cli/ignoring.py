"""Which files of a folder git would ignore."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from toolkeep.cli.gitignore import Rule, parse_rules


class IgnoreRules:
    """Reads each `.gitignore` from the repository's top down to a file, and `.git/info/exclude`."""

    def __init__(self, folder: Path, *, honour: bool = True) -> None:
        self.folder = folder.resolve()
        self._top = next(
            (each for each in (self.folder, *self.folder.parents) if (each / ".git").exists()), self.folder
        )
        self._honour = honour
        self._rules: dict[Path, list[Rule]] = {}
        # Whoever names an ignored folder means its files, so the rules from above that folder do not count.
        if self.folder != self._top and self._covers(self.folder, self._top, is_folder=True):
            self._top = self.folder

    def ignores(self, file: Path) -> bool:
        return self._covers(file, self.folder, is_folder=False)

    def walk(self) -> Iterator[Path]:
        """Everything that is not ignored and is not a folder, in order. Links are not followed."""
        pending = [self.folder]
        while pending:
            with os.scandir(pending.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if self._matches(Path(entry.path), is_folder):
                    continue
                if is_folder:
                    pending.append(Path(entry.path))
                else:
                    yield Path(entry.path)

    def _covers(self, path: Path, within: Path, *, is_folder: bool) -> bool:
        """Nothing inside an ignored folder can be taken back in."""
        parents = path.parents[: len(path.relative_to(within).parts) - 1]
        return any(self._matches(parent, True) for parent in parents) or self._matches(path, is_folder)

    def _matches(self, path: Path, is_folder: bool) -> bool:
        # Even without the rules: a pull must not plant a hook. macOS overlooks case and these joiners in names.
        if re.sub("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]", "", path.name).lower() == ".git":
            return True
        for holder in path.parents[: len(path.relative_to(self._top).parts)] if self._honour else ():
            relative = path.relative_to(holder).as_posix()
            for rule in reversed(self._rules_in(holder)):
                if rule.matches(relative, is_folder):
                    return not rule.negated
        return False

    def _rules_in(self, holder: Path) -> list[Rule]:
        if holder not in self._rules:
            files = [holder / ".git/info/exclude"] * (holder == self._top) + [holder / ".gitignore"]
            texts = (file.read_text("utf-8-sig", "surrogateescape") for file in files if file.is_file())
            self._rules[holder] = list(parse_rules("\n".join(texts)))
        return self._rules[holder]
