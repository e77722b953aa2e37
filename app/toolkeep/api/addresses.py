"""The URL at which people reach the service."""

import re

from toolkeep.api.routing import ApiRequest

_HOST = re.compile(r"(?:[\w.-]+|\[[0-9a-f:.]+\])(?::\d+)?", re.ASCII | re.IGNORECASE)


def service_url(request: ApiRequest) -> str:
    return request.services.public_url or _as_addressed(request)


def _as_addressed(request: ApiRequest) -> str:
    """The service's URL as its caller spelt it, in front of any proxy.

    These headers need no trust: a false one spoils only the answer to its own sender.
    """

    def first(header: str) -> str:
        return request.headers.get(header, "").partition(",")[0].strip()

    pairs = (pair.strip().lower().partition("=") for pair in first("forwarded").split(";"))
    forwarded = {name: value.strip('"') for name, _, value in pairs}
    base = request.base_url
    schemes = (forwarded.get("proto"), first("x-forwarded-proto").lower(), base.scheme)
    host = next(filter(_HOST.fullmatch, (forwarded.get("host", ""), first("x-forwarded-host"))), base.netloc)
    return f"{'https' if 'https' in schemes else 'http'}://{host}{base.path.rstrip('/')}"
