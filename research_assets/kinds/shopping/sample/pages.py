"""The pages of the invented web: their addresses, their HTML, and the search that finds them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader

from research_assets.text.word_lists import WordLists

data_file = WordLists(__package__).data_file
TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
_KINDS_OF_HOTEL = {"hotel", "aparthotel", "resort"}


@dataclass(frozen=True)
class SamplePage:
    url: str
    title: str
    snippet: str
    template: str
    context: dict[str, Any] = field(default_factory=dict)
    status: int = 200
    hotel: str | None = None
    """The name of the one hotel that it is about."""

    def html(self, today: date) -> str:
        template = TEMPLATES.get_template(f"{self.template}.html")
        return template.render(self.context, title=self.title, ago=lambda days: today - timedelta(days))


def search(query: str) -> list[SamplePage]:
    """A search that names a hotel finds that hotel's pages, and any other finds articles. The best match first."""
    pages = [page for page in all_pages().values() if page.hotel and names_hotel(query, page.hotel)]
    pages = pages or [page for page in all_pages().values() if not page.hotel]
    shared = {page.url: len(_words(query) & _words(f"{page.title} {page.snippet}")) for page in pages}
    return sorted((page for page in pages if shared[page.url]), key=lambda page: -shared[page.url])


def names_hotel(text: str, name: str) -> bool:
    return _words(name) - _KINDS_OF_HOTEL <= _words(text)


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{3,}", text.casefold())}


@cache
def all_pages() -> dict[str, SamplePage]:
    """By URL."""
    pages = [
        SamplePage(article["url"], article["title"], article["intro"], "article", {"article": article})
        for article in data_file("articles")["articles"]
    ]
    for slug, hotel in data_file("hotels").items():
        pages += [_own_page(hotel), *_review_pages(slug, hotel)]
    return {page.url: page for page in pages}


def _own_page(hotel: dict[str, Any]) -> SamplePage:
    price = ("£" if hotel.get("currency") == "GBP" else "€") + str(hotel["price"])
    rate = f"Family room: {price} per night" if hotel.get("fixed_price") else f"From {price} per night"
    url, title = f"https://{hotel['host']}/", f"{hotel['name']}, Mallorca | Rooms and prices"
    context = {"hotel": hotel, "rate": rate}
    return SamplePage(url, title, f"{hotel['about']} {rate}.", "hotel", context, hotel=hotel["name"])


def _review_pages(slug: str, hotel: dict[str, Any]) -> Iterator[SamplePage]:
    name = hotel["name"]
    for site, (rating, votes) in hotel["ratings"].items():
        url, title = f"https://{site}.example/mallorca/{slug}", f"{name}, Mallorca | Guest reviews"
        snippet = f"Read what guests say about {name} in {hotel['town']}."
        reviews = [review for written_on, *review in hotel["reviews"] if written_on == site]
        context = {"hotel": hotel, "rating": rating, "votes": votes, "reviews": reviews}
        yield SamplePage(url, title, snippet, site, context, hotel=name)
    if "forum" in hotel:
        url = f"https://wanderforum.example/hotels/{slug}"
        yield SamplePage(url, f"{name}, Mallorca | Reviews", hotel["forum"], "challenge", status=403, hotel=name)
