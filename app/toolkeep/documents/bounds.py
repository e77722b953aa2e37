"""The limits on reading one document."""

from dataclasses import dataclass

from toolkeep.core.limits import MIB

MOST_TEXT_BYTES = 128 * MIB
TOO_MUCH_TEXT = f"is too large: its text is over {MOST_TEXT_BYTES // MIB} MiB"


@dataclass(frozen=True, slots=True)
class Bounds:
    memory_bytes: int = 768 * MIB
    cpu_seconds: int = 60
    """A file that needs more is at fault itself."""
    seconds: float = 180
    """By the clock, from the worker's start. A busy machine may be at fault."""

    @property
    def too_much_memory(self) -> str:
        return f"is too large: reading it takes over {self.memory_bytes // MIB} MiB of memory"
