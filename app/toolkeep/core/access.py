"""Who is asking, and what they have been granted."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Literal, TypeVar
from uuid import UUID, uuid5

from toolkeep.core.path_rules import PathRules
from toolkeep.core.policy import Policy, stored_policy

Scope = Literal["call", "files", "audit", "review", "manage"]
Backend = Literal["postgres", "s3"]
LeaseAccess = Literal["read", "write"]
AuditPayloads = Literal["excerpt", "hash"]

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class TenantSettings:
    """What the call path needs of a tenant's row, under the names of its columns."""

    calls_per_second: float | None = None
    concurrent_calls: int | None = None
    max_stored_bytes: int | None = None
    audit_payloads: AuditPayloads = "excerpt"
    providers_revision: UUID | None = None


@dataclass(frozen=True, slots=True)
class TenantRef:
    id: UUID
    name: str
    settings: TenantSettings = field(default=TenantSettings(), compare=False)


@dataclass(frozen=True, slots=True)
class Key:
    id: UUID | None
    """None for a person's role in a tenant, which is like a key with no row."""
    scopes: frozenset[str]
    workspace_ids: list[UUID] | None
    policy: Policy
    expires_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Token:
    """What a short-lived token says. It only narrows the key that made it."""

    subject: str
    expires_at: float
    """In seconds since 1970."""
    scopes: tuple[str, ...] | None = None
    workspace_ids: tuple[UUID, ...] | None = None
    policy: str | None = None
    """As JSON."""
    labels: tuple[tuple[str, str], ...] = ()
    session_id: str | None = None

    @property
    def has_expired(self) -> bool:
        return time.time() >= self.expires_at


@dataclass(frozen=True, slots=True)
class Principal:
    """A tenant's key, or the operator (no key), who may be acting for one tenant."""

    tenant: TenantRef | None
    key: Key | None
    """Under a token, it has only the scopes and workspaces that the token has too."""
    subject: str | None = None
    """The person whom the log names: a token's subject, or someone who signed in."""
    token: Token | None = None

    @property
    def key_id(self) -> UUID | None:
        return self.key.id if self.key else None

    @property
    def token_subject(self) -> str | None:
        """What `${subject}` stands for. The name of someone who signed in is the issuer's, and only for the log."""
        return self.token.subject if self.token else None

    @property
    def identity(self) -> tuple[str, ...]:
        """Whose a retry record or an approval is: a key's, or that of a key and a subject together."""
        return (str(self.key_id),) if self.subject is None else (str(self.key_id), "for", self.subject)

    @property
    def sees_part(self) -> bool:
        """Whether it is confined to some of its tenant's workspaces, or to one subject's rows."""
        return self.token is not None or (self.key is not None and self.key.workspace_ids is not None)


@dataclass(frozen=True, slots=True)
class WorkspaceRef:
    tenant: TenantRef
    id: UUID
    name: str
    backend: Backend


class Mount:
    """Another workspace, the source, that shows under the folder `at`."""

    def __init__(self, at: str, source: WorkspaceRef, rules: PathRules, reader: WorkspaceRef) -> None:
        self.at = at
        self.prefix = f"{at}/"
        self.source = source
        self.rules = rules
        """The source's own, for the caller's subject."""
        self.ref = replace(source, id=uuid5(source.id, at))
        """The source as it shows here. Caches go by this ID, so all who mount it at the same folder share them."""
        self.masks = rules.policy.redact_secrets
        self.shares_blobs = source.backend == reader.backend

    def in_source(self, path: str) -> str:
        return path[len(self.prefix) :]


class Mounts(tuple[Mount, ...]):
    """A workspace's mounts. None lies within another."""

    def of(self, path: str) -> Mount | None:
        """The one whose folder holds the path."""
        for mount in self:
            if path.startswith(mount.prefix):
                return mount
        return None

    def masks(self, path: str) -> bool:
        """Whether the path comes from a source that has `redact_secrets`."""
        return bool(self and (mount := self.of(path)) and mount.masks)

    def grouped(self, items: Iterable[T], path_of: Callable[[T], str]) -> dict[Mount | None, list[T]]:
        """The workspace's own are under None."""
        groups: dict[Mount | None, list[T]] = {}
        for item in items:
            groups.setdefault(self.of(path_of(item)), []).append(item)
        return groups


NO_MOUNTS = Mounts()


@dataclass(frozen=True)
class Grant:
    """A workspace that has passed authorisation, with its policy."""

    principal: Principal
    workspace: WorkspaceRef
    workspace_policy: Policy
    stamp: str
    """Stands for the state of the rows that it was built from. Every commit checks that they are still the same."""
    mounts: Mounts = NO_MOUNTS

    @cached_property
    def policy(self) -> Policy:
        policy, key, token = self.workspace_policy, self.principal.key, self.principal.token
        if key:
            policy = policy.narrowed_by(key.policy)
        if token and token.policy:
            policy = policy.narrowed_by(stored_policy(token.policy))
        return policy.for_subject(self.principal.token_subject)

    @cached_property
    def path_rules(self) -> PathRules:
        return PathRules(self.policy)
