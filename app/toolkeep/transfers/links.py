"""Links: URLs that get or put one file with no header.

A link has no row. Its token is sealed, and names its maker and workspace by their internal IDs, which each use looks up
afresh. So it holds nothing of the key's token, and never outlasts or outreaches the key. A link that a
short-lived token makes carries what that token says, and ends with it.
"""

from datetime import UTC, datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from toolkeep.core.access import Token
from toolkeep.core.errors import InvalidRequest, RequestError
from toolkeep.core.limits import Limits
from toolkeep.core.sealing import Sealer
from toolkeep.tenants.access import GrantRef, Unauthenticated
from toolkeep.transfers.conditions import LAST_VERSION
from toolkeep.vfs.workspace import Workspace

_PREFIX = "tkl_"  # By which masking knows a link.
_PURPOSE = "link 1"
_DEFAULT_SECONDS = 3600
_AUDITED_AFTER_EXPIRY = timedelta(days=1)  # As for a key. After that, an old link cannot even grow the log.

Method = Literal["GET", "PUT"]


class NewLink(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        json_schema_extra={"examples": [{"path": "out/chart.png", "method": "GET", "ttl_seconds": 600}]},
    )

    path: str = Field(description="The file need not exist yet.")
    method: Method = Field("GET", description="A GET link also takes HEAD.")
    ttl_seconds: float | None = Field(None, gt=0, description="An hour, or the service's limit if that is less.")
    version: int | None = Field(None, ge=1, le=LAST_VERSION, description="In place of whichever is current at a use.")

    def check(self, limits: Limits) -> None:
        if self.ttl_seconds and self.ttl_seconds > limits.max_link_seconds:
            raise InvalidRequest(f"ttl_seconds: is over the limit, {limits.cite('max_link_seconds')}.")
        if self.version and self.method == "PUT":
            raise InvalidRequest("version: is only for a GET link.")

    def terms(self, workspace: Workspace, token: Token | None) -> dict[str, Any]:
        """The link as the audit log and the retry record keep it. Raises `ToolError` if the policy forbids it now."""
        path = workspace.changeable(self.path) if self.method == "PUT" else workspace.visible(self.path)
        seconds = self.ttl_seconds or min(_DEFAULT_SECONDS, workspace.limits.max_link_seconds)
        expires_at = datetime.now(UTC) + timedelta(seconds=seconds)
        if token:
            expires_at = min(expires_at, datetime.fromtimestamp(token.expires_at, UTC))
        return {"path": path, "method": self.method, "version": self.version, "expires_at": expires_at.isoformat()}


class Link(NamedTuple):
    id: UUID
    """That of the audit row of its making."""
    grant: GrantRef
    path: str
    method: Method
    version: int | None
    expires_at: datetime

    def check(self, method: str) -> None:
        if datetime.now(UTC) >= self.expires_at:
            raise RequestError(403, "link_expired", "The link has expired. Ask for a new one.")
        if self.method != ("GET" if method == "HEAD" else method):
            raise RequestError(403, "wrong_link_method", f"The link is for {self.method}, not {method}.")


_LINK = TypeAdapter(Link)


class Links:
    def __init__(self, sealer: Sealer) -> None:
        self._sealer = sealer

    def make(self, audit_id: UUID, grant: GrantRef, terms: dict[str, Any]) -> tuple[Link, str]:
        """Also gives its token. The same terms give the same token, so a retry record need not hold it."""
        link = _LINK.validate_python({"id": audit_id, "grant": grant, **terms})
        return link, _PREFIX + self._sealer.seal(_PURPOSE, _LINK.dump_json(link))

    def open(self, token: str) -> Link:
        sealed = self._sealer.open(_PURPOSE, token.removeprefix(_PREFIX)) if token.startswith(_PREFIX) else None
        link = _LINK.validate_json(sealed) if sealed else None
        if link is None or datetime.now(UTC) > link.expires_at + _AUDITED_AFTER_EXPIRY:
            raise Unauthenticated("The link is incomplete, altered or long expired. Ask for a new one.")
        return link
