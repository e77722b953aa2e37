"""Deletes rows in small batches, so that no purge holds locks for long."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from toolkeep.store.database import Row, Transaction

BATCH_ROWS = 1000


async def erase_batch(
    tx: Transaction,
    table: sa.Table,
    returning: Sequence[str] = ("tenant_id",),
    where: Sequence[sa.ColumnElement[bool]] = (),
    **owner: Any,
) -> list[Row]:
    """Deletes some of the rows whose columns equal `owner`. An empty result means that none are left."""
    mine = [table.c[column] == value for column, value in owner.items()]
    place = sa.literal_column("ctid", sa.types.NullType())
    some = sa.select(place).select_from(table).where(*mine, *where).limit(BATCH_ROWS).correlate(None)
    chosen = place == sa.any_(sa.func.array(some.scalar_subquery()))
    # The conditions are tested again on a row that another transaction has just changed.
    return await tx.rows(table.delete().where(chosen, *where).returning(*(table.c[name] for name in returning)))
