"""Keys and answers that the real issuer cannot be made to give."""

import time
from ipaddress import ip_network

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from tests.support.upstreams import Site
from toolkeep.oidc.claims import values_of
from toolkeep.oidc.documents import Connection, issuer_guard
from toolkeep.oidc.errors import BadToken, IssuerUnavailable
from toolkeep.oidc.issuers import Issuer
from toolkeep.oidc.options import OidcOptions
from toolkeep.oidc.signatures import UnverifiedToken

DISCOVERY = "/.well-known/openid-configuration"
KEYS = {
    "PS384": rsa.generate_private_key(65537, 2048),
    "ES256": ec.generate_private_key(ec.SECP256R1()),
    "ES512": ec.generate_private_key(ec.SECP521R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate(),
}
DAMAGED = [{}, {"kty": "RSA", "n": 5, "e": []}, {"kty": "EC", "crv": "P-256", "x": "!", "y": None}, {"kty": []}]


@pytest.fixture
def site():
    with Site() as site:
        site.pages[DISCOVERY] = 200, {}, {"issuer": site.url, "jwks_uri": f"{site.url}/keys"}
        yield site


def publish(site, key, algorithm, **members):
    public = jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
    site.pages["/keys"] = 200, {}, {"keys": [*DAMAGED, public | members]}


async def verify(site, key=KEYS["ES256"], algorithm="ES256", **header):
    issuer = Issuer(Connection(issuer_guard([ip_network("127.0.0.1/32")]), "tenant", site.url), OidcOptions())
    token = jwt.encode({"iss": site.url, "aud": "us", "sub": "ada", "exp": time.time() + 60}, key, algorithm, header)
    return await issuer.verify(UnverifiedToken(token, site.url, "us"))


@pytest.mark.parametrize("algorithm", KEYS)
async def test_each_kind_of_key_works_among_damaged_ones(site, algorithm):
    publish(site, KEYS[algorithm], algorithm)
    assert (await verify(site, KEYS[algorithm], algorithm)).claims["sub"] == "ada"


@pytest.mark.parametrize(("members", "header"), [({"kid": "a"}, {}), ({}, {"kid": "a"})])
async def test_only_one_side_need_name_the_key(site, members, header):
    publish(site, KEYS["ES256"], "ES256", **members)
    assert (await verify(site, **header)).claims["sub"] == "ada"


@pytest.mark.parametrize(
    ("claims", "name", "values"),
    [
        ({"realm_access": {"roles": ["a", "b"]}}, "realm_access.roles", ["a", "b"]),
        ({"https://app.example/roles": "a b"}, "https://app.example/roles", ["a b"]),
        ({"https://app.example/claims": {"roles": ["a"]}}, "https://app.example/claims.roles", ["a"]),
        ({"clients": {"my": {}, "my.app": {"roles": "a"}}}, "clients.my.app.roles", ["a"]),
        ({"clients": "roles"}, "clients.roles", []),
        ({"scope": "a b", "scp": ["c"]}, "scope", ["a", "b", "c"]),
        ({"scp": "a b"}, "scp", ["a", "b"]),
    ],
)
def test_claims_are_read_as_issuers_write_them(claims, name, values):
    assert values_of(claims, name) == values


@pytest.mark.filterwarnings("ignore:The RSA key is")
@pytest.mark.parametrize(("bits", "members"), [(1024, {}), (2048, {"use": "enc"}), (2048, {"alg": "PS256"})])
async def test_a_key_that_is_weak_or_meant_for_something_else_signs_nothing(site, bits, members):
    key = rsa.generate_private_key(65537, bits)
    publish(site, key, "RS256", **members)
    with pytest.raises(BadToken, match="not signed by"):
        await verify(site, key, "RS256")


async def test_a_useless_answer_is_an_outage_with_its_cause(site):
    for path, answer, cause in [
        ("/keys", (200, {}, site.endless()), "more than 128 KiB"),
        ("/keys", (200, {}, {"keys": [{}] * 65}), "more than 64 keys"),
        ("/keys", (200, {}, b"<html>"), "its keys in a form that cannot be used"),
        ("/keys", (302, {"Location": f"{site.url}/moved"}, b""), "answered 302"),
        (DISCOVERY, (200, {}, {"issuer": site.url}), "jwks_uri"),
        (DISCOVERY, (200, {}, {"issuer": f"{site.url}/other", "jwks_uri": site.url}), "calls itself"),
        (DISCOVERY, (404, {}, b""), "answered 404"),
    ]:
        site.pages[path] = answer
        with pytest.raises(IssuerUnavailable, match=cause):
            await verify(site)
