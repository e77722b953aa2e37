"""Reads the claims of a verified token."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from toolkeep.core.errors import quote
from toolkeep.core.ids import require_storable
from toolkeep.oidc.errors import BadToken

SCOPE = "scope"

_SCOPE_CLAIMS = (SCOPE, "scp")  # Okta and Microsoft use the second.
_LONGEST_SUBJECT = 255  # OpenID Connect's limit for `sub`.


def values_of(claims: Mapping[str, Any], name: str) -> list[Any]:
    """A claim's value, or the items of a list. A name that the token lacks is tried as a path: `realm_access.roles`."""
    if name == "email" and claims.get("email_verified") not in (True, "true"):
        return []  # Many issuers let people type in any address.
    if name in _SCOPE_CLAIMS:
        given = [each for spelling in _SCOPE_CLAIMS for each in as_list(claims.get(spelling))]
        return [word for each in given if isinstance(each, str) for word in each.split()]
    found = _at_path(claims, name)
    return [] if found is None else as_list(found)


def _at_path(claims: Mapping[str, Any], path: str) -> Any:
    """A step may hold dots itself, as in `https://app.example/claims.roles`."""
    if (found := claims.get(path)) is not None:
        return found
    for step, inner in claims.items():
        leads_on = isinstance(inner, Mapping) and path.startswith(f"{step}.")
        if leads_on and (found := _at_path(inner, path.removeprefix(f"{step}."))) is not None:
            return found
    return None


def described(name: str) -> str:
    """The claim, for a message that says it is missing."""
    return f"{'verified ' if name == 'email' else ''}claim {quote(name)}"


def subject_in(claims: Mapping[str, Any], name: str) -> str:
    """The name under which the log knows the person. Raises `BadToken`."""
    match values_of(claims, name):
        case [str(subject)] if 0 < len(subject) <= _LONGEST_SUBJECT:
            with suppress(ValueError):
                return require_storable(subject)
        case []:
            raise BadToken(f"has no {described(name)} to name the person by")
    raise BadToken(f"must have 1 to {_LONGEST_SUBJECT} characters of text in the claim {quote(name)}")


def first_unmet(claims: Mapping[str, Any], required: Mapping[str, Any]) -> str | None:
    """The name of a claim that has none of the values that `required` accepts for it."""
    for name, accepted in required.items():
        held = values_of(claims, name)
        if not any(type(a) is type(b) and a == b for a in as_list(accepted) for b in held):  # For Python, 1 == True.
            return name
    return None


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
