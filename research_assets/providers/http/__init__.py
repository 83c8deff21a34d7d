"""One HTTP exchange at a bounded cost in time and memory. Whatever goes wrong comes back as a `Reply` that names it."""

from research_assets.providers.http.exchange import Limits, Response, post_json, send
from research_assets.providers.http.faults import status_failure, timed_out, unreachable

__all__ = ["Limits", "Response", "post_json", "send", "status_failure", "timed_out", "unreachable"]
