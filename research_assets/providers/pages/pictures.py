"""Fetches a small picture, under the same address rules and robots.txt as a page."""

from dataclasses import replace

from research_assets.models.evidence import Entry
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.pages.robots import permission_for
from research_assets.providers.pages.urls import UnusableUrlError, parse_url
from research_assets.store.evidence import Reply, Request

MAX_PICTURE_BYTES = 500_000
_TIMEOUT_S = 4
# Not SVG, which can hold scripts.
_SIGNATURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif", b"RIFF": "image/webp"}


def fetch_picture(access: Access, address: str) -> Entry | None:
    """The entry has a body only if that is a picture. Redirects are not followed."""
    try:
        url = parse_url(address)
    except UnusableUrlError:
        return None
    access = replace(access, connect_timeout_s=_TIMEOUT_S / 2)

    def download() -> Reply:
        limits = http.Limits(
            MAX_PICTURE_BYTES, timeout_s=_TIMEOUT_S, attempts=1, public_only=access.is_public_only(url.host)
        )
        headers = {"accept": ",".join(_SIGNATURES.values())}
        response = http.send(access, str(url), who="the site", headers=headers, limits=limits)
        if isinstance(response, http.Response) and response.status == 200 and (kind := picture_type(response.body)):
            return Reply("ok", response.body, kind)
        return Reply("empty")

    if permission_for(access, url).refusal:
        return None
    return access.ask(Request("picture", url.host, str(url)), download)


def picture_type(body: bytes) -> str | None:
    return next((kind for start, kind in _SIGNATURES.items() if body.startswith(start)), None)
