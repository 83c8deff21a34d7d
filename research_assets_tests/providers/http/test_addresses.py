import socket
import threading

import pytest

from research_assets.providers.http.addresses import is_local_name, is_public, resolve

NOT_PUBLIC = """
    127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 192.0.0.9 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 2001:db8::1
    ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::a00:1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_special_addresses_are_not_public_however_they_are_wrapped(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.1.1", "172.32.0.1", "2a00:1::1", "::ffff:93.184.1.1", "64:ff9b::93.184.1.1"]
)
def test_ordinary_addresses_are_public(address):
    assert is_public(address)


def test_names_without_a_public_suffix_are_local():
    names = ["wiki", "localhost.", "printer.local", "db.internal", "shop.example", "2a00:1::1"]
    assert list(filter(is_local_name, names)) == names[:4]


def test_ipv4_and_ipv6_addresses_take_turns(monkeypatch):
    found = ["2001:db8::1", "2001:db8::2", "192.0.2.1", "192.0.2.1"]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (address, 0)) for address in found])
    assert resolve("shop.example", 5) == ["192.0.2.1", "2001:db8::1", "2001:db8::2"]


def test_a_lookup_that_hangs_is_left_behind(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: released.wait() and [])
    with pytest.raises(TimeoutError):
        resolve("shop.example", 0.01)
    released.set()
