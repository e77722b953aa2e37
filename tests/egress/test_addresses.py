"""The rules as pure functions: nothing here makes a connection."""

from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkeep.core.errors import SetupError
from toolkeep.egress.addresses import is_allowed, parse_networks, parse_url, without_credentials
from toolkeep.settings import Settings

NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 127.0.0.1 127.255.0.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254
    100.64.0.1 100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd00:ec2::254 fec0::1 ff02::1 2001:db8::1
    ::ffff:127.0.0.1 ::127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001:0:1:2::3
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_an_address_that_is_not_public_is_refused(address):
    assert not is_allowed(ip_address(address), [])


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "100.128.0.1", "2606:4700::1111", "64:ff9b::8.8.8.8"])
def test_a_public_address_is_allowed(address):
    assert is_allowed(ip_address(address), [])


@given(st.ip_addresses(v=4))
def test_no_spelling_in_ipv6_allows_more_than_ipv4_does(address: IPv4Address):
    allowed = is_allowed(address, [])
    assert address.is_global or not allowed
    for prefix in ("::ffff:", "64:ff9b::"):
        assert is_allowed(IPv6Address(f"{prefix}{address}"), []) == allowed
    assert not is_allowed(IPv6Address(f"::{address}"), [])


def test_a_listed_network_is_allowed_and_its_neighbours_are_not():
    networks = parse_networks(" 10.1.2.3/16, 127.0.0.1,,fd00::/64\n")
    verdicts = {"10.1.9.9": True, "::ffff:10.1.0.1": True, "127.0.0.1": True, "fd00::5": True}
    verdicts |= {"10.2.0.1": False, "127.0.0.2": False, "::1": False, "64:ff9b::10.1.0.1": False}
    assert {address: is_allowed(ip_address(address), networks) for address in verdicts} == verdicts


def test_a_bad_network_stops_the_start():
    with pytest.raises(SetupError, match=r"TOOLKEEP_EGRESS_ALLOW: 'intranet' is not an address"):
        Settings.load(egress_allow="10.0.0.0/8,intranet")


@pytest.mark.parametrize(
    "text",
    [
        *("file:///hunter2", "ftp://u:hunter2@a.example", "a.example/hunter2", "http:///hunter2", ""),
        *("http://a.example:hunter2/", "http://a.example:99999/", "http://[hunter2]/", "http://a.example/\0hunter2"),
        *("http://a.example/" + "😀" * 8000, "http://a.example/" + "x" * 9000),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_an_unusable_url_is_refused_without_being_repeated(text):
    with pytest.raises(ValueError, match=r"^(is|must|has) ") as refusal:
        parse_url(text)
    assert "hunter2" not in str(refusal.value)


def test_a_url_is_shown_without_what_may_be_a_credential():
    assert without_credentials(parse_url(" HTTPS://u:p@A.example:8443/mcp?key=k#f\n")) == "https://a.example:8443/mcp"
