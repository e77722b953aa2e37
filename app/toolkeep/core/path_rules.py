"""What a policy says of one path: whether it is shown, and whether it may be changed."""

from functools import cached_property
from typing import Any, Self

from toolkeep.core import rules
from toolkeep.core.allowed_paths import AllowedPaths
from toolkeep.core.errors import quote
from toolkeep.core.paths import base_name
from toolkeep.core.policy import NEEDS_SHELL, Policy, not_allowed

_VISIBILITY = {"hide_hidden_paths", "allowed_extensions", "deny_paths", "redact_secrets"}
_PLACES_IN_A_MESSAGE = 8
_NEEDS_SUBJECT = ". Its rules with ${subject} need a token whose subject can be a folder's name, with no / or \\"


class PathRules:
    """A policy's verdict on canonical paths. It never depends on whether a path exists."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._hide_hidden = policy.hide_hidden_paths
        self._read_only = policy.read_only
        self._extensions = None if policy.allowed_extensions is None else tuple(policy.allowed_extensions)
        self._denied = rules.covering(tuple(policy.deny_paths))
        self._needs_shell = policy.is_tool_file if policy.tool_paths and not policy.offers_shell else None
        self._protected = rules.covering(tuple(policy.read_only_paths))
        self._allowed = AllowedPaths(lists) if (lists := policy.allow_lists) else None
        self.shows_all = not (self._hide_hidden or policy.deny_paths or self._extensions is not None or lists)

    @property
    def view(self) -> dict[str, Any]:
        """All that decides what a script sees of the files, as JSON has it."""
        return self.policy.model_dump(include=_VISIBILITY) | {"allow_lists": list(self.policy.allow_lists)}

    @classmethod
    def of_view(cls, view: dict[str, Any]) -> Self:
        policy = Policy.model_construct(**{name: view[name] for name in _VISIBILITY})
        policy._narrower_lists = tuple(view["allow_lists"])
        return cls(policy)

    def roots(self, folder: str) -> list[str]:
        """The files and folders that hold all that is shown of this folder."""
        return [place.removesuffix("/") for place in self._allowed.places_in(folder)] if self._allowed else [folder]

    def shows(self, path: str) -> bool:
        return self._why_file_is_removed(path) is None

    def check_file(self, path: str) -> None:
        if not self.shows_all:
            self._refuse(path, self._why_file_is_removed(path))

    def check_folder(self, path: str) -> None:
        if path:
            if self._allowed and not self._allowed.reaches(path):
                self._refuse(path, self._outside)
            self._refuse(path, self._why_removed(f"{path}/"))

    def check_change(self, path: str, *, writable: bool = True) -> None:
        self.check_file(path)
        if self._read_only or not writable or self._protected(path):
            self._refuse(path, "it is read-only")
        if self._needs_shell and self._needs_shell(path):
            self._refuse(path, NEEDS_SHELL)

    def _why_removed(self, path: str) -> str | None:
        if self._hide_hidden and (path[0] in "._" or "/." in path or "/_" in path):
            return "names that start with . or _ are hidden"
        return "it is off limits" if self._denied(path) else None

    @cached_property
    def _outside(self) -> str:
        return self._where_paths_are() + _NEEDS_SUBJECT * self.policy._lacks_subject

    def _where_paths_are(self) -> str:
        """It names only places that pass every list: one list alone may name other people's folders."""
        roots = self.roots("")
        if roots == [""]:
            return "it matches no rule of allow_paths"
        named = ", ".join(map(quote, roots[:_PLACES_IN_A_MESSAGE])) + ", …" * (len(roots) > _PLACES_IN_A_MESSAGE)
        return f"it is outside allow_paths, whose paths are in {named}" if roots else "allow_paths allows you no path"

    def _why_file_is_removed(self, path: str) -> str | None:
        if self._allowed and not self._allowed.allows(path):
            return self._outside
        if self._extensions is not None and not base_name(path).lower().endswith(self._extensions):
            return f"the allowed extensions are {', '.join(dict.fromkeys(self._extensions)) or 'none'}"
        return self._why_removed(path)

    @staticmethod
    def _refuse(path: str, reason: str | None) -> None:
        if reason:
            raise not_allowed(path, reason)
