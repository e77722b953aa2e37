"""Remember where forks and merges started from"""

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    pass
