"""Scores that only the markup shows: data attributes, class names, widths and rows of star icons.

Each reader takes a piece of markup as text, so that a stored quote is checked by the rule that found it.
"""

import re

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.ratings.figures import NUMBER, make_rating, to_number, usual_scale

_SPELLED = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_DATA_ATTRIBUTE = re.compile(
    r"(?<![\w-])(?:data-)?(?:(?:avg|average|product|review|reviews|star|overall|aggregate|current|user|oke|bv)[-_]?){0,2}"
    r"(?:rating|score|stars|rateit-value|rateyo-rating|rate|average|note)(?:[-_]?(?:value|average|avg))?"
    r"""=(["']?)(?P<value>\d{1,3}(?:[.,]\d{1,16})?)\1(?![\w.,%])""",
    re.IGNORECASE,
)
_SCORE_WORD = re.compile(r"star|rat|bubble|score", re.IGNORECASE)
_NUMBERED_CLASS = re.compile(
    r"(?:stars?|rating|rated|bubble|score)(?:[-_]{1,2}(?:small|mini|medium|large|value|is|s))?[-_]{0,2}"
    r"(?P<digits>100|\d\d|\d(?:[-_.]\d)?)(?P<half>[-_]?half)?(?:\.(?:svg|png|gif))?$"
    r"|(?<![\d.])(?P<leading>\d(?:[-_.]\d)?)[-_]?stars?\.(?:svg|png|gif)$"
    r"|(?:^|[-_])(?P<word>one|two|three|four|five)(?P<word_half>[-_]?(?:and[-_]a[-_])?half)?[-_]?stars?$",
    re.IGNORECASE,
)
_WIDTH = re.compile(r"(?<![\w-])width:\s?(?:calc\()?(\d{1,3}(?:\.\d{1,16})?)%")
_STYLE_VARIABLE = re.compile(rf"--(?:star-)?(?:rating|score|stars)(?:-value)?:\s?({NUMBER})(?![\d%a-z.])")
_CLASS_VALUE = re.compile(r"""class=["']([^"']{1,200})["']""")
_HALF_ICON = re.compile(r"half|demi|partial", re.IGNORECASE)
_EMPTY_ICON = re.compile(
    r"empty|outline|border|blank|inactive|unchecked|unfilled|disabled|gr[ae]y|star-o\b|(?<![a-z])(?:off|far|regular)\b",
    re.IGNORECASE,
)
_LIT_ICON = re.compile(r"full|fill|(?<![a-z])(?:active|checked|selected|on|fas|solid|gold|yellow)\b", re.IGNORECASE)


def data_attribute_rating(markup: str, scale: float | None = None) -> Rating | None:
    """Reads `data-rating="4.5"`."""
    found = _DATA_ATTRIBUTE.search(markup)
    if not found:
        return None
    value = round(to_number(found["value"]), 2)
    return make_rating(value, scale or usual_scale(value), found[0])


def class_name_rating(name: str) -> Rating | None:
    """Reads the name of a class or of a picture: `stars-4-5`, `bubble_45`, `rating-90`, `four-stars`, `4-stars.png`."""
    found = _SCORE_WORD.search(name) and _NUMBERED_CLASS.search(name[-60:])
    if not found:
        return None
    if found["word"]:
        return make_rating(_SPELLED[found["word"].lower()] + 0.5 * bool(found["word_half"]), 5, name)
    digits = found["digits"] or found["leading"]
    value = float(re.sub("[-_]", ".", digits)) + 0.5 * bool(found["half"])
    if value == 100 and "star" not in name.lower():
        return None
    if value > 50:
        value /= 20
    elif value > 10 and value % 5 == 0:
        value /= 10
    # `star-1` and `rating-10` number their elements more often than they rate anything.
    return make_rating(value, 5, name) if value > 1 else None


def style_rating(style: str) -> Rating | None:
    """Reads `width: 90%` of a strip of five stars, or `--rating: 4.5`."""
    if found := _STYLE_VARIABLE.search(style):
        return make_rating(to_number(found[1]), usual_scale(to_number(found[1])), found[0])
    if (found := _WIDTH.search(style)) and float(found[1]) >= 20:
        return make_rating(round(float(found[1]) / 20, 2), 5, found[0])
    return None


def icon_row_rating(markup: str) -> Rating | None:
    """Reads up to five icons. Five that look the same may be a backdrop, unless the markup calls them full."""
    icons = [name for name in _CLASS_VALUE.findall(markup) if "star" in name.lower()]
    if not 2 <= len(icons) <= 5:
        return None
    halves = [name for name in icons if _HALF_ICON.search(name)]
    whole = [name for name in icons if name not in halves and not _EMPTY_ICON.search(name)]
    lit = [name for name in whole if _LIT_ICON.search(name)]
    if not lit and len(whole) == 5:
        return None
    return make_rating(len(lit or whole) + 0.5 * len(halves), 5, markup) if len(halves) <= 1 else None
