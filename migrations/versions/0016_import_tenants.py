"""Keep the handover of an imported tenant's log"""

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    pass
