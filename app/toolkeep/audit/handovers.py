"""Lets an imported log verify: the new installation vouches for the old one's keys, up to a position. No I/O."""

from collections.abc import Collection, Iterable, Mapping
from datetime import UTC
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from toolkeep.audit.checkpoints import AuditKeys, Checkpoint, is_signature
from toolkeep.core.times import Moment

Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Position = Annotated[int, Field(ge=0, lt=2**63)]


class Handover(BaseModel):
    """A signed statement of which keys sealed a tenant's log before it was imported."""

    model_config = ConfigDict(frozen=True)

    tenant_id: UUID
    earlier_keys: list[Hex32] = Field(description="The public keys of the installation that it was exported from.")
    start: Position = Field(description="How many rows retention had removed by then.")
    position: Position = Field(description="The last position that those keys cover.")
    time: Moment = Field(description="When it was imported.")
    public_key: str = ""
    signature: str = ""

    def signed(self, keys: AuditKeys) -> Self:
        return self.model_copy(
            update={"public_key": keys.public_keys[0], "signature": keys.signature_of(self._statement())}
        )

    def is_signed_by(self, public_keys: Collection[str]) -> bool:
        return self.public_key in public_keys and is_signature(self.public_key, self.signature, self._statement())

    def _statement(self) -> bytes:
        """What is signed. Logs outlive releases, so this must never change."""
        time = self.time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        fields = [self.tenant_id, " ".join(self.earlier_keys), self.start, self.position, time]
        return "".join(f"{line}\n" for line in ["toolkeep audit handover 1", *fields]).encode()


class LogKeys:
    """The keys that count in one tenant's log. A handover that none of `own` signed adds none."""

    def __init__(self, own: Collection[str], handovers: Iterable[Handover] = ()) -> None:
        self._own = own
        self.handovers: list[Handover] = []
        for handover in handovers:
            self.add(handover)

    def add(self, handover: Handover) -> None:
        if handover.is_signed_by(self._own):
            self.handovers.append(handover)

    @classmethod
    def of_rows(cls, own: Collection[str], rows: Iterable[Any]) -> Self:
        return cls(own, map(_unvalidated, rows))

    def at(self, tenant_id: UUID | None, position: int, *, is_start: bool = False) -> set[str]:
        """Those that may sign for this position. An earlier installation cannot say that further rows have expired."""
        covering = (
            each.earlier_keys
            for each in self.handovers
            if each.tenant_id == tenant_id and position <= (each.start if is_start else each.position)
        )
        return set(self._own).union(*covering)

    def for_checkpoint(self, mark: Checkpoint) -> set[str]:
        return self.at(mark.tenant_id, mark.position, is_start=mark.kind == "start")

    def why_not(self, public_key: str) -> str:
        """For a key that does not count where it was found."""
        if ends := [each.position for each in self.handovers if public_key in each.earlier_keys]:
            return f"is signed by an earlier installation, whose part of the log ended at position {max(ends)}"
        return f"is signed with an unknown key, {public_key[:64]}"


def _unvalidated(row: Mapping[str, Any]) -> Handover:
    """So that nonsense in the table fails as a bad signature, and not as a crash."""
    return Handover.model_construct(**{**row, "earlier_keys": [str(key) for key in row["earlier_keys"]]})
