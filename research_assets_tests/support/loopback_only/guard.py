"""Refuses name lookups and connections that would leave the machine. Imports only the standard library."""

import errno
import socket
from functools import wraps
from ipaddress import ip_address

_MODEL_HUB = (".huggingface.co", ".hf.co")
_REFUSAL = "The tests may reach only loopback, not {!r}"


class Policy:
    def __init__(self):
        self._hub_addresses = set()

    def may_look_up(self, host):
        """An address is only parsed, so its lookup asks nobody."""
        return _is_this_machine(host) or _is_hub(host) or _address(host) is not None

    def may_reach(self, host):
        return _is_this_machine(host) or _is_hub(host) or host in self._hub_addresses

    def note_lookup(self, host, addresses):
        if _is_hub(host):
            self._hub_addresses.update(addresses)


def guard_sockets(module=socket):
    if hasattr(module, "loopback_only"):
        return
    policy = module.loopback_only = Policy()
    module.getaddrinfo = _noting(policy, _guarded_lookup(module.getaddrinfo, policy.may_look_up))
    module.gethostbyname = _guarded_lookup(module.gethostbyname, policy.may_look_up)
    module.gethostbyname_ex = _guarded_lookup(module.gethostbyname_ex, policy.may_look_up)
    module.gethostbyaddr = _guarded_lookup(module.gethostbyaddr, policy.may_reach)
    for name in ("connect", "connect_ex", "sendto"):
        setattr(module.socket, name, _guarded_send(getattr(module.socket, name), policy))


def _guarded_lookup(look_up, allowed):
    @wraps(look_up)
    def guarded(host, *args, **options):
        if not allowed(_text(host)):
            raise socket.gaierror(socket.EAI_NONAME, _REFUSAL.format(host))
        return look_up(host, *args, **options)

    return guarded


def _noting(policy, getaddrinfo):
    @wraps(getaddrinfo)
    def noting(host, *args, **options):
        found = getaddrinfo(host, *args, **options)
        policy.note_lookup(_text(host), [info[4][0] for info in found])
        return found

    return noting


def _guarded_send(send, policy):
    @wraps(send)
    def guarded(self, *args):
        if self.family in (socket.AF_INET, socket.AF_INET6) and not policy.may_reach(_text(args[-1][0])):
            raise OSError(errno.ENETUNREACH, _REFUSAL.format(args[-1][0]))
        return send(self, *args)

    return guarded


def _text(host):
    return (host.decode() if isinstance(host, bytes) else host or "").lower().rstrip(".")


def _address(host):
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_this_machine(host):
    if (address := _address(host)) is not None:
        return address.is_loopback or address.is_unspecified
    return host in ("", "localhost", socket.gethostname().lower())


def _is_hub(host):
    return f".{host}".endswith(_MODEL_HUB)
