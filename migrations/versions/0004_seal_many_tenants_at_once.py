"""Seal many tenants' logs in one round trip"""

from importlib.resources import files

from alembic import op

revision = "0004"
down_revision = "0002"

FUNCTIONS = ("session_sums_v1", "call_counts_v1", "claim_unsealed_rows_v1", "add_checkpoints_v1")


def upgrade() -> None:
    for name in FUNCTIONS:
        source = files("toolkeep.store").joinpath("functions", f"{name}.sql").read_text(encoding="utf-8")
        op.get_bind().exec_driver_sql(source)
