"""What it takes to reach a provider or a webhook. It is stored sealed, and kept out of whatever a provider says."""

import base64
import hashlib
import re
import secrets
from functools import cached_property
from typing import Any, Self
from uuid import UUID

from httpx2 import URL
from pydantic import BaseModel, Field

from toolkeep.core.json_values import canonical_json, map_strings
from toolkeep.core.sealing import Sealer
from toolkeep.egress.transport import basic_token
from toolkeep.text.secrets import MASK

_NAMES_A_CREDENTIAL = re.compile("auth|key|token|secret|pass|sig|cookie|cred", re.IGNORECASE)
_SHORTEST_HIDDEN = 8  # A shorter value would turn up in results by chance.
_LONG_AS_A_TOKEN = 24


class Credentials(BaseModel):
    url: str = Field(repr=False)
    headers: dict[str, str] = Field({}, repr=False)
    secret: str | None = Field(None, repr=False)

    def sealed(self, sealer: Sealer, tenant_id: UUID, provider: str) -> str:
        return sealer.seal(_purpose(tenant_id, provider), self.model_dump_json().encode())

    @classmethod
    def opened(cls, sealer: Sealer, tenant_id: UUID, provider: str, sealed: str) -> Self | None:
        """None if the secret key that sealed them has been retired, or if an import left them out."""
        data = sealer.open(_purpose(tenant_id, provider), sealed)
        return None if data is None else cls.model_validate_json(data)

    def hidden_in(self, value: Any) -> Any:
        """A copy of a JSON value without them. Servers like to quote the token that they refuse."""
        return map_strings(value, self._hide) if self._values else value

    def _hide(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, MASK.decode())
        return text

    @cached_property
    def _values(self) -> list[str]:
        url = URL(self.url)
        values = {url.password or url.username, basic_token(url), (self.secret or "").removeprefix("whsec_")}
        as_sent = (pair.partition("=")[::2] for pair in url.query.decode().split("&"))
        for name, value in (*self.headers.items(), *url.params.multi_items(), *as_sent):
            if _NAMES_A_CREDENTIAL.search(name) or len(value) >= _LONG_AS_A_TOKEN:
                values |= {value, value.rpartition(" ")[2]}
        return sorted((value for value in values if len(value) >= _SHORTEST_HIDDEN), key=len, reverse=True)


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def with_fingerprint(sealer: Sealer, tenant_id: UUID, body: BaseModel) -> dict[str, Any]:
    """The body for the log. A keyed fingerprint stands for its credentials, so a reused Idempotency-Key shows."""
    arguments = body.model_dump(exclude_unset=True)
    if hidden := {name: arguments.pop(name) for name in ("url", "headers", "secret") if name in arguments}:
        keyed = sealer.seal(f"fingerprint {tenant_id}", canonical_json(hidden))
        arguments |= {"sets": list(hidden), "fingerprint": hashlib.sha256(keyed.encode()).hexdigest()[:16]}
    return arguments


def _purpose(tenant_id: UUID, provider: str) -> str:
    return f"provider {tenant_id} {provider}"
