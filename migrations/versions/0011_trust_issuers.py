"""Let a key trust an OIDC issuer"""

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    pass
