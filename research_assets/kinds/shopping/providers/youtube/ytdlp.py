"""yt-dlp, set up to be silent and to keep nothing, and what its errors mean."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from research_assets.kinds.shopping.providers.youtube.watching import (
    BLOCKED,
    UNAVAILABLE,
    UNREADABLE,
    WHO,
    is_bot_check,
)
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.store.evidence import Reply

# One search or transcript takes several requests.
_TIMEOUTS_PER_CALL = 3
_HTTP_STATUS = re.compile(r"HTTP Error (\d{3})")
_NETWORK_FAULT = re.compile(r"TransportError|ProxyError|SSLError|CertificateVerifyError|IncompleteRead")
_GONE = re.compile(r"unavailable|private video|confirm your age|age-restricted|members|removed", re.IGNORECASE)


class WarningLog:
    """yt-dlp's logger. Some refusals show only as warnings."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def debug(self, message: str) -> None:
        """Discards progress messages."""

    def warning(self, message: str) -> None:
        self.messages.append(message)

    error = warning

    def failure(self) -> Reply | None:
        """The most serious failure that was logged, if it is a known one."""
        text = "\n".join(self.messages)
        statuses = [int(status) for status in _HTTP_STATUS.findall(text)]
        if is_bot_check(text) or 429 in statuses or statuses[-1:] == [403]:
            return BLOCKED
        if statuses:
            return http.status_failure(statuses[-1], WHO)
        if _NETWORK_FAULT.search(text):
            return http.timed_out(WHO) if "timed out" in text else http.unreachable(WHO, "the connection failed")
        return UNAVAILABLE if _GONE.search(text) else None


def with_ytdlp(access: Access, options: Mapping[str, object], work: Callable[[Any, WarningLog], Reply]) -> Reply:
    """Calls `work` with a `YoutubeDL`, and returns its reply or the failure."""
    from yt_dlp import YoutubeDL  # type: ignore[import-untyped]
    from yt_dlp.extractor.youtube import YoutubeIE, YoutubeSearchIE  # type: ignore[import-untyped]

    log = WarningLog()
    usual = {
        "logger": log,
        "cachedir": False,
        "color": "never",
        "socket_timeout": access.settings.request_timeout_s,
        "extractor_retries": 1,
        # yt-dlp ignores the user's certificates otherwise.
        "compat_opts": {"no-certifi"} if os.getenv("SSL_CERT_FILE") or os.getenv("SSL_CERT_DIR") else set(),
    }

    def run() -> Reply:
        try:
            # Loading its other thousand extractors would take longer than the search.
            with YoutubeDL({**usual, **options}, auto_init=False) as client:
                client.add_info_extractor(YoutubeSearchIE())
                client.add_info_extractor(YoutubeIE())
                return work(client, log)
        except Exception as error:  # A reply of a new shape can raise anything.
            log.error(f"{error!r} {error}")
            return log.failure() or UNREADABLE

    return access.finish_within(_TIMEOUTS_PER_CALL * access.settings.request_timeout_s, run) or http.timed_out(WHO)
