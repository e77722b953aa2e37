"""Settings, read from `TOOLKEEP_*` environment variables."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from toolkeep.core.errors import SetupError
from toolkeep.egress.addresses import parse_networks, parse_url
from toolkeep.oidc.options import OidcOptions
from toolkeep.sandbox.options import SandboxOptions

_SHORTEST_SECRET = 32


class Settings(BaseSettings, OidcOptions, SandboxOptions):
    model_config = SettingsConfigDict(env_prefix="TOOLKEEP_", env_ignore_empty=True)

    database_url: SecretStr | None = None
    admin_token: SecretStr | None = None
    metrics_token: SecretStr | None = None
    secret_key: SecretStr | None = None
    auto_migrate: bool = True
    database_pool_size: int = Field(10, ge=2)
    database_prepared_statements: bool | None = None
    database_timeout_seconds: float = Field(30, ge=1, le=3600)

    s3_bucket: str | None = None
    s3_endpoint_url: str | None = Field(None, pattern="^https?://")
    s3_prefix: str = ""
    s3_timeout_seconds: float = Field(20, gt=0)
    s3_mark_seconds: float = Field(3, gt=0, le=60)

    data_dir: Path | None = None
    postgres_bin: Path | None = None

    egress_allow: str = ""
    search_engine: Literal["searxng", "brave"] = "searxng"
    search_url: SecretStr | None = None
    search_key: SecretStr | None = None

    allowed_origins: str = ""
    public_url: str | None = None
    seal_interval_seconds: float = Field(5, gt=0)
    event_interval_seconds: float = Field(0.5, gt=0, le=3600)
    purge_interval_seconds: float = Field(10, gt=0)
    index_interval_seconds: float = Field(10, gt=0, le=365 * 24 * 3600)
    cleanup_interval_seconds: float = Field(3600, gt=0, le=365 * 24 * 3600)
    blob_grace_seconds: float = Field(6 * 3600, gt=0, le=365 * 24 * 3600)
    retry_record_hours: float = Field(48, ge=24, le=365 * 24)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["auto", "json", "console"] = "auto"

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        try:
            return cls(**{name: value for name, value in overrides.items() if value is not None})
        except ValidationError as error:
            faults = (
                f"TOOLKEEP_{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}"
                for fault in error.errors()
            )
            raise SetupError("\n".join(faults)) from None

    @field_validator("database_url")
    @classmethod
    def _is_postgres(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("postgres://", "postgresql://")):
            raise ValueError("must start with postgres:// or postgresql://")
        return url

    @field_validator("egress_allow")
    @classmethod
    def _lists_networks(cls, networks: str) -> str:
        parse_networks(networks)
        return networks

    @field_validator("search_url")
    @classmethod
    def _is_http(cls, url: SecretStr | None) -> SecretStr | None:
        return url and SecretStr(str(parse_url(url.get_secret_value())))

    @field_validator("public_url")
    @classmethod
    def _can_start_a_link(cls, text: str | None) -> str | None:
        url = parse_url(text) if text else None
        if url and (url.query or url.userinfo):
            raise ValueError("must have no query, user or password")
        return str(url).rstrip("/?") if url else None

    @field_validator("admin_token", "metrics_token", "search_key")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        if token is None:
            return None
        text = token.get_secret_value().strip()  # A secret read from a file often ends in a newline.
        if not (text and text.isascii() and text.isprintable()):
            raise ValueError("must be printable ASCII")
        return SecretStr(text)

    @field_validator("secret_key")
    @classmethod
    def _is_long_enough(cls, keys: SecretStr | None) -> SecretStr | None:
        if keys and min(map(len, split_keys(keys))) < _SHORTEST_SECRET:
            raise ValueError(f"each key must have at least {_SHORTEST_SECRET} characters")
        return keys

    @field_validator("log_level", "log_format", "search_engine", mode="before")
    @classmethod
    def _in_any_case(cls, value: str) -> str:
        return value.lower()


def split_keys(keys: SecretStr) -> list[str]:
    """The current key, then older ones."""
    return [key.strip() for key in keys.get_secret_value().split(",")]
