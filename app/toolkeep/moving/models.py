"""An export's header, and the result of an import."""

from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from toolkeep.audit.handovers import Handover, Hex32
from toolkeep.audit.verifier import Verification
from toolkeep.core.times import Moment

STALL_SECONDS = 600
"""An export or an import may take any time, but ends once its client has moved no byte for this long."""


class Header(BaseModel):
    tenant_id: UUID
    settings: dict[str, Any]
    exported_at: Moment
    toolkeep_version: str
    installation: UUID | None
    """Its family: see `s3.guard`."""
    public_keys: list[Hex32] = Field(min_length=1)
    """The first signs the file."""
    handovers: list[Handover]


class MissingCredentials(BaseModel):
    type: Literal["provider", "webhook"]
    id: str = Field(description="A provider's name, or a webhook's ID.")
    url: str = Field(description="Without its user, password and query.")
    fields: list[str] = Field(description="What a PATCH of it must give.")
    header_names: list[str] = []


class ImportedTenant(BaseModel):
    id: str
    exported_at: Moment
    public_keys: list[str] = Field(description="Of the installation that it came from. The first signed the file.")
    workspaces: int
    files: int
    audit_rows: int
    content_bytes: int
    missing_credentials: list[MissingCredentials] = Field(description="These fail until they are entered again.")
    log: Verification | None = Field(None, description="Null if the database failed after the import had committed.")
