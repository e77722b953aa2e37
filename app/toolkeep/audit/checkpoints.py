"""The hash chain's signed statements, and the keys behind them. No I/O, so that an export verifies anywhere."""

import hmac
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Annotated, Literal
from uuid import UUID

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import BaseModel, ConfigDict, Field

from toolkeep.core.hashing import hmac_sha256, sha256
from toolkeep.core.ids import Storable
from toolkeep.core.sealing import derived_key
from toolkeep.core.times import Moment

EMPTY_HASH = bytes(32)
ID_BYTES = 16
ENTRY_BYTES = ID_BYTES + 8
"""A checkpoint lists each of its rows as the row's ID and the start of its digest."""

Position = Annotated[int, Field(ge=0)]


class Checkpoint(BaseModel):
    """A signed statement of what a tenant's log held at one position."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["rows", "start", "end"] = Field(
        description="`rows` seals rows, `start` stands for those that retention removed, and `end` closes an export."
    )
    tenant: Storable
    tenant_id: UUID = Field(description="Tells this tenant from an earlier or later one of the same name.")
    position: Position = Field(description="How many rows the log has had, up to here.")
    rows: Position = Field(0, description="How many of them this covers.")
    hash: Storable = Field(description="The chain's hash at `position`.")
    entries_sha256: Storable = Field("", description="Of the list of its rows, which an export holds.")
    forged: Position | None = Field(None, description="The position of a row that the service did not write so.")
    oldest: Moment | None = Field(
        None, description="The time of its oldest row. For `start`, the time before which rows were removed."
    )
    time: Moment = Field(description="When it was signed.")
    public_key: Storable = ""
    signature: Storable = ""

    def is_signed_by(self, public_keys: Collection[str]) -> bool:
        return self.public_key in public_keys and is_signature(self.public_key, self.signature, _statement(self))


def is_signature(public_key: str, signature: str, statement: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)).verify(bytes.fromhex(signature), statement)
    except (InvalidSignature, ValueError):
        return False
    return True


def _statement(mark: Checkpoint) -> bytes:
    """What is signed. Logs outlive releases, so this must never change."""
    times = [moment and moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ") for moment in (mark.oldest, mark.time)]
    fields = [mark.kind, mark.tenant, mark.tenant_id, mark.position, mark.rows, mark.hash, mark.entries_sha256]
    lines = ["toolkeep audit checkpoint 1", *fields, mark.forged, *times]
    return "".join(f"{'' if line is None else line}\n" for line in lines).encode()


def digest_of(record: bytes) -> bytes:
    return sha256(record)


def extended(chain_hash: bytes, digest: bytes) -> bytes:
    return sha256(chain_hash + digest)


def entry_of(row_id: UUID, digest: bytes) -> bytes:
    return (row_id.bytes + digest)[:ENTRY_BYTES]


def row_mac(key: bytes, digest: bytes) -> bytes:
    return hmac_sha256(key, digest)[:16]


def now() -> datetime:
    return datetime.now(UTC)


class AuditKeys:
    """Derived from the service's secrets, which the database never sees. The first signs, and any verifies."""

    def __init__(self, secrets: Sequence[str]) -> None:
        signers = [
            Ed25519PrivateKey.from_private_bytes(derived_key(secret, "audit checkpoints", 32)) for secret in secrets
        ]
        self._signer = signers[0]
        self._row_keys = [derived_key(secret, "audit rows", 32) for secret in secrets]
        self.row_key = self._row_keys[0]
        self.public_keys = [signer.public_key().public_bytes_raw().hex() for signer in signers]

    def sign(self, checkpoint: Checkpoint) -> Checkpoint:
        signature = self.signature_of(_statement(checkpoint))
        return checkpoint.model_copy(update={"public_key": self.public_keys[0], "signature": signature})

    def signature_of(self, statement: bytes) -> str:
        """Each kind of statement must start with a line of its own, so that none can pass for another."""
        return self._signer.sign(statement).hex()

    def wrote(self, digest: bytes, mac: bytes | None) -> bool:
        return any(hmac.compare_digest(row_mac(key, digest), mac or b"") for key in self._row_keys)
