"""Scores in running text: "4.5/5", "Score 8,6", "4.7 (1,200 reviews)", "★★★★☆"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.ratings.figures import (
    COUNT,
    VOTES,
    count_after,
    distinct,
    listed,
    make_rating,
    to_number,
    usual_scale,
)
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_REACH = 60
_LONGEST_LABEL = 32
_STAR = "[★⭐✭✮✯]\ufe0f?"
# A search skips ahead quickly only to a plain first character, so these two open with one.
_FIGURE = re.compile(r"\d(?<![\d.,/$€£#+]\d)\d{0,2}(?:[.,]\d{1,2})?(?![\d]|[.,:]\d)")
GLYPHS = re.compile(rf"{_STAR} ?(?:{_STAR} ?){{0,9}}(?:[½⯪⯨]|1/2)? ?(?:[☆✩] ?){{0,9}}")
OUT_OF = re.compile(
    rf"(?:[ -]?(?P<unit>{listed('stars', 'points')}))?(?:\s?(?P<slash>/)\s?|\s{listed('out_of')}\s)"
    rf"(?P<scale>100|20|10|[456])(?:[.,]00?)?(?![\d%/\"”]|[.,:-]\d|[a-z]{{1,2}}\b)"
    rf"(?:[ -]?(?P<late_unit>{listed('stars', 'points')})(?!\w))?",
    re.IGNORECASE,
)
_STARS = re.compile(rf"[ -]?{listed('stars')}(?!\w)|\s?{_STAR}", re.IGNORECASE)
_ANNOUNCED = re.compile(
    rf"\b(?:{listed('announcer')}(?: {listed('linking')}){{0,2}}(?: \((?P<remark>[^()\n]{{1,20}})\))?\s?[:=–—-]?"
    rf"|(?P<platform>{listed('platform')})(?: {listed('votes')})?\s?[:=–—-])\s?(?:{_STAR} ?)*$",
    re.IGNORECASE,
)
_AFTER_STARS = re.compile(rf"(?:{_STAR}|[☆½])\s?\(?$")
_COUNTED = re.compile(
    rf"\)?(?:\s?{listed('grade')})?(?:\s?[(·•|,–-]\s?|\s(?:{listed('following')} ){{0,2}})(?:{COUNT})\+?\s"
    rf"(?:{listed('voters')}\s){{0,2}}{listed('votes')}(?!\w)\)?",
    re.IGNORECASE,
)
_BRACKETED = re.compile(rf"\s?\((?:{COUNT})\+?\)")
_NAMED_AFTER = re.compile(
    rf" ?(?:(?:{listed('platform', 'overall', 'voters')} ){{0,2}}(?:rating|score)"
    rf"|{listed('following')} {listed('platform')})(?!\w)",
    re.IGNORECASE,
)
_CAPTION = re.compile(
    rf"\n(?P<whose>(?:[^\W\d][\w.'’]{{0,20}} ){{0,2}}){listed('announcer')}(?=\n(?!\d)|$)", re.IGNORECASE
)
_PLATFORM_BEFORE = re.compile(rf"(?<!\w){listed('platform')} \(?$|(?<!\w){listed('votes')}: $", re.IGNORECASE)
_GRADE_AFTER = re.compile(rf"\s?{listed('grade')}(?:\n|$)", re.IGNORECASE)
_GRADE_BEFORE = re.compile(rf"(?:^|\n){listed('grade')}:? $", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[ -]?([^\W\d_]+)")
_FITTING_WORD = re.compile(listed("following", "cue", "platform", "grade", "overall", "voters"), re.IGNORECASE)
_CUE = re.compile(rf"\b{listed('cue', 'announcer', 'platform')}(?!\w)|[★⭐]", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r"[|•·;]|[.,!?] |\d\)? ")


@dataclass(frozen=True)
class _Spot:
    """A number in a text, with the words around it."""

    text: str
    start: int
    end: int
    trusted: bool
    """The markup already says that this text is a rating."""

    @property
    def value(self) -> float:
        return to_number(self.text[self.start : self.end])

    @property
    def has_decimals(self) -> bool:
        return not self.text[self.start : self.end].isdigit()

    @property
    def before(self) -> str:
        return self.text[max(0, self.start - _REACH) : self.start]

    @property
    def opens_line(self) -> bool:
        return not self.before.rpartition("\n")[2].strip(" (")

    @property
    def label(self) -> str:
        """The words that lead up to the number: its clause, or the short line above."""
        line = self.before.rstrip().rpartition("\n")[2]
        if self.opens_line and len(line) > _LONGEST_LABEL:
            return ""
        return _CLAUSE_BREAK.split(line)[-1].strip(" :–—-(")

    def runs_on(self, position: int) -> bool:
        """A noun follows, so the figure measures or counts something: "3/5 inch", "4 out of 5 dentists"."""
        word = _NEXT_WORD.match(self.text, position)
        if not word or _FITTING_WORD.fullmatch(word[1]):
            return False
        is_unit = len(word[1]) <= 3 and not word[1].istitle() and not self.text[word.end() : word.end() + 1].isalnum()
        return (
            word[1].islower()
            or is_unit
            or bool(not self.has_decimals and re.match(r" [a-z]", self.text[word.end() :][:2]))
        )

    def rating(self, scale: float, end: int, start: int | None = None) -> Rating | None:
        quote = self.text[self.start if start is None else start : end]
        return make_rating(self.value, scale, quote, count_after(self.text, self.end) or count_after(self.text, end))


def _value_out_of_scale(spot: _Spot) -> Rating | None:
    found = OUT_OF.match(spot.text, spot.end)
    if not found:
        return None
    scale, has_unit = int(found["scale"]), bool(found["unit"] or found["late_unit"])
    is_odd_scale = scale in (4, 6) and not (spot.trusted or (spot.has_decimals and count_after(spot.text, found.end())))
    if not has_unit and (is_odd_scale or spot.runs_on(found.end())):
        return None
    after = spot.text[found.end() : found.end() + 24].partition("\n")[0]
    cued = spot.trusted or has_unit or _CUE.search(spot.label) or _CUE.search(after) or count_after(after)
    # Without a cue, whole numbers are as often a date or a gallery's "2 of 10".
    is_aside = spot.before.endswith(" (") and scale == 10 and spot.value >= 5 and after.startswith((",", ")"))
    plain_to_see = is_aside or spot.has_decimals or scale == 100 or "out of" in found[0].lower()
    return spot.rating(scale, found.end()) if cued or plain_to_see else None


def _number_of_stars(spot: _Spot) -> Rating | None:
    found = _STARS.match(spot.text, spot.end)
    if not found or spot.value > 5:
        return None
    nearby = spot.label[-16:] + " " + spot.text[found.end() : found.end() + 16].partition("\n")[0]
    if word_pattern("ratings", "lodging").search(nearby) and not _CUE.search(nearby):
        return None
    if word_pattern("ratings", "place_class").search(spot.before + spot.text[spot.end : found.end() + 16]):
        return None
    # "4 stars" alone is a hotel's class or a row of a histogram.
    announced = not spot.opens_line and _ANNOUNCED.search(spot.before) and "-" not in found[0]
    if spot.has_decimals or spot.trusted or announced or _COUNTED.match(spot.text, found.end()):
        return spot.rating(5, found.end())
    return None


def _announced_number(spot: _Spot) -> Rating | None:
    is_percentage = spot.text.startswith(("%", " %"), spot.end)
    rest = spot.text[spot.end : spot.end + 3].partition("\n")[0]
    if not (is_percentage or spot.has_decimals) and (rest.strip(" (") or spot.value < 3):
        return None
    found = _ANNOUNCED.search(spot.before)
    if not found or VOTES.match(spot.text, spot.start) or re.search(r"\d[ -]?$", spot.before[: found.start()]):
        return None
    start = spot.start - len(found[0])
    if is_percentage:
        end = spot.text.index("%", spot.end) + 1
        return (
            None
            if spot.runs_on(end) or spot.value <= 10
            else spot.rating(100, end, spot.start if found["remark"] else start)
        )
    if spot.runs_on(spot.end) or re.match(r"\w|[/+]|\s?[-–]\s?\d|\s?[$€£]", rest):
        return None
    if not spot.has_decimals and found["platform"]:
        return None
    stated_scale = re.search(r"(?<!\d)(?:100|20|10|5)$", found["remark"] or "")
    # A remark's digits would stand first in the quote, where the score belongs.
    start = spot.start if found["remark"] else start
    return spot.rating(int(stated_scale[0]) if stated_scale else usual_scale(spot.value), spot.end, start)


def _captioned_number(spot: _Spot) -> Rating | None:
    """A badge: the figure on a line of its own, and "Our score" below it."""
    found = _CAPTION.match(spot.text, spot.end)
    if not (found and spot.opens_line and (spot.has_decimals or spot.value > 50)) or names_an_aspect(found["whose"]):
        return None
    return spot.rating(usual_scale(spot.value), found.end())


def _number_beside_its_sign(spot: _Spot) -> Rating | None:
    """A decimal with its voters, its stars, its grade or the word "rating" next to it."""
    if not spot.has_decimals or not 1 <= spot.value <= 10:
        return None
    signs = [_COUNTED, _NAMED_AFTER] + ([_BRACKETED, _GRADE_AFTER] if spot.opens_line else [])
    for sign in signs:
        if found := sign.match(spot.text, spot.end):
            return spot.rating(usual_scale(spot.value), found.end())
    is_led_in = any(sign.search(spot.before) for sign in (_AFTER_STARS, _GRADE_BEFORE))
    is_led_in = is_led_in or (spot.value >= 3 and bool(_PLATFORM_BEFORE.search(spot.before)))
    if is_led_in and not spot.runs_on(spot.end) and not re.match(r"\s?[%$€£/\"”]", spot.text[spot.end : spot.end + 2]):
        return spot.rating(usual_scale(spot.value), spot.end)
    return None


_FORMS: tuple[Callable[[_Spot], Rating | None], ...] = (
    _number_of_stars,
    _announced_number,
    _number_beside_its_sign,
    _captioned_number,
)


def names_an_aspect(label: str) -> bool:
    """The label makes its figure a sub-score, a seller's score or some other measure."""
    if not label:
        return False
    last_words = " ".join(label.split()[-3:])
    if any(word_pattern("ratings", purpose).search(last_words) for purpose in ("not_a_score", "seller")):
        return True
    if len(label) > _LONGEST_LABEL or any(
        word_pattern("ratings", p).search(label) for p in ("overall", "not_an_aspect")
    ):
        return False
    # An aspect's word may also open a name, as in "Comfort Lodge Brio".
    last_two = " ".join(_CUE.sub("", label).split()[-2:])
    aspect = word_pattern("ratings", "aspect")
    return bool(aspect.search(last_two) or (aspect.match(label) and len(aspect.sub("", label).split()) < 2))


