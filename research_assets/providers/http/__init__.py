"""One HTTP exchange at a bounded cost in time and memory. Whatever goes wrong comes back as a `Reply` that names it."""

from research_assets.providers.http.deadlines import connect_timeout_s, connecting_within
from research_assets.providers.http.exchange import AGENT, USER_AGENT, Limits, Response, send
from research_assets.providers.http.faults import status_failure, timed_out, unreachable, untrusted, unusable_settings

__all__ = [
    "AGENT",
    "USER_AGENT",
    "Limits",
    "Response",
    "connect_timeout_s",
    "connecting_within",
    "send",
    "status_failure",
    "timed_out",
    "unreachable",
    "untrusted",
    "unusable_settings",
]
