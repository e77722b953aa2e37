"""What a workspace, narrowed by a key and a token, lets an agent see and do."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PrivateAttr, StringConstraints

from toolkeep.core import globs, rules
from toolkeep.core.errors import ToolError, quote
from toolkeep.core.ids import ShortText, require_storable
from toolkeep.core.limits import GIB, KIB, MIB, Limits
from toolkeep.core.paths import segments_of
from toolkeep.core.preferences import ToolPreferences, entries_for, provider_pattern

MAX_NEW_TEXT_BYTES = MIB
"""Where a workspace sets no `max_file_bytes`, the cap on the text that one call's arguments put into one file."""

SHELL, LOAD_SKILL = "bash", "load_skill"
WORKSPACE_PROVIDER = "workspace"
"""The tools under `tool_paths` are named like a provider's, as `workspace__NAME`."""

WORKSPACE_ONLY = ("descriptions", "skill_paths", "tool_paths", "tool_preferences")
"""The fields that a key cannot set."""

_ESCAPE = re.compile(r"""\\[][*?{}(),;|!^$~"' -]""")
NEEDS_SHELL = "it is under tool_paths, which only a caller who is offered bash may change"
_NOT_A_FOLDER = re.compile(r"""[*?\\,;"]|^~/|^[A-Za-z]:/""")


def _extension(text: str) -> str:
    bare = unicodedata.normalize("NFC", text).strip().removeprefix("*").lstrip(".").lower()
    if not bare or any(char in bare for char in "/\\*?,"):
        raise ValueError('must be one extension, such as ".md"')
    return f".{bare}"


def _glob(text: str) -> str:
    # A rule that no path can match would protect nothing, and say nothing.
    if ".." in text.split("/"):
        raise ValueError("can match no path, since paths have no .. segment")
    if "\\" in _ESCAPE.sub("", text):
        raise ValueError("can match no path: separate folders with /. A backslash only escapes a character such as *")
    return require_storable(text)


def _folder(text: str) -> str:
    if text != text.strip() or not text.isprintable() or ".." in text.split("/") or _NOT_A_FOLDER.search(text):
        raise ValueError('must be one folder from the workspace root, such as "agent/skills", with no glob or list')
    return text


@lru_cache(maxsize=1024)
def _prefix(folder: str) -> str:
    return "".join(f"{name}/" for name in segments_of(folder))


Extension = Annotated[ShortText, AfterValidator(_extension)]
Glob = Annotated[str, StringConstraints(min_length=1, max_length=globs.MAX_GLOB_LENGTH), AfterValidator(_glob)]
Globs = Annotated[list[Glob], Field(max_length=256)]
Folder = Annotated[str, StringConstraints(min_length=1, max_length=512), AfterValidator(_folder)]
Folders = Annotated[list[Folder], Field(max_length=16)]
Names = Annotated[list[ShortText], Field(max_length=512)]
Description = Annotated[str, StringConstraints(min_length=1, max_length=16 * KIB), AfterValidator(require_storable)]


