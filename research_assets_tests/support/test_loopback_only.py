import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from research_assets_tests.support.loopback_only import install
from research_assets_tests.support.loopback_only.guard import guard_sockets

HUB_ADDRESS = "203.0.113.7"


@pytest.fixture
def guarded():
    """The guard round a stand-in for the socket module, which sends nothing."""

    class Socket:
        family = socket.AF_INET

        def connect(self, *_):
            return "sent"

        connect_ex = sendto = connect

    def look_up(*_):
        return [(0, 0, 0, "", (HUB_ADDRESS, 0))]

    lookups = dict.fromkeys(("getaddrinfo", "gethostbyname", "gethostbyname_ex", "gethostbyaddr"), look_up)
    module = SimpleNamespace(socket=Socket, **lookups)
    guard_sockets(module)
    return module


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.3.4", "::1", "::ffff:127.0.0.1", "localhost"])
def test_loopback_is_reached(guarded, host):
    assert guarded.socket().connect((host, 80)) == "sent"


@pytest.mark.parametrize("host", ["192.0.2.1", "2001:db8::1", "shop.example"])
def test_any_other_host_is_refused(guarded, host):
    with pytest.raises(OSError, match="only loopback"):
        guarded.socket().connect((host, 80))
    with pytest.raises(OSError, match="only loopback"):
        guarded.socket().sendto(b"", (host, 53))


@pytest.mark.parametrize("name", ["shop.example", b"shop.example", "huggingface.co.example", "nothf.co"])
def test_outside_names_are_not_looked_up(guarded, name):
    with pytest.raises(socket.gaierror):
        guarded.getaddrinfo(name, 443)


def test_an_address_is_reached_once_the_model_hub_has_resolved_to_it(guarded):
    with pytest.raises(OSError, match="only loopback"):
        guarded.socket().connect((HUB_ADDRESS, 443))
    guarded.getaddrinfo("cdn-lfs.hf.co", 443)
    assert guarded.socket().connect((HUB_ADDRESS, 443)) == "sent"


def test_a_subprocess_is_guarded_and_ddgs_has_a_loopback_proxy(tmp_path):
    install()
    script = "import os, socket; print(socket.loopback_only.may_reach('192.0.2.1'), os.environ['DDGS_PROXY'])"
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ran.stdout.startswith("False http://127.0.0.1:")
