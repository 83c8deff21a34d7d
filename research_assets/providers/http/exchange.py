"""Sends one request, and again when the server asks for a short wait. Redirects are left to the caller.

Requests go straight to the transport: an `httpx.Client` would log each URL, keys included, and keep cookies.
"""

import json
import time
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from email.utils import mktime_tz, parsedate_tz
from typing import TYPE_CHECKING, cast

from research_assets import __version__
from research_assets.providers.access import Access
from research_assets.providers.http.bodies import read_body, too_large
from research_assets.store.evidence import Reply

if TYPE_CHECKING:
    import httpx

AGENT = "ResearchAssets"
USER_AGENT = f"{AGENT}/{__version__} (a personal research tool)"
_HEADERS = {"user-agent": USER_AGENT, "accept": "*/*", "accept-encoding": "gzip"}
_ERROR_BODY_BYTES = 200_000
# Longer, and the report would come sooner without that reply.
_MAX_WAIT_S = 120
_PAUSE_AFTER_ERROR_S = 0.5
_PAUSE_AFTER_THROTTLE_S = 2
_OUT_OF_TIME = Reply.later("the phase ran out of time")


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes = b""
    cookies: tuple[str, ...] = ()
    """Each Set-Cookie header."""

    @property
    def content_type(self) -> str | None:
        return self.headers.get("content-type")

    @property
    def retry_after_s(self) -> float | None:
        text = self.headers.get("retry-after", "").strip()
        try:
            date = parsedate_tz(text)
            return max(mktime_tz(date) - time.time() if date else float(text), 0)
        except (ValueError, OverflowError):
            return None


@dataclass(frozen=True)
class Limits:
    max_bytes: int = 10_000_000
    truncate: bool = False
    """Whether a longer body is cut at `max_bytes` instead of refused."""
    timeout_s: float | None = None
    """For one attempt, from the name lookup to the last byte. The default is the setting."""
    attempts: int = 2
    public_only: bool = False
    wants_body: Callable[[Response], bool] = lambda _head: True
    """Asked once the headers are in."""
    is_final: Callable[[Response], bool] = lambda _response: False
    """Whether a throttle or a server error is permanent, so that it is not retried."""
    before_retry: Callable[[Response], None] = lambda _response: None
    """Waits for a slot, where the server has a pace."""


_DEFAULT_LIMITS = Limits()


def send(
    access: Access,
    url: str,
    body: bytes | None = None,
    *,
    who: str,
    params: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    limits: Limits = _DEFAULT_LIMITS,
) -> Response | Reply:
    """A GET, or a POST of `body`. Gives the response of any status, or a `Reply` that says why `who` gave none."""
    import httpx

    try:
        languages = {"accept-language": f"{access.region},{access.region[:2]};q=0.9,*;q=0.5"}
        all_headers = _HEADERS | languages | {name.lower(): value for name, value in (headers or {}).items()}
        request = httpx.Request(
            "GET" if body is None else "POST", url, params=params, headers=all_headers, content=body
        )
    except (httpx.InvalidURL, ValueError):
        return Reply("give_up", reason=f"the request to {who} is malformed")
    if request.url.userinfo:
        login = f"{request.url.username}:{request.url.password}"
        request.headers.setdefault("authorization", f"Basic {b64encode(login.encode()).decode()}")
    outcome = _attempt(access, request, who, limits)
    for _ in range(limits.attempts - 1):
        if isinstance(outcome, Reply) or (pause_s := _pause_before_retry(outcome)) is None:
            break
        if limits.is_final(outcome) or not pause_s <= min(_MAX_WAIT_S, access.remaining_s):
            break
        access.wait(pause_s)
        limits.before_retry(outcome)
        outcome = _attempt(access, request, who, limits)
    return outcome


def post_json(
    access: Access, url: str, payload: object, *, who: str, headers: Mapping[str, str], limits: Limits
) -> Response | Reply:
    headers = {"content-type": "application/json", "accept": "application/json", **headers}
    return send(access, url, json.dumps(payload).encode(), who=who, headers=headers, limits=limits)


def _pause_before_retry(response: Response) -> float | None:
    if response.status not in (408, 429, 500, 502, 503, 504):
        return None
    if (asked_s := response.retry_after_s) is not None:
        return asked_s
    return _PAUSE_AFTER_THROTTLE_S if response.status == 429 else _PAUSE_AFTER_ERROR_S


def _attempt(access: Access, request: "httpx.Request", who: str, limits: Limits) -> Response | Reply:
    from research_assets.providers.http.connections import Deadline, Network, current_deadline
    from research_assets.providers.http.errors import ERRORS, body_failure, error_failure

    transport = access.transport or Network(limits.public_only, access.settings.allowed_networks)
    now, timeout_s = time.monotonic(), min(limits.timeout_s or access.settings.request_timeout_s, access.remaining_s)
    deadline = Deadline(now + access.connect_timeout_s, now + timeout_s, access.evidence.lease.check)
    current_deadline.set(deadline)
    try:
        response = transport.handle_request(request)
    except ERRORS as error:
        return error_failure(error, who, connected=deadline.connected) if access.remaining_s else _OUT_OF_TIME
    with closing(response):
        head = Response(
            response.status_code, dict(response.headers), cookies=tuple(response.headers.get_list("set-cookie"))
        )
        try:
            return replace(head, body=_body(head, cast("Iterable[bytes]", response.stream), limits))
        except ERRORS as error:
            if head.status >= 300:  # The status is enough without the body.
                return head
            return body_failure(error, who) if access.remaining_s else _OUT_OF_TIME


def _body(head: Response, chunks: Iterable[bytes], limits: Limits) -> bytes:
    if not limits.wants_body(head):
        return b""
    encoding = head.headers.get("content-encoding", "")
    if head.status >= 300:
        return read_body(chunks, encoding, _ERROR_BODY_BYTES, truncate=True)
    length = head.headers.get("content-length", "")
    if length.isdecimal() and float(length) > limits.max_bytes and not limits.truncate:
        raise too_large(limits.max_bytes)
    return read_body(chunks, encoding, limits.max_bytes, truncate=limits.truncate)
