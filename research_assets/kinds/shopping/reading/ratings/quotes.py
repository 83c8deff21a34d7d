"""Quotes the scores in structured data, and checks any score against its quote and the quote against its page."""

import re
from collections.abc import Iterable
from functools import cache

from research_assets.kinds.shopping.models.page import Item, Rating
from research_assets.kinds.shopping.reading.declared import quote_of
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.ratings.text import (
    COUNT,
    GLYPHS,
    OUT_OF,
    distinct,
    glyph_score,
    make_rating,
    to_count,
    to_number,
)
from research_assets.kinds.shopping.reading.ratings.weighing import drawn_rating
from research_assets.reading.structured_data import Entity, child, children, string
from research_assets.text.quotes import PageText

_FIRST_NUMBER = re.compile(r"(?<![\d.,])(?<!\bG)\d{1,4}(?:[.,]\d{1,20})?")
_MAX_QUOTE = 2000
_VALUE = re.compile(r"\d{1,4}(?:[.,]\d{1,20})?")


def states_rating(quote: str, value: float, scale: float) -> bool:
    """Whether the quote shows this value and, where it names a scale, this scale. Its later numbers prove nothing."""
    form, drawn = drawn_rating(quote := quote[:_MAX_QUOTE])
    if drawn:
        shown = drawn.value, scale if form == "data" else drawn.scale
    elif GLYPHS.fullmatch(quote):
        shown = glyph_score(quote)
    elif number := _FIRST_NUMBER.search(quote):
        out_of, is_percentage = OUT_OF.match(quote, number.end()), quote[number.end() :].strip() == "%"
        shown = to_number(number[0]), int(out_of["scale"]) if out_of else 100 if is_percentage else scale
    else:
        return False
    return value <= scale == shown[1] and abs(shown[0] - value) < 0.0051


def keep_provable_ratings(items: Iterable[Item], document: ParsedPage) -> None:
    """Spells each quote of markup as the source does, and drops a rating that a later check could not find."""
    text = document.text.replace("\n", " ")
    source = cache(lambda: PageText(document.markup.encode(errors="replace"), "text/html; charset=utf-8"))

    def provable(rating: Rating) -> Rating | None:
        # The parser does not say how an attribute was quoted.
        spellings = dict.fromkeys(rating.quote.replace('"', mark) for mark in ('"', "'", ""))
        found = next((quote for quote in spellings if quote in text or quote in document.markup), None)
        found = found or next(filter(source().holds, spellings), None)
        if found is None or not states_rating(found, rating.value, rating.scale):
            return None
        return rating.model_copy(update={"quote": found})

    for item in items:
        item.ratings = list(filter(None, map(provable, item.ratings)))
        for review in item.reviews:
            review.rating = review.rating and provable(review.rating)


def entity_ratings(entity: Entity, document: ParsedPage) -> list[Rating]:
    """The scores of a product, hotel or review: a lone reviewer's score only where there is no average."""
    stated = [child(entity, "reviewRating"), child(entity, "aggregateRating")]
    if not any(stated) and len(reviews := children(entity, "review")) == 1:
        stated = [child(reviews[0], "reviewRating")]
    return distinct(rating for each in stated if (rating := structured_rating(each, document)))


def structured_rating(stated: Entity, document: ParsedPage) -> Rating | None:
    """Reads a `Rating` or an `AggregateRating`."""
    text = string(stated, "ratingValue") or ""
    figure = _VALUE.search(text[:40])
    counts = re.findall(rf"(?:{COUNT})(?!\d)", f"{string(stated, 'ratingCount')} | {string(stated, 'reviewCount')}")
    count = max(map(to_count, counts), default=None)
    if not figure or count == 0:
        return None
    value = round(to_number(figure[0]), 2)
    best = _VALUE.match(string(stated, "bestRating") or "")
    out_of = OUT_OF.match(text, figure.end())
    scale = float(out_of["scale"]) if out_of else to_number(best[0]) if best else 0
    # Some pages give the best vote received as `bestRating`, or leave the default of five under a score of nine.
    is_wrong = scale < max(value, 4) or (scale < 5 and count)
    quote = quote_of("ratingValue", text if len(text) < 40 else figure[0], document)
    return make_rating(value, None if is_wrong else scale, quote, count) if quote else None
