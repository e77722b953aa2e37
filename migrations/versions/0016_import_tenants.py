"""Keep what an imported tenant's log needs to verify"""

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    pass
