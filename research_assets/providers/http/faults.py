"""Names what went wrong in an exchange. `who` is the other side as a report would call it: "SerpApi", "the site".

No reason quotes an exception or a URL, since either may hold a key.
"""

from research_assets.store.evidence import Reply

_CHECK_CONNECTION = "Check your connection and any proxy, then run `research resume`."
UNUSABLE_SETTINGS = Reply.needs_user(
    "the proxy or certificate settings cannot be used",
    "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE. A SOCKS proxy needs `pip install 'httpx[socks]'`.",
)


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
