"""What an erasure's request and its report hold."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints, model_validator

from toolkeep.core.ids import Name, Storable, Subject

SelectorKind = Literal["subject", "label", "text", "path", "workspace"]

MOST_LIVE_PATHS = 1000
_FEWEST_TEXT_BYTES = 4


class NewErasure(BaseModel):
    """No message here quotes what was sent."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"subject": "u-42", "dry_run": True}]})

    subject: Subject | None = Field(None, description="What this person's calls left, and the name itself.")
    label: Annotated[Storable, StringConstraints(pattern=":", max_length=2000)] | None = Field(
        None, description="`NAME:VALUE`. What the calls with this label left."
    )
    text: Annotated[Storable, StringConstraints(max_length=16_000)] | None = Field(
        None, repr=False, description="Whatever holds this text. Case counts."
    )
    path: Storable | None = Field(None, description="A file or a folder of `workspace`.")
    workspace: Name | None = Field(None, description="Alone, the past of each workspace that has or had this name.")
    dry_run: StrictBool = Field(False, description="Only count.")

    @model_validator(mode="before")
    @classmethod
    def _has_known_fields(cls, sent: Any) -> Any:
        if isinstance(sent, dict) and not sent.keys() <= cls.model_fields.keys():
            raise ValueError(f"the only known fields are {', '.join(cls.model_fields)}")
        return sent

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        given = [value for value in (self.subject, self.label, self.text, self.workspace) if value is not None]
        if len(given) != 1 or (self.path is not None and self.workspace is None):
            raise ValueError("give one of subject, label, text, path with workspace, or workspace alone")
        if self.text is not None and len(self.text.strip().encode()) < _FEWEST_TEXT_BYTES:
            raise ValueError(f"text: needs {_FEWEST_TEXT_BYTES} bytes at least, or nearly everything would match")
        return self

    @property
    def kind(self) -> SelectorKind:
        kinds: tuple[SelectorKind, ...] = ("subject", "label", "text", "path", "workspace")
        return next(kind for kind in kinds if getattr(self, kind) is not None)


class Order(BaseModel):
    """What is sealed while an erasure runs, so that the database's owner can neither read nor widen it."""

    request: NewErasure
    until: datetime
    """Nothing that was written later is erased."""


class ErasureCounts(BaseModel):
    versions: int = Field(0, description="Old versions that lost their content.")
    bytes: int = Field(0, description="The sum of their sizes.")
    audit_rows: int = 0
    retry_records: int = 0
    approvals: int = 0
    deliveries: int = 0
    live_files: int = Field(0, description="Files that still hold the content.")
    shared_versions: int = Field(0, description="Old versions that stay, since a live file has the same content.")
    unreadable: int = Field(0, description="For `text`: contents that are lost, locked or too large to search whole.")


class Erasure(BaseModel):
    id: UUID
    status: Literal["running", "done", "failed"]
    selector: SelectorKind
    dry_run: bool
    counts: ErasureCounts = Field(description="So far. In a dry run, what would be erased.")
    live_paths: list[str] = Field(
        description=f"Sorted and distinct. Of the first {MOST_LIVE_PATHS:,} files that still hold the content."
    )
    live_paths_by_workspace: dict[str, list[str]] = Field(description="The same paths, under their workspaces' names.")
    problem: str | None = Field(description="Why it failed, or what it is waiting for.")
    created_at: datetime
    finished_at: datetime | None


def purpose_of(tenant_id: UUID, erasure_id: UUID) -> str:
    """What an `Order` is sealed for."""
    return f"erasure {tenant_id} {erasure_id}"
