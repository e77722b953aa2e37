"""The bodies and results of the admin API."""

from datetime import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, model_validator

from toolkeep.core.access import AuditPayloads, Backend, Scope
from toolkeep.core.ids import LabelName, Name, ShortText, Storable, Subject
from toolkeep.core.policy import WORKSPACE_ONLY, Policy
from toolkeep.core.times import Moment
from toolkeep.tenants.trust import Trust

Amount = Annotated[int, Field(ge=0, le=2**53)]
Days = Annotated[float, Field(gt=0, le=36_500)]


def _body(example: dict[str, Any]) -> ConfigDict:
    return ConfigDict(extra="forbid", strict=True, json_schema_extra={"examples": [example]})


class TenantLimits(BaseModel):
    """A bound that is null does not apply."""

    model_config = _body({"calls_per_second": 50})

    calls_per_second: float | None = Field(None, ge=0.001, le=1e6, description="Over all replicas together.")
    concurrent_calls: int | None = Field(None, ge=1, le=100_000, description="Requests at once, in each process.")
    max_stored_bytes: Amount | None = Field(None, description="Over the files and history of all its workspaces.")


class Retention(BaseModel):
    """In days. Null keeps for ever."""

    model_config = _body({"audit_days": 365, "version_days": 30})

    audit_days: Days | None = None
    version_days: Days | None = Field(None, description="Counted from when a version was replaced or deleted.")


class NewTenant(BaseModel):
    model_config = _body({"id": "acme", "name": "Acme Ltd"})

    id: Name
    name: ShortText | None = None
    limits: TenantLimits | None = None
    retention: Retention | None = None
    audit_payloads: AuditPayloads | None = Field(
        None, description="`hash` keeps only the size and SHA-256 of arguments and results. The default is `excerpt`."
    )


class TenantPatch(BaseModel):
    """A JSON merge patch: what is left out stays, and null restores the default."""

    model_config = _body({"suspended": True})

    name: ShortText | None = None
    suspended: bool | None = Field(None, description="While true, the tenant's keys are refused.")
    limits: TenantLimits | None = None
    retention: Retention | None = None
    audit_payloads: AuditPayloads | None = None


class Tenant(BaseModel):
    id: str
    name: str | None
    suspended: bool
    limits: TenantLimits
    retention: Retention
    audit_payloads: AuditPayloads
    created_at: datetime


class QuotaSetting(BaseModel):
    """Bounds on live files. A bound that is left out or null takes the service's default."""

    model_config = _body({"max_bytes": 104857600})

    max_bytes: Amount | None = None
    max_files: Amount | None = None


class MountSetting(BaseModel):
    """Another workspace of the tenant, live and read-only, under a folder."""

    model_config = _body({"at": "handbook", "workspace": "handbook"})

    at: str = Field(description="The folder.")
    workspace: Name = Field(description="The source. Its own mounts are not followed.")


MountSettings = Annotated[list[MountSetting], Field(max_length=32)]


class NewWorkspace(BaseModel):
    model_config = _body({"name": "main", "policy": {"deny_paths": [".env", "secrets/"]}})

    name: Name
    backend: Backend = Field("postgres", description="Where file content lives. It never changes.")
    policy: Policy | None = None
    quota: QuotaSetting | None = None
    mounts: MountSettings | None = None
    from_workspace: Name | None = Field(
        None, description="Start with its files and backend and, unless given, its policy, quota and mounts."
    )
    at: Moment | None = Field(None, description="Start with the files that `from_workspace` had at this time.")

    @model_validator(mode="after")
    def _at_needs_a_source(self) -> Self:
        if self.at and not self.from_workspace:
            raise ValueError("at needs from_workspace")
        return self


class WorkspacePatch(BaseModel):
    """A JSON merge patch: what is left out stays, and null restores the default."""

    model_config = _body({"policy": {"read_only": True, "deny_paths": None}})

    policy: dict[str, Any] | None = Field(None, description="Fields of Policy.")
    quota: QuotaSetting | None = None
    mounts: MountSettings | None = Field(None, description="The whole list. Null removes them all.")
    backend: Backend | None = Field(None, description="Refused unless it is the current backend.")


class Quota(BaseModel):
    max_bytes: int
    max_files: int


class WorkspaceUsage(BaseModel):
    bytes: int
    files: int
    history_bytes: int = Field(description="The size of the versions that were replaced or deleted, and are kept.")


class Workspace(BaseModel):
    name: str
    backend: Backend
    policy: Policy
    quota: Quota
    mounts: list[MountSetting] = []
    usage: WorkspaceUsage
    created_at: datetime


class NewKey(BaseModel):
    model_config = _body({"name": "agent", "scopes": ["call"], "workspaces": ["main"]})

    name: ShortText | None = None
    scopes: list[Scope] = Field(["call"], min_length=1)
    workspaces: list[Name] | None = Field(
        None, min_length=1, max_length=1000, description="Null means all of the tenant's, future ones too."
    )
    policy: Policy | None = Field(None, description="Narrows each workspace's policy, in the fields that it sets.")
    expires_at: Moment | None = None
    trusts: Trust | None = Field(None, description="An OIDC issuer whose JWTs act as this key's tokens, at `mcp_url`.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.trusts and "call" not in self.scopes:
            raise ValueError("a key that trusts an issuer needs the call scope, which is all that MCP uses")
        narrowed = self.policy.model_fields_set if self.policy else set()
        if "manage" in self.scopes and (self.workspaces is not None or narrowed):
            raise ValueError("a key with the manage scope takes no workspaces or policy: it could lift them")
        _require_narrowing(self.policy)
        return self


def _require_narrowing(policy: Policy | None) -> None:
    for name in WORKSPACE_ONLY:
        if policy and getattr(policy, name):
            raise ValueError(f"policy.{name} can be set on a workspace only")


class NewToken(BaseModel):
    model_config = _body({"subject": "user-42", "ttl_seconds": 900, "scopes": ["call"]})

    subject: Subject = Field(description="The person, as the host knows them. The log names it.")
    ttl_seconds: float = Field(3600, gt=0, le=86_400)
    scopes: list[Scope] | None = Field(None, min_length=1, description="Null means the key's, without manage.")
    workspaces: list[Name] | None = Field(None, min_length=1, max_length=100, description="Null means the key's.")
    policy: Policy | None = Field(None, description="Narrows the key's policy, in the fields that it sets.")
    labels: dict[LabelName, ShortText] | None = Field(
        None, max_length=16, description="Copied to each of its audit rows. A request cannot replace them."
    )
    session_id: Storable | None = Field(
        None, min_length=1, description="The only session that it may use. It does not narrow audit or review."
    )

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        _require_narrowing(self.policy)
        return self


class CreatedToken(BaseModel):
    token: str
    expires_at: datetime


class ApiKey(BaseModel):
    id: UUID
    name: str | None
    scopes: list[Scope]
    workspaces: list[str] | None
    policy: dict[str, Any] = Field(description="The fields of Policy that the key sets.")
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None
    trusts: Trust | None = None
    mcp_url: str | None = Field(
        None,
        description="With `trusts`: where its tokens work, and their audience. It ends in a workspace. Put another of "
        "the key's workspaces there to get that one's URL, which is an audience of its own.",
    )


class CreatedKey(ApiKey):
    token: str = Field(description="Shown only here. Toolkeep stores its hash.")


class Deletion(BaseModel):
    """Access has ended, and a job is erasing the data."""

    deleted_at: datetime
