"""Which addresses belong to the public internet, and a name lookup that cannot hang."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import zip_longest

from research_assets.providers.background import in_background

# Some proxies answer every name lookup from this block.
_FAKE_ADDRESSES = "198.18.0.0/15"
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Special-purpose blocks that `is_global` passes in some Python versions.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20")))
_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")


class PrivateAddressError(Exception):
    """The host is not on the public internet."""

    def __init__(self, found: Iterable[str] = ()) -> None:
        super().__init__()
        self.remedy = "If you trust it, set RESEARCH_ALLOW_PRIVATE_HOSTS=true."
        if any(ip_address(address) in ip_network(_FAKE_ADDRESSES) for address in found):
            self.remedy = f"Behind a proxy such as Clash or Surge, set RESEARCH_ALLOWED_NETWORKS={_FAKE_ADDRESSES}."


def is_public(address: str, allowed_networks: Iterable[str] = ()) -> bool:
    parsed = ip_address(address)
    if any(parsed in ip_network(network) for network in allowed_networks):
        return True
    if isinstance(parsed, IPv6Address):
        if wrapped := _wrapped_ipv4(parsed):
            parsed = wrapped
        elif parsed not in _GLOBAL_UNICAST:
            return False
    return parsed.is_global and not parsed.is_multicast and not any(parsed in block for block in _SPECIAL)


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def is_local_name(host: str) -> bool:
    """Whether a name can only mean something inside a private network."""
    name = host.rstrip(".")
    return not {".", ":"} & set(name) or name.endswith(_LOCAL_SUFFIXES)


def is_local_host(host: str) -> bool:
    """Whether the address or name itself shows that it is not on the public internet. Nothing is looked up."""
    try:
        return not is_public(host)
    except ValueError:
        return is_local_name(host)


def resolve(host: str, timeout_s: float) -> list[str]:
    """The host's addresses, alternating IPv4 and IPv6, since one of the two is often broken."""
    with suppress(ValueError):
        return [str(ip_address(host))]
    # The system's resolver takes no timeout.
    lookup = in_background(lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    if error := lookup.exception(timeout_s):
        raise socket.gaierror(str(error)) from error
    addresses = list(dict.fromkeys(str(info[4][0]) for info in lookup.result()))
    in_turn = zip_longest((a for a in addresses if ":" not in a), (a for a in addresses if ":" in a))
    return [address for pair in in_turn for address in pair if address]


def _wrapped_ipv4(address: IPv6Address) -> IPv4Address | None:
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour
