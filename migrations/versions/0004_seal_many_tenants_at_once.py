"""Seal many tenants' logs in one round trip"""

from alembic import op

from toolkeep.store.migrate import install_functions

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    install_functions(op.get_bind(), "call_counts_v1", "claim_unsealed_rows_v1", "add_checkpoints_v1")
