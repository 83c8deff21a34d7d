"""Google Hotels and Google Shopping, read like any other listing."""

from urllib.parse import urlencode

from research_assets.engine.sources import identified, page_source
from research_assets.kinds.shopping.models import Item, Page
from research_assets.kinds.shopping.phases.fetcher import PageFetcher, Reading
from research_assets.kinds.shopping.phases.stay import stay_for
from research_assets.kinds.shopping.providers.google import hotel_offers, shopping_offers
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.models import Source
from research_assets.providers.access import ProviderResult
from research_assets.text.quotes import PageText

HOTELS = "google_hotels"
SHOPPING = "google_shopping"


def is_google(source: Source) -> bool:
    return source.provider in (HOTELS, SHOPPING)


def hotel_listing(fetcher: PageFetcher, name: str | None = None) -> Reading | None:
    """Dated offers for one hotel, or for the topic. None unless this is a hotel mission with a key."""
    task, step = fetcher.task, fetcher.step
    stay = stay_for(task, step.today)
    if not (_engine(fetcher) == "hotels" and stay and stay.check_in >= step.today):
        return None
    query = f"{name or task.parsed.topic} {task.parsed.location or ''}".strip()
    answer = hotel_offers(step.access, query, stay, currency=task.parsed.budget_currency, region=task.config.region)
    url = f"https://www.google.com/travel/search?{urlencode({'q': query})}"
    return _as_reading(fetcher, answer, url, HOTELS, f"Google Hotels: {query}")


def shopping_listing(fetcher: PageFetcher, name: str) -> Reading | None:
    if _engine(fetcher) != "shopping":
        return None
    answer = shopping_offers(fetcher.step.access, name, region=fetcher.task.config.region)
    url = f"https://www.google.com/search?{urlencode({'tbm': 'shop', 'q': name})}"
    return _as_reading(fetcher, answer, url, SHOPPING, f"Google Shopping: {name}")


def _engine(fetcher: PageFetcher) -> str | None:
    return traits_of(fetcher.task.parsed.category).google if fetcher.step.providers.google else None


def _as_reading(
    fetcher: PageFetcher, answer: ProviderResult[list[Item]], url: str, provider: str, title: str
) -> Reading | None:
    entry = answer.entry
    if entry.failed:
        fetcher.step.note_failure(title, entry)
        return None
    source = page_source(url, entry)
    source.url, source.depth, source.title, source.provider = url, "api", title, provider
    page = Page(url=url, kind="listing", title=title, country=fetcher.task.config.region[-2:], items=answer.value)
    return Reading(identified(source), page, PageText(fetcher.step.evidence.body(entry), entry.content_type))
