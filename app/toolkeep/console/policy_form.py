"""The form for a workspace's policy and quota."""

import hashlib
import json
import re
from collections.abc import Iterable
from itertools import count, takewhile
from typing import Any

from toolkeep.console.forms import Field, Form, Kind
from toolkeep.console.visit import Visit
from toolkeep.core.policy import LOAD_SKILL, WORKSPACE_PROVIDER, Policy, names_tool
from toolkeep.tenants.models import Workspace
from toolkeep.tenants.policies import patched
from toolkeep.toolkit import Registry

_LISTS = (
    "extra_tools",
    "excluded_tools",
    "allowed_tools",
    "allow_paths",
    "deny_paths",
    "read_only_paths",
    "allowed_extensions",
    "skill_paths",
    "tool_paths",
    "approval",
)


def _field(name: str, label: str, kind: Kind, placeholder: str = "", options: Iterable[str] = ()) -> Field:
    description = Policy.model_fields[name].description or ""
    return Field(f"policy.{name}", label, kind, description, {each: each for each in options}, placeholder)


def _is_gone(name: str, registry: Registry) -> bool:
    """As after its provider's deletion. A tool that files define may be named before they are there."""
    from_files = name == LOAD_SKILL or name.startswith(f"{WORKSPACE_PROVIDER}__")
    return not (from_files or any(names_tool([name], tool.name) for tool in registry))


def _groups(policy: Policy, registry: Registry) -> dict[str, list[Field]]:
    opt_in = [tool.name for tool in registry if tool.opt_in]
    providers = [f"{name.partition('__')[0]}__*" for name in opt_in if "__" in name]
    default = [tool.name for tool in registry if not tool.opt_in]
    return {
        "Tools": [
            _field("read_only", "Read-only", "check"),
            _field("disable_extended", "Basic tools only", "check"),
            _field("extra_tools", "Also offer", "checks", options=[*opt_in, *providers, *policy.extra_tools]),
            _field("excluded_tools", "Never offer", "checks", options=[*default, *policy.excluded_tools]),
            _field("allowed_tools", "Offer only", "words", "All tools"),
            _field("skill_paths", "Folders of skills, one a line", "lines"),
            _field("tool_paths", "Folders of tools, one a line", "lines"),
        ],
        "Paths": [
            _field(
                "allow_paths", "Only these paths, one a line", "lines", "None" if policy.allow_paths == [] else "All"
            ),
            _field("deny_paths", "Hidden paths, one a line", "lines"),
            _field("read_only_paths", "Read-only paths, one a line", "lines"),
            _field("allowed_extensions", "Allowed extensions", "words", "All, or a list such as .md, .csv"),
            _field("hide_hidden_paths", "Hide dot files", "check"),
        ],
        "Behaviour": [
            _field("require_read_before_write", "Read before writing", "check"),
            _field("redact_secrets", "Mask secrets", "check"),
            _field("repair_arguments", "Repair arguments", "check"),
            _field("loose_edits", "Loose edits", "check"),
        ],
        "Limits": [
            _field("max_file_bytes", "File size", "size", "As large as an upload"),
            _field("max_result_bytes", "Result size", "size"),
            _field("max_scan_bytes", "Search size", "size", "The workspace's quota"),
            _field("call_timeout_seconds", "Seconds for a call", "number"),
            _field("max_calls_per_session", "Calls in a session", "number", "No limit"),
            _field("max_repeated_failures", "Repeated failures", "number", "No limit"),
        ],
        "Quota": [
            Field("quota.max_bytes", "Bytes of live files", "size", placeholder="The service's default"),
            Field("quota.max_files", "Number of files", "number", placeholder="The service's default"),
        ],
    }


def _rule(number: int) -> list[Field]:
    return [
        Field(f"rule{number}.on", "Hold matching calls", "check"),
        Field(f"rule{number}.tools", "Of these tools", "words", placeholder="Any that changes something"),
        Field(f"rule{number}.paths", "That change these paths, one a line", "lines", placeholder="Any"),
    ]


class PolicyForm(Form):
    """It has each approval rule, and room for one more."""

    def __init__(self, visit: Visit, workspace: Workspace, registry: Registry) -> None:
        policy, rules = workspace.policy, workspace.policy.approval
        self.gone = [name for name in policy.extra_tools if _is_gone(name, registry)]
        """Tools that the policy turns on, but that no longer exist. Saving takes them out."""
        self._present = [name for name in policy.extra_tools if name not in self.gone]
        sent = takewhile(lambda number: f"rule{number}.tools" in visit.sent, count())
        self.rules = [_rule(number) for number in (sent if visit.posted else range(len(rules) + 1))]
        self.groups = _groups(policy.model_copy(update={"extra_tools": self._present}), registry)
        values = {f"rule{number}": {"on": True, **dict(rule)} for number, rule in enumerate(rules)}
        fields = [field for group in (*self.groups.values(), *self.rules) for field in group]
        self._held: list[str] = []
        shown = workspace.model_dump()
        shown["policy"]["extra_tools"] = self._present
        super().__init__(visit, fields, shown | values)
        stored = workspace.policy.model_dump(exclude_none=True)
        self._lists = {name: stored.get(name) or [] for name in _LISTS}
        if not visit.posted:
            self.was = " ".join([self.was, *map(self._list_mark, _LISTS)])

    def patch(self) -> dict[str, Any]:
        for number, (on, *lists) in enumerate(self.rules):
            if not self.typed[on.name] and any(self.is_changed(each.name) and self.text(each.name) for each in lists):
                self.blame(f"rule{number}.on", "Tick this for the rule to apply, or empty its fields")
        changes = self.changes()
        patch: dict[str, Any] = {name: changes.pop(name) for name in ("policy", "quota") if name in changes}
        if changes:  # A list is replaced whole.
            filled = self.filled()
            self._held = [name for name, rule in filled.items() if name.startswith("rule") and rule.pop("on")]
            patch.setdefault("policy", {})["approval"] = [filled[name] for name in self._held]
        self._refuse_to_overwrite(patch.get("policy", {}))
        if self.gone:
            patch.setdefault("policy", {}).setdefault("extra_tools", self._present)
        return patch

    def _refuse_to_overwrite(self, changes: dict[str, Any]) -> None:
        """Saving a list would drop what someone else has added to it since the form was opened."""
        wanted = patched({}, changes).model_dump(exclude_none=True)  # As it would be stored, so ".md" for "md".
        for name, now in self._lists.items():
            if name in changes and wanted.get(name, []) != now and self._list_mark(name) not in self.was.split():
                self.was += f" {self._list_mark(name)}"
                self.errors["rule0.on" if name == "approval" else f"policy.{name}"] = (
                    f"Someone else has changed {name} meanwhile, to {json.dumps(now, ensure_ascii=False)}. "
                    "Save again to replace that with what is here."
                )
        self._stop_at_errors()

    def _list_mark(self, name: str) -> str:
        return hashlib.sha256(json.dumps([name, self._lists[name]]).encode()).hexdigest()[:12]

    def blame(self, place: str, message: str) -> None:
        if self._held and (rule := re.match(r"policy\.approval(?:\[(\d+)\]|$)", place)):
            if rule[1]:
                place = self._held[int(rule[1])] + place[rule.end() :]
            else:  # It is about a tool's name, in one of the rules.
                named = (
                    name
                    for name in self._held
                    for tool in self.text(f"{name}.tools").replace(",", " ").split()
                    if f'"{tool}"' in message
                )
                place = f"{next(named, self._held[-1])}.tools"
        super().blame(place, message)
