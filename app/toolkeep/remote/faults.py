"""Turns a provider's failure into an error that says whether the call may be sent again."""

import httpx2

from toolkeep.core.errors import ErrorKind, ToolError
from toolkeep.egress.addresses import parse_url, without_credentials
from toolkeep.egress.errors import AddressNotAllowed, EgressError, NotSent

# A 5xx may come from a proxy that lost the server halfway, and a 302 or 303 may follow a finished job.
_BEFORE_ACTING = {307, 308, 401, 403, 404, 405, 413, 415, 429}


class Fault(Exception):
    """No usable answer came. The message goes on from "The provider NAME"."""

    def __init__(
        self,
        message: str,
        *,
        may_have_acted: bool = True,
        code: str = "provider_unavailable",
        status: int | None = None,
    ) -> None:
        super().__init__(message)
        self.may_have_acted = may_have_acted
        self.code = code
        self.status = status

    @classmethod
    def of(cls, error: EgressError) -> "Fault":
        code = "address_not_allowed" if isinstance(error, AddressNotAllowed) else "provider_unavailable"
        return cls(str(error), may_have_acted=not isinstance(error, NotSent), code=code)

    @classmethod
    def of_status(cls, response: httpx2.Response, url: httpx2.URL) -> "Fault":
        status = response.status_code
        message = f"answered with HTTP {status} {httpx2.codes.get_reason_phrase(status)}".rstrip()
        if status in (401, 403):
            message += ": it does not accept Toolkeep's credentials"
        elif response.has_redirect_location:
            message += f": redirects are not followed, so register {_destination(response, url)} if that is meant"
        return cls(message, may_have_acted=status not in _BEFORE_ACTING, status=status)

    def for_call(self, provider: str, *, read_only: bool) -> ToolError:
        message = f"The provider {provider} {self}."
        if self.may_have_acted and not read_only:
            advice = "The call was sent and may have taken effect. Find out whether it did before calling again."
            return ToolError("outcome_unknown", f"{message} {advice}")
        return ToolError(self.code, f"{message} Nothing was changed.")


def reported(kind: ErrorKind, message: str) -> ToolError:
    """The provider's own verdict on a call."""
    code = "provider_unavailable" if kind == "transient" else "provider_error"
    return ToolError(code, message.strip() or "The tool failed, and gave no reason.", kind=kind)


def _destination(response: httpx2.Response, url: httpx2.URL) -> str:
    try:
        return without_credentials(parse_url(response.headers["location"], url))[:200]
    except ValueError:
        return "its new address"
