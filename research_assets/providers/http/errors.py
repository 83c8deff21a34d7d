"""What the errors of a connection mean. Imported only at the first request, since httpx loads slowly."""

import socket
import ssl

import httpcore
import httpx

from research_assets.providers.http.addresses import PrivateAddressError
from research_assets.providers.http.bodies import BodyError, cut_short
from research_assets.providers.http.connections import NetworkSettingsError
from research_assets.providers.http.faults import UNUSABLE_SETTINGS, timed_out, unreachable, untrusted
from research_assets.store.evidence import Reply

_TIMEOUTS = (TimeoutError, httpcore.TimeoutException, httpx.TimeoutException)
_BREAKDOWNS = (OSError, httpx.HTTPError, httpcore.NetworkError, httpcore.ProtocolError, httpcore.ProxyError)
ERRORS = (*_TIMEOUTS, *_BREAKDOWNS, BodyError, PrivateAddressError, NetworkSettingsError)


def error_failure(error: Exception, who: str, *, connected: bool) -> Reply:
    """The meaning of an error raised before the headers had come."""
    cause = error.args[0] if error.args and isinstance(error.args[0], Exception) else error
    if isinstance(error, PrivateAddressError):
        return Reply("give_up", reason=f"{who} is at a private address", remedy=error.remedy, retryable=True)
    if isinstance(error, NetworkSettingsError):
        return UNUSABLE_SETTINGS
    if isinstance(cause, ssl.SSLCertVerificationError):
        return untrusted(who)
    if isinstance(error, _TIMEOUTS):
        return timed_out(who) if connected else unreachable(who, "no answer to the connection")
    if connected:
        return Reply.later(f"{who} hung up or did not speak HTTP")
    if isinstance(cause, ssl.SSLError):
        return Reply.later(f"{who} could not set up a secure connection", stops_provider=True)
    if isinstance(cause, socket.gaierror):
        return unreachable(who, "the name lookup failed")
    if isinstance(cause, ConnectionRefusedError):
        return unreachable(who, "the connection was refused")
    return unreachable(who, "the proxy refused" if isinstance(cause, httpcore.ProxyError) else "the connection failed")


def body_failure(error: Exception, who: str) -> Reply:
    """The meaning of an error raised after the headers had come."""
    if isinstance(error, _TIMEOUTS):
        return Reply.later(f"{who} stalled in the middle of its reply", code="slow")
    fault = error if isinstance(error, BodyError) else cut_short()
    return Reply.later(f"{who} {fault}") if fault.retryable else Reply("give_up", reason=f"{who} {fault}")
