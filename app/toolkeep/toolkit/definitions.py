"""A tool as it is listed for a model."""

from collections.abc import Mapping
from operator import not_
from typing import Any, Literal

from pydantic import BaseModel, Field

Access = Literal["none", "read", "write"]


class SkippedFile(BaseModel):
    """A `SKILL.md` or `tool.json` that cannot be used."""

    path: str
    reason: str


class ToolDefinition(BaseModel):
    """A tool as it is listed for a model."""

    name: str
    description: str
    parameters: dict[str, Any]
    read_only: bool
    access: Access
    deferred: bool = Field(False, exclude_if=not_, description="Only with `deferred=list`, and only if it is true.")
    native: Mapping[str, Mapping[str, Any]] = Field(default_factory=dict, exclude=True)
    grammar: str | None = Field(None, exclude=True)
    outside_effects: bool = Field(False, exclude=True)
