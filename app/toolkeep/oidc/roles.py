"""What TOOLKEEP_OIDC_ROLES gives to the people who sign in."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from toolkeep.core.access import Scope
from toolkeep.core.errors import quote
from toolkeep.core.hashing import sha256
from toolkeep.core.ids import is_name
from toolkeep.core.json_values import canonical_json, first_fault, parse_json
from toolkeep.core.limits import Limits
from toolkeep.oidc.claims import as_list, values_of

_OPERATOR = "operator"
_EXAMPLE = '{"groups": {"platform": "operator", "support": {"tenant": "acme", "scopes": ["audit"]}}}'
_SCOPES = get_args(Scope)


@dataclass(frozen=True, slots=True)
class Access:
    """All of one person's roles together."""

    is_operator: bool
    scopes_by_tenant: dict[str, frozenset[str]]


class Roles:
    """A sign-in keeps a short mark of each value that matched, not its roles, so a changed setting binds at once."""

    def __init__(self, setting: str, issuer: str = "") -> None:
        """Raises `ValueError`."""
        self._marks: dict[tuple[str, str], str] = {}
        self._roles: dict[str, list[Any]] = {}
        given = _parse(setting)
        self.claim_names = list(given)
        for name, roles_by_value in given.items():
            for value, roles in roles_by_value.items():
                if fault := next(filter(None, map(_fault_of, as_list(roles) or [None])), None):
                    raise ValueError(f"the role for {quote(value)} in {quote(name)} {fault}")
                mark = self._marks[name, value] = sha256(canonical_json([issuer, name, value])).hex()[:16]
                self._roles[mark] = as_list(roles)

    def marks_of(self, claims: Mapping[str, Any]) -> list[str]:
        held = {(name, _as_text(value)) for name in self.claim_names for value in values_of(claims, name)}
        return sorted(self._marks[each] for each in held & self._marks.keys())

    def access_of(self, marks: Iterable[str]) -> Access:
        roles = [role for mark in marks for role in self._roles.get(mark, [])]
        scopes: dict[str, frozenset[str]] = {}
        for role in roles:
            if role != _OPERATOR:
                scopes[role["tenant"]] = scopes.get(role["tenant"], frozenset()).union(role["scopes"])
        return Access(_OPERATOR in roles, dict(sorted(scopes.items())))


def _as_text(value: Any) -> str:
    """The setting's keys are text, so `true` and `7` in a token match "true" and "7"."""
    return value if isinstance(value, str) else json.dumps(value)


def _parse(setting: str) -> dict[str, dict[str, Any]]:
    try:
        given = parse_json(setting.strip().removeprefix("\ufeff"), Limits())
    except ValueError as error:
        raise ValueError(f"is not JSON ({error}). It looks like {_EXAMPLE}") from None
    if fault := first_fault(given):
        raise ValueError(fault)
    if not (isinstance(given, dict) and given and all(isinstance(each, dict) and each for each in given.values())):
        raise ValueError(f"must map a claim's name to its values, and each value to a role, as in {_EXAMPLE}")
    return given


def _fault_of(role: Any) -> str | None:
    if role == _OPERATOR:
        return None
    if not (isinstance(role, dict) and role.keys() == {"tenant", "scopes"}):
        return f'must be "operator" or have just a tenant and scopes, as in {_EXAMPLE}'
    if not (isinstance(role["tenant"], str) and is_name(role["tenant"])):
        return f"has the tenant {quote(str(role['tenant']))}, which cannot be a tenant's ID"
    if not (isinstance(role["scopes"], list) and role["scopes"]):
        return "must have a list of one or more scopes"
    unknown = [scope for scope in role["scopes"] if scope not in _SCOPES]
    return f"has the scope {quote(str(unknown[0]))}. The scopes are {', '.join(_SCOPES)}" if unknown else None
