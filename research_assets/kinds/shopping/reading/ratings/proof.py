"""Checks a score against its quote, and the quote against its page."""

import re
from collections.abc import Iterable
from functools import cache

from research_assets.kinds.shopping.models.page import Item, Rating
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.ratings.figures import to_number
from research_assets.kinds.shopping.reading.ratings.markup import drawn_rating
from research_assets.kinds.shopping.reading.ratings.text import GLYPHS, OUT_OF, glyph_score
from research_assets.text.quotes import PageText

_FIRST_NUMBER = re.compile(r"(?<![\d.,])(?<!\bG)\d{1,4}(?:[.,]\d{1,20})?")
_MAX_QUOTE = 2000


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