class ApprovalRule(BaseModel):
    """A call that matches both lists waits for a decision. With neither, any call that changes something does."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    tools: Names | None = Field(None, min_length=1)
    paths: Globs | None = Field(None, min_length=1, description="Globs, of which the call would change a match.")

    def covers(self, tool: str, paths: Collection[str], *, changes_something: bool) -> bool:
        if self.tools and not names_tool(self.tools, tool):
            return False
        if self.paths:
            return any(map(rules.covering(tuple(self.paths)), paths))
        return bool(self.tools) or changes_something


class Policy(BaseModel):
    """On a key or a token, only the fields that are set count, and they can only narrow the workspace's policy."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    read_only: bool = Field(False, description="Removes every tool that changes anything.")
    disable_extended: bool = Field(False, description="Removes grep, glob, edit_file, multi_edit, move_file.")
    hide_hidden_paths: bool = Field(False, description="Hides paths with a segment that starts with . or _")
    allowed_extensions: list[Extension] | None = Field(
        None, max_length=256, description="Hides all other files, those with no extension too. Case is ignored."
    )
    allow_paths: Globs | None = Field(
        None, description="If set, globs of the only paths that are shown. ${subject} is the caller's subject."
    )
    deny_paths: Globs = Field([], description="Globs of paths that are hidden.")
    read_only_paths: Globs = Field([], description="Globs of paths that cannot be changed.")
    max_file_bytes: int | None = Field(
        None,
        ge=0,
        le=512 * MIB,
        description="Cap on a file written, edited, moved or searched. Unset: the upload limit, and 1 MiB of new text.",
    )
    extra_tools: Names = Field([], description="Turns on opt-in tools. If a key sets it, a tool must be in both lists.")
    allowed_tools: Names | None = Field(None, description="If set, only these tools are offered.")
    excluded_tools: Names = Field([], description="Tools that are not offered.")
    descriptions: dict[ShortText, Description] = Field({}, description="Tool descriptions, by tool name.")
    tool_preferences: ToolPreferences = Field({}, description="Order, default arguments and deferral, by tool name.")
    skill_paths: Folders = Field([], description="Folders of Agent Skills. Turns on load_skill.")
    tool_paths: Folders = Field([], description="Folders of tools. Only a caller with bash can change them.")
    repair_arguments: bool = Field(True, description="Mends argument mistakes that have only one reading.")
    loose_edits: bool = Field(False, description="Lets an edit match despite odd spaces, quotes or dashes.")
    require_read_before_write: bool = Field(
        False, description="A session may change a file only after reading its current version."
    )
    approval: list[ApprovalRule] = Field([], max_length=64, description="Calls that wait for a decision.")
    redact_secrets: bool = Field(False, description="Masks credential-shaped strings in results.")
    call_timeout_seconds: float = Field(120, gt=0, le=3600, description="Time allowed for one call.")
    max_result_bytes: int = Field(64 * KIB, ge=512, le=16 * MIB, description="Cap on a result's JSON.")
    max_scan_bytes: int | None = Field(
        None, ge=1, le=1024 * GIB, description="Bytes of files that one search may fetch. Unset: the whole workspace."
    )
    max_calls_per_session: int | None = Field(
        None, ge=0, le=2**53, description="Calls that one session may make, counted from when this was set."
    )
    max_repeated_failures: int | None = Field(
        None, ge=1, le=2**53, description="How often in a row a session may send the same failing call."
    )

    _only_key_caps_files: bool = PrivateAttr(False)
    _narrower_lists: tuple[list[str], ...] = PrivateAttr(())
    """The `allow_paths` of the key and the token. Globs have no intersection, so each list is kept."""
    _lacks_subject: bool = PrivateAttr(False)
    """Whether a rule of `allow_paths` was dropped because it needs a subject."""

    def narrowed_by(self, key: Self) -> Self:
        """The stricter value of each field that the key sets."""
        fields = key.model_fields_set & STRICTER.keys()
        narrowed = self.model_copy(
            update={name: STRICTER[name](getattr(self, name), getattr(key, name)) for name in fields}
        )
        narrowed._only_key_caps_files = self.has_default_caps and narrowed.max_file_bytes is not None
        if key.allow_paths is not None:
            narrowed._narrower_lists += (key.allow_paths,)
        return narrowed

    def for_subject(self, subject: str | None) -> Self:
        """With the subject in place of `${subject}`.

        If there is none to put there, a rule that allows is dropped, and one that protects covers every name.
        """
        if not any(rules.SUBJECT in rule for each in (*self.path_rules().values(), *self.allow_lists) for rule in each):
            return self
        glob = rules.subject_glob(subject)

        def protecting(listed: list[str]) -> list[str]:
            return [rule.replace(rules.SUBJECT, glob or "*") for rule in listed]

        def allowing(listed: list[str]) -> list[str]:
            return protecting([rule for rule in listed if glob or rules.SUBJECT not in rule])

        held = [rule.model_copy(update={"paths": rule.paths and protecting(rule.paths)}) for rule in self.approval]
        own = self.model_copy(
            update={
                "allow_paths": self.allow_paths and allowing(self.allow_paths),
                "deny_paths": protecting(self.deny_paths),
                "read_only_paths": protecting(self.read_only_paths),
                "approval": held,
            }
        )
        own._narrower_lists = tuple(map(allowing, self._narrower_lists))
        own._lacks_subject = own.allow_lists != self.allow_lists and not glob
        return own

    @property
    def allow_lists(self) -> tuple[list[str], ...]:
        return self._narrower_lists if self.allow_paths is None else (self.allow_paths, *self._narrower_lists)

    def field_laxer_than(self, key: Self) -> str | None:
        """A field in which this policy asks for what the key's does not allow."""
        for name in sorted(self.model_fields_set & key.model_fields_set & STRICTER.keys()):
            if (asked := getattr(self, name)) is not None:
                given = STRICTER[name](getattr(key, name), asked)
                if any(each not in given for each in asked) if isinstance(asked, list) else asked != given:
                    return name
        return None

    @property
    def has_default_caps(self) -> bool:
        """Whether the workspace leaves `max_file_bytes` unset. A key's value lifts none of the default caps."""
        return self.max_file_bytes is None or self._only_key_caps_files

    def largest_file(self, limits: Limits) -> int:
        """The size up to which a file can be written, edited, moved and searched."""
        default = max(limits.max_upload_bytes, MAX_NEW_TEXT_BYTES)
        if self.max_file_bytes is None:
            return default
        return min(self.max_file_bytes, default) if self.has_default_caps else self.max_file_bytes

    def holds(self, tool: str, paths: Collection[str] = (), *, outside_effects: bool = False) -> bool:
        """Whether a call that would change `paths` waits for a decision."""
        if not self.approval:
            return False
        changes = outside_effects or bool(paths)
        if any(rule.covers(tool, paths, changes_something=changes) for rule in self.approval):
            return True
        if not self.tool_paths:
            return False
        if any(map(self.is_tool_file, paths)):
            return self._holds_shell(paths, self.approval)
        # Or a tool that someone wrote for the purpose would get round a rule on what bash may change.
        on_paths = [rule for rule in self.approval if rule.paths]
        return tool.startswith(f"{WORKSPACE_PROVIDER}__") and self._holds_shell(paths, on_paths)

    @staticmethod
    def _holds_shell(paths: Collection[str], approval: list[ApprovalRule]) -> bool:
        return any(rule.covers(SHELL, paths, changes_something=True) for rule in approval)

    def removes(self, tool: str) -> bool:
        """Whether `excluded_tools` or `allowed_tools` keeps the tool out."""
        allowed = self.allowed_tools is None or names_tool(self.allowed_tools, tool)
        return not allowed or names_tool(self.excluded_tools, tool)

    def weight_of(self, tool: str) -> float:
        own, shared = entries_for(self.tool_preferences, tool)
        return (shared.weight or 0) if own.weight is None else own.weight

    def defers(self, tool: str) -> bool:
        own, shared = entries_for(self.tool_preferences, tool)
        return bool(shared.deferred if own.deferred is None else own.deferred)

    @property
    def offers_shell(self) -> bool:
        return SHELL in self.extra_tools and not self.removes(SHELL)

    @property
    def skill_prefixes(self) -> tuple[str, ...]:
        """What the paths in `skill_paths` start with: each folder and a slash, or nothing for the root."""
        return tuple(dict.fromkeys(map(_prefix, self.skill_paths)))

    @property
    def tool_prefixes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_prefix, self.tool_paths)))

    def is_tool_file(self, path: str) -> bool:
        """Whoever can change such a file can run any command, as with `bash`."""
        return f"{path}/".startswith(self.tool_prefixes)

    def check_tool_files(self, paths: Collection[str]) -> None:
        """For a change that is bound by nothing else in the policy and cannot wait for a decision, as an undo."""
        if path := next(filter(self.is_tool_file, paths), None):
            if not self.offers_shell:
                raise not_allowed(path, NEEDS_SHELL)
            if self._holds_shell(paths, self.approval):
                message = f"{quote(path)} is under tool_paths, and an approval rule would hold this change in bash."
                raise ToolError("approval_required", f"{message} Use the admin token.")

    @property
    def has_budgets(self) -> bool:
        return self.max_calls_per_session is not None or self.max_repeated_failures is not None

    def path_rules(self) -> dict[str, list[str]]:
        """Each list of globs, by its place in the policy."""
        approvals = {f"approval[{index}].paths": rule.paths or [] for index, rule in enumerate(self.approval)}
        protecting = {"deny_paths": self.deny_paths, "read_only_paths": self.read_only_paths, **approvals}
        return {"allow_paths": self.allow_paths or [], **protecting}

    def named_tools(self) -> dict[str, list[str]]:
        return {
            "extra_tools": self.extra_tools,
            "allowed_tools": self.allowed_tools or [],
            "excluded_tools": self.excluded_tools,
            "descriptions": list(self.descriptions),
            "tool_preferences": list(self.tool_preferences),
            "approval": [name for rule in self.approval for name in rule.tools or ()],
        }


