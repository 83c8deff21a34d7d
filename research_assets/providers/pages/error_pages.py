"""Recognises responses that are not the page: bot challenges, errors sent with status 200, and other file types."""

import html
import re
from functools import cached_property

from research_assets.providers.http import Response
from research_assets.text.charset import decode
from research_assets.text.error_titles import is_error_title
from research_assets.text.word_lists import COMMON

_HEAD_BYTES = 300_000
_THIN_CHARS = 1200
_NOTICE_CHARS = 300
_CHALLENGE_HEADERS = {"cf-mitigated": "Cloudflare", "x-amzn-waf-action": "AWS WAF", "x-vercel-mitigated": "Vercel"}
# Found in the interstitials themselves, not in the vendors' tags that ordinary pages carry.
_CHALLENGE_MARKUP = {
    b"_cf_chl_opt": "Cloudflare",
    b"gokuProps": "AWS WAF",
    b"captcha-delivery.com": "DataDome",
    b"/errors/validateCaptcha": "a captcha",
    b"px-captcha": "HUMAN",
    b"Incapsula incident": "Imperva",
    b"sec-if-cpt-container": "Akamai",
    b"anubis_challenge": "Anubis",
    b"/.well-known/sgcaptcha": "a captcha",
    # Sent with status 429 to every unsigned robot, however long it waits.
    b"local_rate_limited": "Shopify",
}
_PAGE_TYPES = {"", "text/html", "application/xhtml+xml", "text/plain", "text/markdown"}
_FILE_KINDS = {"application/pdf": "a PDF", "image/": "an image", "video/": "a video", "audio/": "a sound file"}
MEDIA = ("an image", "a video", "a sound file", "a media file")
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"RIFF": "a media file",
    b"PK\x03\x04": "an archive",
    b"\x1f\x8b": "an archive",
}
_TITLE = re.compile(r"<title\b[^<>]{0,200}>([^<]{0,300})<", re.IGNORECASE)
_HEADING = re.compile(r"<h1\b[^<>]{0,500}>(.{0,300}?)(?:</h1|\Z|(?=<h1))", re.IGNORECASE | re.DOTALL)
_UNSEEN = re.compile(r"<(script|style|svg)\b.*?(?:</\1|\Z)[^<>]*>?|<[^<>]*>", re.IGNORECASE | re.DOTALL)
_HUGE_ENTITY = re.compile(r"&#\d{9,}")
_MAX_REFRESH_S = 15
_EMPTY_APP = re.compile(
    r"""<(div|main) id=["']?(?:root|app|__next|__nuxt)["']?>\s{0,99}</\1>|<app-root[^<>]{0,99}></"""
)
_PAGE_DATA = re.compile(r'"(?:price|ratingValue|itemListElement|articleBody)"\s{0,9}:|:price:amount')


def file_kind(response: Response) -> str | None:
    """What the body is, if not a web page: by its declared type or, once read, by its first bytes."""
    media_type = (response.content_type or "").partition(";")[0].partition(",")[0].strip().lower()
    if media_type not in _PAGE_TYPES:
        return next((kind for start, kind in _FILE_KINDS.items() if media_type.startswith(start)), "a file")
    return next((kind for start, kind in _SIGNATURES.items() if response.body.startswith(start)), None)


class ResponseCheck:
    """Looks for signs of a challenge or an error. Articles can quote them, so most count only on a short page."""

    def __init__(self, response: Response) -> None:
        self._response = response

    @property
    def challenge(self) -> str | None:
        """The vendor of the bot challenge, if the response is one."""
        for header, vendor in _CHALLENGE_HEADERS.items():
            if header in self._response.headers:
                return vendor
        if not self._is_short:
            return None
        for marker, vendor in _CHALLENGE_MARKUP.items():
            if marker in self._response.body:
                return vendor
        if is_error_title(self._title, "challenge_titles"):
            return "a browser check"
        return "a captcha" if self._is_notice and _says("challenges", self._text) else None

    @property
    def is_consent_page(self) -> bool:
        """Nothing but a question about cookies, under a title that says so. A banner over an article is not one."""
        asks = self._is_short and _says("consents", self._text)
        return asks and _says("consent_titles", f"{self._title} {_visible(self._heading)}") and not self._holds_data

    @property
    def is_shell(self) -> bool:
        """Scripts, next to no text, and no data that the reader could use without running them."""
        if not self._is_short or b"<script" not in self._response.body.lower() or self._holds_data:
            return False
        is_bare = self._is_notice and not _HEADING.search(self._markup)
        return is_bare or bool(_EMPTY_APP.search(self._markup))

    def refresh_target(self, url: str) -> str | None:
        """Where a page that is only a meta refresh leads."""
        if not self._is_short or "refresh" not in self._markup.lower():
            return None
        from w3lib.html import get_meta_refresh

        try:
            delay_s, target = get_meta_refresh(self._markup, url)
        except ValueError:
            return None
        return target if target != url and (delay_s or 0) <= _MAX_REFRESH_S else None

    def is_error(self, purpose: str) -> bool:
        """Whether the title, or a short page's heading or whole text, is one of the list's phrases."""
        if is_error_title(self._title, purpose):
            return True
        if not self._is_short:
            return False
        notice = self._text if self._is_notice and not self._title and not self._heading else ""
        return is_error_title(_visible(self._heading), purpose) or is_error_title(notice, purpose)

    @property
    def _is_short(self) -> bool:
        return len(self._response.body) <= _HEAD_BYTES and len(self._text) < _THIN_CHARS

    @property
    def _is_notice(self) -> bool:
        return len(self._text) < _NOTICE_CHARS

    @property
    def _holds_data(self) -> bool:
        return bool(_PAGE_DATA.search(self._markup))

    @cached_property
    def _heading(self) -> str:
        return found[1] if (found := _HEADING.search(self._markup)) else ""

    @cached_property
    def _markup(self) -> str:
        return decode(self._response.body[:_HEAD_BYTES], self._response.content_type)

    @cached_property
    def _title(self) -> str:
        return _visible(found[1]) if (found := _TITLE.search(self._markup)) else ""

    @cached_property
    def _text(self) -> str:
        """Enough of the text to tell whether the page is short."""
        return _visible(self._markup)


def _says(phrases: str, text: str) -> bool:
    return bool(COMMON.word_pattern("error_pages", phrases).search(text))


def _visible(markup: str) -> str:
    """The text outside tags, scripts and styles, up to the length of a short page."""
    pieces, length, start = [], 0, 0
    for unseen in _UNSEEN.finditer(markup + "<>"):
        if piece := markup[start : unseen.start()].strip():
            # A numeric entity of thousands of digits would overflow `unescape`.
            pieces.append(" ".join(html.unescape(_HUGE_ENTITY.sub("", piece)).split()))
            length += len(pieces[-1])
        if length >= _THIN_CHARS:
            break
        start = unseen.end()
    return " ".join(filter(None, pieces))
