"""Reads the claims of a verified token."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from toolkeep.core.errors import quote
from toolkeep.core.ids import require_storable
from toolkeep.oidc.errors import BadToken

SCOPE = "scope"

_LONGEST_SUBJECT = 255  # OpenID Connect's limit for `sub`.


def values_of(claims: Mapping[str, Any], name: str) -> list[Any]:
    """A claim's value, or the items of a list. A name that the token lacks is tried as a path: `realm_access.roles`."""
    if name == "email" and claims.get("email_verified") not in (True, "true"):
        return []  # Many issuers let people type in any address.
    found: Any = claims.get(name)
    if name == SCOPE:
        found = claims.get("scp", found)  # As Okta and Microsoft name it.
        found = found.split() if isinstance(found, str) else found
    elif found is None:
        found = claims
        for step in name.split("."):
            found = found.get(step) if isinstance(found, Mapping) else None
    return [] if found is None else found if isinstance(found, list) else [found]


def subject_in(claims: Mapping[str, Any], name: str) -> str:
    """The name under which the log knows the person. Raises `BadToken`."""
    match values_of(claims, name):
        case [str(subject)] if 0 < len(subject) <= _LONGEST_SUBJECT:
            with suppress(ValueError):
                return require_storable(subject)
        case []:
            raise BadToken(f"has no {'verified ' * (name == 'email')}claim {quote(name)} to name the person by")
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
