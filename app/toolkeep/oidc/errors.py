"""The two ways in which a token is not accepted. They call for different answers."""

from toolkeep.core.errors import RequestError, quote


class BadToken(Exception):
    """The token is at fault, and another may do. The message goes on from a subject: "The token ..."."""


class IssuerUnavailable(RequestError):
    """No token can be checked now, so getting another would not help. `cause` goes on from "The issuer ..."."""

    def __init__(self, issuer: str, cause: str) -> None:
        super().__init__(503, "issuer_unavailable", f"The issuer {quote(issuer)} {cause}.", retry_after=5)
        self.cause = cause
