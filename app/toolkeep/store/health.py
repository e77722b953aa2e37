"""Whether the database can serve calls."""

from toolkeep.store.database import Transaction


async def require_writable(tx: Transaction) -> None:
    """Writes nothing, but a read-only database refuses it. That also drops the connection, as any outage does."""
    await tx.execute("DELETE FROM discarded_objects WHERE false")
