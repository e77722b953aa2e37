"""Which URLs and addresses an outbound request may go to. No I/O."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from httpx2 import URL, InvalidURL

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

LONGEST_URL = 8192

# Spelled out, since what `is_global` says of several of them depends on Python's patch release.
_NOT_PUBLIC = [
    ip_network(network)
    for network in (
        *("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16"),  # This host and its link.
        *("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16"),  # Private and carrier networks.
        *("192.0.0.0/24", "198.18.0.0/15", "224.0.0.0/3"),  # Protocols, benchmarks, multicast and the reserve.
        *("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20"),  # Documentation.
        *("192.88.99.0/24", "2001::/23", "2002::/16"),  # 6to4 and Teredo tunnels, which can end anywhere.
        "168.63.129.16/32",  # Azure's host agent.
    )
]
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")


def parse_networks(text: str) -> list[Network]:
    """Comma-separated networks or single addresses. Raises `ValueError`."""
    networks = []
    for item in text.replace(",", " ").split():
        try:
            networks.append(ip_network(item, strict=False))
        except ValueError:
            raise ValueError(f"{item!r} is not an address or a network such as 10.1.0.0/16") from None
    return networks


def is_allowed(address: Address, allowed: Sequence[Network]) -> bool:
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return _is_public(address) or any(address in network for network in allowed)


def _is_public(address: Address) -> bool:
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return not any(address in network for network in _NOT_PUBLIC)


def literal_address(url: URL) -> Address | None:
    """None for a name, and for a spelling such as `0x7f.1` that only the resolver can read."""
    try:
        return ip_address(url.raw_host.decode())
    except ValueError:
        return None


def parse_url(text: str, base: URL | None = None) -> URL:
    """Raises `ValueError`, whose message does not repeat the text: a URL may hold a credential."""
    try:
        url = (base.join(text.strip()) if base else URL(text.strip())).copy_with(fragment=None)
    except (InvalidURL, ValueError):
        raise ValueError("is not a well-formed URL") from None
    if len(str(url)) > LONGEST_URL:
        raise ValueError(f"is longer than {LONGEST_URL} characters")
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise ValueError("must start with http:// or https:// and a host")
    if url.port is not None and not 0 < url.port < 65536:
        raise ValueError("has a port that is not between 1 and 65535")
    return url


def without_credentials(url: URL) -> str:
    """With no user, password or query."""
    return str(url.copy_with(userinfo=b"", query=None))
