"""Dates as pages write them, and when a page was published and last changed."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from typing import Literal

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import ancestors, hooks_of
from research_assets.kinds.shopping.reading.query.lexicon import meanings
from research_assets.kinds.shopping.reading.structured import of_type, string
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_head import DATE_META
from research_assets.text.folding import fold

Event = Literal["published", "modified"]
_PROPERTIES: dict[Event, str] = {"published": "datePublished", "modified": "dateModified"}
_PAGE_TYPES = (
    *("Article", "NewsArticle", "BlogPosting", "ReviewNewsArticle", "TechArticle", "CriticReview", "Report"),
    *("WebPage", "ItemPage", "CollectionPage"),
)
_ISO = re.compile(r"(?<!\d)(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)")
_NUMERIC = re.compile(r"(?<![\d.])(\d\d?)([./-])(\d\d?)\2(\d{4})(?!\d)")
_DAY_FIRST = re.compile(
    r"(?<!\d)(\d\d?)(?:st|nd|rd|th|er|\.)? (?:de |of )?([^\W\d]{3,10})\.?,? (?:del? )?(\d{4})(?!\d)"
)
_MONTH_FIRST = re.compile(r"\b([^\W\d]{3,10})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?!\d)")
_ELSEWHERE = re.compile(r"comment|related|sidebar-|widget|teaser|recent", re.IGNORECASE)
_TIME_ELEMENTS = "time:is(article [datetime], [pubdate], .published, .updated)"
_LONGEST_BYLINE = 140


def parse_date(text: str, country: str | None = None) -> date | None:
    """A date in the text. "03/04/2024" is read only if the country settles the order."""
    for year, month, day in _candidates(fold(text[:300]), country):
        try:
            if 1990 <= year <= 2100:
                return date(year, month, day)
        except ValueError:
            continue
    return None


def page_dates(document: ParsedPage) -> tuple[date | None, date | None]:
    """When the page was published, and when it was last changed."""
    times = cache(lambda: document.tree.css(_TIME_ELEMENTS)[:3])
    published, modified = (next(filter(None, _stated(document, event, times)), None) for event in _PROPERTIES)
    return published, None if published and modified and modified < published else modified


def _candidates(text: str, country: str | None) -> Iterator[tuple[int, int, int]]:
    for year, month, day in _ISO.findall(text):
        yield int(year), int(month), int(day)
    for day, month, year in _DAY_FIRST.findall(text):
        yield int(year), int(meanings("months").get(month, 0)), int(day)
    for month, day, year in _MONTH_FIRST.findall(text):
        yield int(year), int(meanings("months").get(month, 0)), int(day)
    for first, separator, second, year in _NUMERIC.findall(text):
        one, other = int(first), int(second)
        if separator == "." or one > 12 or one == other or (other <= 12 and country not in (None, "US")):
            yield int(year), other, one
        elif other > 12 or country == "US":
            yield int(year), one, other


def _stated(document: ParsedPage, event: Event, times: Callable[[], list[LexborNode]]) -> Iterator[date | None]:
    """The page's statements of one date, the most reliable first."""
    reviews = [review for review in of_type(document.entities, "Review") if "itemReviewed" in review]
    entities = of_type(document.entities, *_PAGE_TYPES) + (reviews if len(reviews) == 1 else [])
    texts = [string(entity, _PROPERTIES[event]) for entity in entities]
    # A `datePublished` in a meta element may belong to a customer's review.
    has_reviews = bool(of_type(document.entities, "Review", "Comment"))
    texts += [document.meta.get(key) for key in DATE_META[event] if not (has_reviews and key == "datepublished")]
    yield from (parse_date(text, document.country) for text in texts if text)
    yield from _in_time_elements(times(), document, event)
    yield from _in_bylines(document, event)
    if event == "published" and (in_url := re.search(r"/\d{4}/\d\d/\d\d/", document.url)):
        yield parse_date(in_url[0])


def _in_time_elements(elements: list[LexborNode], document: ParsedPage, event: Event) -> Iterator[date | None]:
    for element in elements:
        hooks = hooks_of(element).lower()
        is_change = ("updat" in hooks or "modif" in hooks) and "publish" not in hooks
        around = ancestors(element, 3)
        lead = (around[1].text() if len(around) > 1 else "").strip()[:20]
        is_change = is_change or bool(word_pattern("dates", "modified").search(lead))
        if is_change == (event == "modified") and not any(_ELSEWHERE.search(hooks_of(node)) for node in around):
            yield parse_date(element.attributes.get("datetime") or "", document.country)


def _in_bylines(document: ParsedPage, event: Event) -> Iterator[date | None]:
    """Short lines just below the headline, such as "Updated 3 May 2024"."""
    start = document.heading_offset
    for line in document.text[start : start + 1200].split("\n")[:15]:
        if len(line) > _LONGEST_BYLINE or not re.search(r"\d{4}", line):
            continue
        change = word_pattern("dates", "modified").search(line)
        before, after = (line[: change.start()], line[change.end() :]) if change else (line, "")
        if event == "modified":
            yield parse_date(after, document.country)
        elif word_pattern("dates", "published").search(before) or (document.heading and len(before) <= 24):
            yield parse_date(before, document.country)
