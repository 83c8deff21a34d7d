"""Google Hotels and Google Shopping, read like any other listing."""

from urllib.parse import urlencode

from research_assets.engine.sources import identified, page_source
from research_assets.kinds.shopping.models import Page
from research_assets.kinds.shopping.phases.fetcher import PageFetcher, Reading
from research_assets.kinds.shopping.phases.stay import stay_for
from research_assets.kinds.shopping.providers.google import hotel_offers, shopping_offers
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.models.sources import Source
from research_assets.text.quotes import PageText

HOTELS = "google_hotels"
SHOPPING = "google_shopping"


def is_google(source: Source) -> bool:
    return source.provider in (HOTELS, SHOPPING)


def google_listing(fetcher: PageFetcher, name: str | None = None, *, shops: bool = False) -> Reading | None:
    """Dated offers for one hotel or for the topic; with `shops`, also offers of a named product. None without a key."""
    task, step, region = fetcher.task, fetcher.step, fetcher.task.config.region
    engine = traits_of(task.parsed.category).google if step.providers.google else None
    stay = stay_for(task, step.today)
    if engine == "hotels" and stay and stay.check_in >= step.today:
        query = f"{name or task.parsed.topic} {task.parsed.location or ''}".strip()
        answer = hotel_offers(step.access, query, stay, currency=task.parsed.budget_currency, region=region)
        provider, title = HOTELS, f"Google Hotels: {query}"
        url = f"https://www.google.com/travel/search?{urlencode({'q': query})}"
    elif engine == "shopping" and shops and name:
        answer = shopping_offers(step.access, name, region=region)
        provider, title = SHOPPING, f"Google Shopping: {name}"
        url = f"https://www.google.com/search?{urlencode({'tbm': 'shop', 'q': name})}"
    else:
        return None
    if (entry := answer.entry).failed:
        step.note_failure(title, entry)
        return None
    source = page_source(url, entry)
    source.url, source.depth, source.title, source.provider = url, "api", title, provider
    page = Page(url=url, kind="listing", title=title, country=region[-2:], items=answer.value)
    return Reading(identified(source), page, PageText(step.evidence.body(entry), entry.content_type))
