"""The authorization code flow with PKCE, by which a person signs in to the console."""

import base64
from dataclasses import dataclass
from ipaddress import ip_network
from typing import Any
from urllib.parse import quote_plus, urlencode

from pydantic import BaseModel, Field, RootModel

from toolkeep.core.errors import RequestError, quote
from toolkeep.core.hashing import sha256
from toolkeep.egress.addresses import parse_url
from toolkeep.oidc.claims import values_of
from toolkeep.oidc.documents import Connection, Discovery, issuer_guard
from toolkeep.oidc.errors import BadToken, IssuerUnavailable
from toolkeep.oidc.issuers import Issuer
from toolkeep.oidc.options import OidcOptions
from toolkeep.oidc.roles import Roles
from toolkeep.oidc.signatures import UnverifiedToken

# The operator chose this issuer. Listing its network in TOOLKEEP_EGRESS_ALLOW would open that to every tenant.
_ANYWHERE = [ip_network("0.0.0.0/0"), ip_network("::/0")]


class SignInFailed(RequestError):
    def __init__(self, message: str) -> None:
        super().__init__(403, "sign_in_failed", message)


@dataclass(frozen=True, slots=True)
class Attempt:
    """What the start of one sign-in hands to its end."""

    redirect_uri: str
    secret: bytes

    @property
    def nonce(self) -> str:
        return sha256(b"nonce" + self.secret).hex()

    @property
    def verifier(self) -> str:
        return sha256(b"verifier" + self.secret).hex()


class _Tokens(BaseModel):
    id_token: str
    access_token: str = Field(pattern=r"^[!-~]+$")


class _Refusal(BaseModel):
    error: str


class CodeFlow:
    def __init__(self, options: OidcOptions) -> None:
        assert options.oidc_issuer and options.oidc_client_id and options.oidc_client_secret and options.oidc_roles
        self._connection = Connection(issuer_guard(_ANYWHERE), "operator", options.oidc_issuer)
        self._issuer = Issuer(self._connection, options)
        self._client_id = options.oidc_client_id
        self._client_secret = options.oidc_client_secret.get_secret_value()
        self._scopes = options.oidc_scopes
        self.subject_claim = options.oidc_subject_claim
        self.roles = Roles(options.oidc_roles, options.oidc_issuer)
        self.sign_in_seconds = options.oidc_sign_in_seconds

    async def authorization_url(self, attempt: Attempt, state: str, *, ask_again: bool) -> str:
        """With `ask_again`, the issuer does not go by its own session."""
        discovery = (await self._issuer.published()).discovery
        parameters = {
            "response_type": "code",
            "client_id": self._client_id,
            "redirect_uri": attempt.redirect_uri,
            "scope": " ".join(dict.fromkeys(["openid", *self._further_scopes(discovery)])),
            "state": state,
            "nonce": attempt.nonce,
            "code_challenge": base64.urlsafe_b64encode(sha256(attempt.verifier.encode())).decode().rstrip("="),
            "code_challenge_method": "S256",
        } | ({"prompt": "login"} if ask_again else {})
        return str(parse_url(self._offered(discovery.authorization_endpoint)).copy_merge_params(parameters))

    async def claims(self, attempt: Attempt, code: str, answered_by: str | None) -> dict[str, Any]:
        """What the issuer says about the person. Raises `SignInFailed` or `IssuerUnavailable`."""
        discovery = (await self._issuer.published()).discovery
        if answered_by not in (None, discovery.issuer):
            raise SignInFailed("The answer came from another issuer.")
        tokens = await self._redeem(discovery, attempt, code)
        try:
            claims, _ = await self._issuer.verify(UnverifiedToken(tokens.id_token, discovery.issuer, self._client_id))
        except BadToken as fault:
            raise SignInFailed(f"The issuer's ID token {fault}.") from None
        if claims.get("nonce") != attempt.nonce or claims.get("azp", self._client_id) != self._client_id:
            raise SignInFailed("The issuer's ID token was made for another sign-in.")
        if not discovery.userinfo_endpoint or all(values_of(claims, name) for name in self._wanted_claims):
            return claims
        bearer = {"Authorization": f"Bearer {tokens.access_token}"}
        more = await self._connection.get(discovery.userinfo_endpoint, RootModel[dict[str, Any]], "user info", bearer)
        if more.root.get("sub") != claims["sub"]:
            raise SignInFailed("The issuer's user info is about someone else.")
        return more.root | claims

    @property
    def _wanted_claims(self) -> list[str]:
        return [*self.roles.claim_names, self.subject_claim]

    def _further_scopes(self, discovery: Discovery) -> list[str]:
        """Many issuers give a claim such as `groups` or `email` only for the scope of the same name."""
        if self._scopes:
            return self._scopes.replace(",", " ").split()
        return [name for name in ("profile", *self._wanted_claims) if name in (discovery.scopes_supported or ())]

    async def _redeem(self, discovery: Discovery, attempt: Attempt, code: str) -> _Tokens:
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": attempt.redirect_uri,
            "code_verifier": attempt.verifier,
        }
        if "client_secret_basic" in (discovery.token_endpoint_auth_methods_supported or ["client_secret_basic"]):
            pair = f"{quote_plus(self._client_id)}:{quote_plus(self._client_secret)}"
            headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
        else:
            form |= {"client_id": self._client_id, "client_secret": self._client_secret}
        answer = await self._connection.send(self._offered(discovery.token_endpoint), headers, urlencode(form).encode())
        if answer.status_code in (400, 401):
            error = self._connection.read(answer, _Refusal, "a refusal", answer.status_code).error
            is_ours = error != "invalid_grant"
            advice = "Check TOOLKEEP_OIDC_CLIENT_ID and TOOLKEEP_OIDC_CLIENT_SECRET." if is_ours else "Sign in again."
            raise SignInFailed(f"The issuer refused to complete the sign-in, with {quote(error)}. {advice}")
        return self._connection.read(answer, _Tokens, "tokens")

    def _offered(self, endpoint: str | None) -> str:
        if endpoint is None:
            raise IssuerUnavailable(self._connection.issuer, "does not offer the authorization code flow")
        return endpoint