def glyph_score(glyphs: str) -> tuple[float, float]:
    """The value and scale that a row of star characters shows."""
    value = len(re.findall(_STAR, glyphs)) + 0.5 * bool(re.search("[½⯪⯨]|1/2", glyphs))
    return value, 10 if value + len(re.findall("[☆✩]", glyphs)) > 5 else 5


def _star_glyphs(text: str, trusted: bool) -> Iterator[tuple[_Spot, Rating]]:
    for found in () if text.isascii() else GLYPHS.finditer(text):
        spot = _Spot(text, found.start(), found.end(), trusted)
        value, scale = glyph_score(found[0])
        shows_the_rest = value % 1 or re.search("[☆✩]", found[0])
        # A row of full stars is also a hotel's class, or a backdrop that a style sheet fills in part.
        announced = value > 1 and (_ANNOUNCED.search(spot.before) or (trusted and value < 5))
        has_figure = re.match(r"\s?\(?\d[.,/]\d", text[found.end() : found.end() + 6])
        if (shows_the_rest or announced) and not has_figure:
            rating = make_rating(value, scale, found[0], count_after(text, found.end()))
            if rating:
                yield spot, rating


def _figures(text: str, trusted: bool) -> Iterator[tuple[_Spot, Rating]]:
    taken_until = 0
    for figure in _FIGURE.finditer(text):
        start, end = figure.span()
        if start < taken_until or (start and text[start - 1].isalpha() and figure[0].isdigit()):
            continue
        spot = _Spot(text, start, end, trusted)
        if with_scale := OUT_OF.match(text, end):
            rating, taken_until = _value_out_of_scale(spot), with_scale.end()
        else:
            rating = next(filter(None, (form(spot) for form in _FORMS)), None)
        if rating:
            yield spot, rating


def is_own_label(label: str) -> bool:
    """The label names something in particular, as "Braking" does and "Our score" does not."""
    is_short = 0 < len(label) <= _LONGEST_LABEL
    return is_short and not (_CUE.search(label) or word_pattern("ratings", "overall").search(label))


def _without_score_card(found: list[tuple[_Spot, Rating]]) -> list[tuple[_Spot, Rating]]:
    """Three or more scores under labels of their own are sub-scores, whatever the labels say."""
    if len(found) < 3 or len({spot.label for spot, _ in found if is_own_label(spot.label)}) < 3:
        return found
    return [(spot, rating) for spot, rating in found if not is_own_label(spot.label)]


def ratings_in_text(text: str, *, trusted: bool = False) -> list[Rating]:
    """The overall scores that a text states, in order. `trusted` says that its markup calls it a rating."""
    found = sorted([*_figures(text, trusted), *_star_glyphs(text, trusted)], key=lambda pair: pair[0].start)
    return distinct(rating for spot, rating in _without_score_card(found) if not names_an_aspect(spot.label))