@lru_cache(maxsize=256)
def stored_policy(stored: str) -> Policy:
    return Policy.model_validate_json(stored)


def names_tool(names: list[str], tool: str) -> bool:
    return tool in names or ("__" in tool and provider_pattern(tool) in names)


def _lower(ours: int | None, theirs: int | None) -> int | None:
    return min((each for each in (ours, theirs) if each is not None), default=None)


def _common(ours: list[str] | None, theirs: list[str] | None) -> list[str] | None:
    if ours is None or theirs is None:
        return ours if theirs is None else theirs
    return [name for name in dict.fromkeys(ours + theirs) if names_tool(ours, name) and names_tool(theirs, name)]


def _common_extensions(ours: list[str] | None, theirs: list[str] | None) -> list[str] | None:
    if ours is None or theirs is None:
        return _common(ours, theirs)
    # `.gz` allows `.tar.gz`, so the two have the longer one in common.
    return [each for each in ours + theirs if each.endswith(tuple(ours)) and each.endswith(tuple(theirs))]


STRICTER: dict[str, Callable[[Any, Any], Any]] = {
    "read_only": max,
    "disable_extended": max,
    "hide_hidden_paths": max,
    "require_read_before_write": max,
    "redact_secrets": max,
    "repair_arguments": min,
    "loose_edits": min,
    "max_file_bytes": _lower,
    "call_timeout_seconds": min,
    "max_result_bytes": min,
    "max_scan_bytes": _lower,
    "max_calls_per_session": _lower,
    "max_repeated_failures": _lower,
    "allowed_extensions": _common_extensions,
    "allowed_tools": _common,
    "extra_tools": _common,
    "deny_paths": list.__add__,
    "read_only_paths": list.__add__,
    "excluded_tools": list.__add__,
    "approval": list.__add__,
}


def not_allowed(path: str, reason: str) -> ToolError:
    return ToolError("path_not_allowed", f"The policy does not allow {quote(path)}: {reason}.")
