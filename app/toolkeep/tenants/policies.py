"""Checks on a policy that is about to be saved."""

import re
from typing import Any

from pydantic import ValidationError

from toolkeep.core import rules
from toolkeep.core.errors import InvalidRequest, ToolError, quote
from toolkeep.core.policy import LOAD_SKILL, WORKSPACE_PROVIDER, Policy, names_tool
from toolkeep.core.preferences import CALL_TOOL, SEARCH_TOOLS, provider_pattern
from toolkeep.toolkit import Registry, Tool

_WORKSPACE_TOOL = re.compile(f"{WORKSPACE_PROVIDER}__[A-Za-z0-9_-]+")


def to_store(policy: Policy | None, registry: Registry, before: Policy | None = None) -> dict[str, Any]:
    """Only the fields that were set."""
    if policy is None:
        return {}
    check(policy, registry, before)
    return policy.model_dump(mode="json", exclude_unset=True)


def check(policy: Policy, registry: Registry, before: Policy | None = None) -> None:
    """Refuses a misspelt tool name or path rule, since it would silently do nothing.

    What the policy had `before` may stay, such as the name of a tool whose provider has gone.
    """
    if any(policy.named_tools().values()):
        _check_tool_names(policy, registry, before)
    _check_preferences(policy, registry, before)
    _check_path_rules(policy, before)
    _check_folders(policy, before)


def _check_tool_names(policy: Policy, registry: Registry, before: Policy | None) -> None:
    providers = {provider_pattern(tool.name) for tool in registry}
    providers.add(f"{WORKSPACE_PROVIDER}__*")
    for field, names in policy.named_tools().items():
        allowed = {*(before.named_tools()[field] if before else ()), *(providers if field != "descriptions" else ())}
        if field != "approval":
            allowed |= {SEARCH_TOOLS, CALL_TOOL}
        elif CALL_TOOL in names and CALL_TOOL not in registry:
            raise InvalidRequest(f"policy.approval: a rule sees the tool that {CALL_TOOL} calls, so name that tool.")
        else:
            allowed.add(SEARCH_TOOLS)
        if unknown := [name for name in names if not (name in registry or name in allowed or _comes_from_files(name))]:
            known = ", ".join(tool.name for tool in registry)
            raise InvalidRequest(f"policy.{field}: there is no tool {quote(unknown[0])}. The tools are {known}.")


def _check_preferences(policy: Policy, registry: Registry, before: Policy | None) -> None:
    for name, preference in policy.tool_preferences.items():
        if before and before.tool_preferences.get(name) == preference:
            continue
        if name in (SEARCH_TOOLS, CALL_TOOL) and name not in registry and (preference.deferred or preference.arguments):
            raise InvalidRequest(f"policy.tool_preferences.{name}: this tool takes only a weight.")
        if preference.arguments and (tools := [each for each in registry if names_tool([name], each.name)]):
            for argument, value in preference.arguments.items():
                if fault := _fault_in_default(tools, argument, value):
                    raise InvalidRequest(f"policy.tool_preferences.{name}.arguments.{argument}: {fault}.")


def _fault_in_default(tools: list[Tool], argument: str, value: Any) -> str | None:
    takers = [tool for tool in tools if argument in tool.parameters.get("properties", ())]
    if not takers:
        return f"{tools[0].name} takes no such argument" if len(tools) == 1 else "none of the tools takes it"
    for tool in takers:
        try:
            errors = [each for each in tool.validator.iter_errors({argument: value}) if each.instance_path]
        except ToolError:
            return f"it nests too deeply for {tool.name}"
        if errors:
            return f"for {tool.name}, {errors[0].message[:300]}"
    return None


def _comes_from_files(name: str) -> bool:
    """Such a tool may be named before its files are there."""
    return name == LOAD_SKILL or _WORKSPACE_TOOL.fullmatch(name) is not None


def _check_path_rules(policy: Policy, before: Policy | None) -> None:
    stored = {rule for listed in before.path_rules().values() for rule in listed} if before else ()
    for place, listed in policy.path_rules().items():
        for index, rule in enumerate(listed):
            if rule not in stored and (mistake := rules.mistake_in(rule)):
                raise InvalidRequest(f"policy.{place}[{index}]: {quote(rule)} {mistake}.")


def _check_folders(policy: Policy, before: Policy | None) -> None:
    for field in ("skill_paths", "tool_paths"):
        for index, folder in enumerate(getattr(policy, field)):
            if rules.SUBJECT in folder and folder not in getattr(before, field, ()):
                raise InvalidRequest(
                    f"policy.{field}[{index}]: {rules.SUBJECT} is not filled in here. Name the folder above it, "
                    "and allow_paths gives each person only their own."
                )


def patched(stored: dict[str, Any], patch: dict[str, Any] | None) -> Policy:
    if patch is None:
        return Policy()
    # Null would remove a misspelt field before validation could name it.
    unknown = {name: True for name in patch if name not in Policy.model_fields}
    try:
        return Policy.model_validate(_merged(stored, patch) | unknown)
    except ValidationError as error:
        raise InvalidRequest.of((("policy", *fault["loc"]), fault) for fault in error.errors()) from None


def _merged(target: Any, patch: Any) -> Any:
    """RFC 7396."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for name, value in patch.items():
        if value is None:
            merged.pop(name, None)
        else:
            merged[name] = _merged(merged.get(name), value)
    return merged
