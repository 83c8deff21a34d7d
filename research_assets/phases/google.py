"""Google Hotels and Google Shopping, read like any other listing."""

from urllib.parse import urlencode

from research_assets.phases.library import Library, Reading, identified
from research_assets.phases.stay import stay_for
from research_assets.providers.access import Answer
from research_assets.providers.serpapi import hotel_offers, shopping_offers
from research_assets.reading.categories import traits_of
from research_assets.reading.quotes import PageText
from research_assets.schema import Item, Page, Source

HOTELS = "google_hotels"
SHOPPING = "google_shopping"


def is_google(source: Source) -> bool:
    return source.provider in (HOTELS, SHOPPING)


def hotel_listing(library: Library, name: str | None = None) -> Reading | None:
    """Dated offers for one hotel, or for the topic. None unless this is a hotel mission with a key."""
    task, tools = library.task, library.tools
    stay = stay_for(task, tools.today)
    if not (_uses(library, "hotels") and stay and stay.check_in >= tools.today):
        return None
    query = f"{name or task.parsed.topic} {task.parsed.location or ''}".strip()
    answer = hotel_offers(tools.access, query, stay, currency=task.parsed.budget_currency, region=task.config.region)
    url = f"https://www.google.com/travel/search?{urlencode({'q': query})}"
    return _as_reading(library, answer, url, HOTELS, f"Google Hotels: {query}")


def shopping_listing(library: Library, name: str) -> Reading | None:
    if not _uses(library, "shopping"):
        return None
    answer = shopping_offers(library.tools.access, name, region=library.task.config.region)
    url = f"https://www.google.com/search?{urlencode({'tbm': 'shop', 'q': name})}"
    return _as_reading(library, answer, url, SHOPPING, f"Google Shopping: {name}")


def _uses(library: Library, engine: str) -> bool:
    return library.tools.providers.google and traits_of(library.task.parsed.category).google == engine


def _as_reading(library: Library, answer: Answer[list[Item]], url: str, provider: str, title: str) -> Reading | None:
    entry = answer.entry
    if entry.failed:
        library.tools.note_failure(title, entry)
        return None
    source = Source(
        id="",
        url=url,
        depth="api",
        title=title,
        provider=provider,
        retrieved_at=entry.retrieved_at,
        content_type=entry.content_type,
        evidence=entry.sha256,
    )
    page = Page(url=url, kind="listing", title=title, country=library.task.config.region[-2:], items=answer.value)
    return Reading(identified(source), page, PageText(library.tools.access.evidence.body(entry), entry.content_type))
