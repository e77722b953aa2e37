"""The settings of single sign-on."""

from pydantic import BaseModel, Field, SecretStr, field_validator

from toolkeep.core.errors import SetupError
from toolkeep.oidc.documents import issuer_url
from toolkeep.oidc.roles import Roles

_NEEDED = ("oidc_issuer", "oidc_client_id", "oidc_client_secret", "oidc_roles")


class OidcOptions(BaseModel):
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_roles: str | None = None
    oidc_scopes: str | None = None
    oidc_subject_claim: str = Field("sub", min_length=1)
    oidc_sign_in_seconds: int = Field(3600, ge=1, le=12 * 3600)
    oidc_keys_seconds: float = Field(300, ge=1, le=24 * 3600)
    oidc_outage_seconds: float = Field(3600, ge=0, le=7 * 24 * 3600)

    @field_validator("oidc_issuer")
    @classmethod
    def _is_an_issuer(cls, url: str | None) -> str | None:
        return url and issuer_url(url)

    @field_validator("oidc_roles")
    @classmethod
    def _lists_roles(cls, roles: str | None) -> str | None:
        if roles:
            Roles(roles)
        return roles

    @field_validator("oidc_client_id", "oidc_client_secret", "oidc_subject_claim", mode="before")
    @classmethod
    def _without_line_end(cls, text: object) -> object:
        return text.strip() if isinstance(text, str) else text

    def check_oidc_is_complete(self) -> None:
        """Not a validator, since a command such as `migrate` may be given the settings without the secret."""
        missing = [f"TOOLKEEP_{name.upper()}" for name in _NEEDED if not getattr(self, name)]
        if 0 < len(missing) < len(_NEEDED):
            raise SetupError(f"Set {' and '.join(missing)} too: single sign-on needs all four of its settings.")
