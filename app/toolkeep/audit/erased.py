"""The signed proof that an erased row carries. No I/O, so that an export verifies anywhere.

The chain has the digest of each row as it was written. An erasure changes the row, and signs a statement that leads
from the digest before to the digest after. A row that is erased again gets one more, so a change that someone else made
in between leaves a gap that no later erasure closes.
"""

from collections.abc import Collection, Sequence
from typing import Annotated, NamedTuple
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError

from toolkeep.audit.checkpoints import AuditKeys, digest_of, is_signature

_FIELD = b',"erased":'


class Proof(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    erasure_id: UUID
    before: Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]
    public_key: str
    signature: str


_PROOFS = TypeAdapter[list[Proof]](Annotated[list[Proof], Field(min_length=1)])


class Erased(NamedTuple):
    proofs: Sequence[Proof]
    """Oldest first."""
    digest_now: bytes

    @property
    def original_digest(self) -> bytes:
        return bytes.fromhex(self.proofs[0].before)

    def is_signed_by(self, public_keys: Collection[str]) -> bool:
        afters = [*(proof.before for proof in self.proofs[1:]), self.digest_now.hex()]
        return all(
            proof.public_key in public_keys
            and is_signature(proof.public_key, proof.signature, _statement(proof.erasure_id, proof.before, after))
            for proof, after in zip(self.proofs, afters, strict=True)
        )


def with_new_proof(earlier: str | None, keys: AuditKeys, erasure_id: UUID, before: bytes, after: bytes) -> str:
    """The row's new `erased`. `before` and `after` are its records, without that field."""
    old, new = digest_of(before).hex(), digest_of(after).hex()
    signature = keys.signature_of(_statement(erasure_id, old, new))
    proof = Proof(erasure_id=erasure_id, before=old, public_key=keys.public_keys[0], signature=signature)
    return _PROOFS.dump_json([*_read((earlier or "").encode()), proof]).decode()


def line_with(record: bytes, erased: str | None) -> bytes:
    """A row's line in an export."""
    return record if erased is None else b"".join([record[:-1], _FIELD, erased.encode(), b"}"])


def erased_in(line: bytes) -> Erased | None:
    """None for a line with no proof that can be read. No other row's line ends with a list."""
    if not line.endswith(b"]}"):
        return None
    record, _, field = line.rpartition(_FIELD)
    proofs = _read(field[:-1])
    return Erased(proofs, digest_of(record + b"}")) if proofs else None


def _read(field: bytes) -> list[Proof]:
    """Only the service's own spelling counts, so nothing can be hidden in the field."""
    try:
        proofs = _PROOFS.validate_json(field) if field else []
    except ValidationError:
        return []
    return proofs if _PROOFS.dump_json(proofs) == field else []


def _statement(erasure_id: UUID, before: str, after: str) -> bytes:
    """What is signed. Logs outlive releases, so this must never change."""
    return f"toolkeep audit erasure 1\n{erasure_id}\n{before}\n{after}\n".encode()
