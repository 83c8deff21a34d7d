"""Dates as pages write them, and when a page was published and last changed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Literal

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import hooks_of
from research_assets.kinds.shopping.reading.query.lexicon import meanings
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_head import DATE_META
from research_assets.reading.structured_data import articles_among, of_type, string
from research_assets.text.folding import fold
from research_assets.text.markup import ancestors

_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?", r"(?P<month>[^\W\d]{3,10})\.?", r"(?P<year>(?:19|20)\d\d)"
_FORMS = (
    rf"{_YEAR}[-/](?P<month>\d\d?)[-/]{_DAY}",
    rf"{_DAY}\.? (?:de |of )?{_MONTH},? (?:del? )?{_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
    rf"{_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
    rf"{_DAY}(?P<open>[/-])(?P<month>\d\d?)[/-]{_YEAR}",
)
_ELSEWHERE = re.compile(r"comment|related|sidebar-|widget|teaser|recent")
_LONGEST_BYLINE = 140


def parse_date(text: str, country: str | None = None) -> date | None:
    """A date in the text. "03/04/2024" is read only if the country settles the order."""
    text = fold(text[:300])
    for found in (found for form in _FORMS for found in re.finditer(rf"(?<!\d){form}(?!\d)", text)):
        with suppress(ValueError):
            day, month = int(found["day"]), int(meanings("months").get(found["month"], found["month"]))
            if "open" in found.re.groupindex and day <= 12 and day != month:
                if month <= 12 and country is None:
                    continue
                day, month = (month, day) if month > 12 or country == "US" else (day, month)
            return date(int(found["year"]), month, day)
    return None


def page_dates(document: ParsedPage) -> tuple[date | None, date | None]:
    """When the page was published, and when it was last changed."""
    published, modified = (
        next(filter(None, (parse_date(text, document.country) for text in texts if text)), None)
        for texts in (_stated(document, "published"), _stated(document, "modified"))
    )
    return published, None if published and modified and modified < published else modified


def _stated(document: ParsedPage, event: Literal["published", "modified"]) -> Iterator[str | None]:
    """The page's statements of one date, the most reliable first."""
    reviews, changed = of_type(document.entities, "Review", "Comment"), word_pattern("dates", "modified")
    own = articles_among(document.entities)
    own += [review for review in reviews if len(reviews) == 1 and "itemReviewed" in review]
    yield from (string(entity, f"date{event.title()}") for entity in own)
    # A `datePublished` in a meta element may belong to a customer's review.
    yield from (document.meta.get(key) for key in DATE_META[event] if not (reviews and key == "datepublished"))
    for element in document.tree.css("time:is(article [datetime], [pubdate], .published, .updated)")[:3]:
        hooks, lead = [hooks_of(n).lower() for n in ancestors(element, 3)], (element.parent or element).text().strip()
        is_change = changed.search(lead[:20]) or (re.search("updat|modif", hooks[0]) and "publish" not in hooks[0])
        if bool(is_change) == (event == "modified") and not any(map(_ELSEWHERE.search, hooks)):
            yield element.attributes.get("datetime")
    # Short lines just below the headline, such as "Updated 3 May 2024".
    for line in document.text[document.heading_offset :][:1200].split("\n")[:15]:
        before, *after = changed.split(line, 1) if len(line) <= _LONGEST_BYLINE and re.search(r"\d{4}", line) else [""]
        is_byline = word_pattern("dates", "published").search(before) or (document.heading and len(before) <= 24)
        yield from after if event == "modified" else [before] if is_byline else []
    yield from re.findall(r"/\d{4}/\d\d/\d\d/", document.url) if event == "published" else ()
