"""What the results of the listing and searching tools have in common."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field

from toolkeep.core.calls import absent
from toolkeep.core.json_values import json_size
from toolkeep.core.policy import Policy
from toolkeep.text.shrinking import leading

T = TypeVar("T")

Notice = Annotated[str | None, Field(exclude_if=absent)]

_FRAME_BYTES = 64  # The field names and punctuation around the list and the notice.


class Paths(BaseModel):
    paths: list[str]
    truncated: bool
    notice: Notice = None


def fit_list(
    items: Sequence[T], most: int, policy: Policy, *, advice: str, notices: Sequence[str] = ()
) -> tuple[list[T], list[str]]:
    """As many of the first items as the limits allow, and `notices` with one more if any were left out."""
    room = policy.max_result_bytes - _FRAME_BYTES - json_size(notices)
    if len(items) <= most and json_size(items) <= room:
        return list(items), list(notices)
    template = f"Only the first {{}} are shown. {advice}"
    kept = leading(items[:most], room - json_size(template) - len(str(most)))
    return kept, [template.format(len(kept)), *notices]


def joined(notices: Sequence[str]) -> str | None:
    return " ".join(notices) or None
