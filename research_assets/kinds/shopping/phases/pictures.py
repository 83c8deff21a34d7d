"""A candidate's picture, kept as evidence so that opening a report contacts no one."""

from urllib.parse import urlsplit

from research_assets.engine.sources import page_source
from research_assets.engine.step import Step
from research_assets.kinds.shopping.phases.dossier import Sighting
from research_assets.models import Source
from research_assets.providers.http.addresses import is_local_host
from research_assets.providers.pages.pictures import fetch_picture


def picture_of(step: Step, sightings: list[Sighting]) -> Source | None:
    """One try, on the most reliable page that has one. A report is whole without it, so a failure is no gap."""
    url = next((s.item.image for s in sightings if s.item.image and _may_follow(s.source.url, s.item.image)), None)
    entry = fetch_picture(step.access, url) if url else None
    return page_source(url, entry) if url and entry and entry.sha256 else None


def _may_follow(page_url: str, picture_url: str) -> bool:
    """Reading a page on one's own network sends nothing outside it."""
    host = urlsplit(page_url).hostname or ""
    return not is_local_host(host) or picture_url.startswith(tuple(f"{s}://{host}" for s in ("http", "https")))
