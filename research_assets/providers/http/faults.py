"""Names what went wrong in an exchange. `who` is the other side as a report would call it: "SerpApi", "the site".

No reason quotes an exception or a URL, since either may hold a key.
"""

import socket
import ssl

from research_assets.providers.http.addresses import FAKE_ADDRESSES, PrivateAddressError
from research_assets.providers.http.bodies import BodyError, cut_short
from research_assets.store.evidence import Reply

_CHECK_CONNECTION = "Check your connection and any proxy, then run `research resume`."


def unreachable(who: str, detail: str) -> Reply:
    reason = f"the network cannot be reached, or {who} is down ({detail})"
    return Reply(
        "retry", code="unreachable", reason=reason, remedy=_CHECK_CONNECTION, retryable=True, stops_provider=True
    )


def timed_out(who: str) -> Reply:
    return Reply.later(f"{who} took too long to answer", code="slow")


def untrusted(who: str) -> Reply:
    reason = f"{who} has a certificate that cannot be trusted"
    remedy = "If your network inspects traffic, set SSL_CERT_FILE to its certificate."
    return Reply("give_up", reason=reason, remedy=remedy, retryable=True, stops_provider=True)


def unusable_settings() -> Reply:
    reason = "the proxy or certificate settings cannot be used"
    remedy = "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE. A SOCKS proxy needs `pip install 'httpx[socks]'`."
    return Reply.needs_user(reason, remedy)


def status_failure(status: int, who: str, retry_after_s: float | None = None) -> Reply:
    """The general meaning of a status that is not a success. A wait that is still asked for was too long to keep."""
    if retry_after_s and status >= 500:
        return Reply.later(f"{who} asks for a pause (HTTP {status})", stops_provider=True)
    if status == 429:
        return Reply.later(f"{who} is limiting requests (HTTP 429)", "blocked", stops_provider=True)
    if status >= 500 or status == 408:
        return Reply.later(f"{who} had a server error (HTTP {status})")
    if status in (401, 402, 403, 451):
        return Reply("blocked", reason=f"{who} refused access (HTTP {status})")
    if status in (404, 410):
        return Reply("give_up", code="gone", reason=f"{who} has no such page (HTTP {status})")
    return Reply("give_up", reason=f"{who} gave an unexpected answer (HTTP {status})")


def error_failure(error: Exception, who: str, *, connected: bool) -> Reply:
    """The meaning of an error raised while connecting, sending or reading."""
    import httpcore
    import httpx

    from research_assets.providers.http.connections import NetworkSettingsError

    cause = error.args[0] if error.args and isinstance(error.args[0], Exception) else error
    late = isinstance(error, TimeoutError | httpcore.TimeoutException | httpx.TimeoutException)
    if isinstance(error, PrivateAddressError):
        remedy = "If you trust it, set RESEARCH_ALLOW_PRIVATE_HOSTS=true."
        if error.is_a_proxys:
            remedy = f"Behind a proxy such as Clash or Surge, set RESEARCH_ALLOWED_NETWORKS={FAKE_ADDRESSES}."
        return Reply("give_up", reason=f"{who} is at a private address", remedy=remedy, retryable=True)
    if isinstance(error, NetworkSettingsError):
        return unusable_settings()
    if isinstance(error, BodyError):
        return Reply.later(f"{who} {error}") if error.retryable else Reply("give_up", reason=f"{who} {error}")
    if isinstance(cause, ssl.SSLCertVerificationError):
        return untrusted(who)
    if connected:
        return timed_out(who) if late else Reply.later(f"{who} hung up or did not speak HTTP")
    if isinstance(cause, ssl.SSLError):
        return Reply.later(f"{who} could not set up a secure connection", stops_provider=True)
    return unreachable(who, "no answer to the connection" if late else _connection_problem(cause))


def body_failure(error: Exception, who: str) -> Reply:
    """The meaning of an error raised after the headers had come."""
    import httpcore

    if isinstance(error, TimeoutError | httpcore.TimeoutException):
        return Reply.later(f"{who} stalled in the middle of its reply", code="slow")
    return error_failure(error if isinstance(error, BodyError) else cut_short(), who, connected=True)


def _connection_problem(cause: Exception) -> str:
    import httpcore

    if isinstance(cause, socket.gaierror):
        return "the name lookup failed"
    if isinstance(cause, ConnectionRefusedError):
        return "the connection was refused"
    return "the proxy refused" if isinstance(cause, httpcore.ProxyError) else "the connection failed"
