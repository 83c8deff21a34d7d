"""Checks a stored score against its quote."""

import re
from collections.abc import Iterator

from research_assets.reading.ratings.attributes import (
    class_name_rating,
    data_attribute_rating,
    icon_row_rating,
    style_rating,
)
from research_assets.reading.ratings.figures import to_number
from research_assets.reading.ratings.text import GLYPHS, OUT_OF, glyph_score

_FIRST_NUMBER = re.compile(r"(?<![\d.,])(?<!\bG)\d{1,4}(?:[.,]\d{1,20})?")
_LONGEST_QUOTE = 2000


def states_rating(quote: str, value: float, scale: float) -> bool:
    """Whether the quote shows this value and, where it names a scale, this scale."""
    return value <= scale and any(
        abs(shown - value) < 0.0051 and shown_scale in (None, scale)
        for shown, shown_scale in _readings(quote[:_LONGEST_QUOTE])
    )


def _readings(quote: str) -> Iterator[tuple[float, float | None]]:
    """The score that a quote shows. Its other numbers, such as the scale or the voters, prove nothing."""
    if drawn := icon_row_rating(quote) or style_rating(quote) or (" " not in quote and class_name_rating(quote)):
        yield drawn.value, drawn.scale
    elif attribute := data_attribute_rating(quote):
        yield attribute.value, None
    elif GLYPHS.fullmatch(quote):
        yield glyph_score(quote)
    elif number := _FIRST_NUMBER.search(quote):
        out_of = OUT_OF.match(quote, number.end())
        is_percentage = quote[number.end() :].strip() == "%"
        yield to_number(number[0]), int(out_of["scale"]) if out_of else 100 if is_percentage else None
