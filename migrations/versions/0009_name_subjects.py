"""Name the person in audit rows, sessions, approvals and leases"""

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    pass
