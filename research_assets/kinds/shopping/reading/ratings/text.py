"""Finds what may be a score in text, and the signs around it: "4.5/5", "Score 8,6", "4.7 (120 reviews)", "★★★★☆"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import any_of


def _listed(*purposes: str) -> str:
    """A regex group for the words of these lists in `ratings.toml`."""
    return any_of({word for purpose in purposes for word in words("ratings", purpose)})


MAX_LABEL, _REACH = 32, 60
NUMBER = r"\d{1,3}(?:[.,]\d{1,2})?"
COUNT = r"\d{1,3}(?:[.,\u202f\xa0]\d{3}){1,2}|\d{1,3}(?:[.,]\d)?[kK]|\d{1,8}"
VOTES = re.compile(
    rf"(?<![\w.,/])({COUNT})\+?\)?\s?(?:{_listed('voters')}\s){{0,2}}{_listed('votes')}(?!\w)", re.IGNORECASE
)
_BRACKETED_COUNT = re.compile(rf"\s?[(\[]\s?({COUNT})\+?\s?[)\]]")
_STAR = "[★⭐✭✮✯]\ufe0f?"
_UNIT = _listed("stars", "points")
GLYPHS = re.compile(rf"{_STAR} ?(?:{_STAR} ?){{0,9}}(?:[½⯪⯨]|1/2)? ?(?:[☆✩] ?){{0,9}}")
OUT_OF = re.compile(
    rf"(?:[ -]?{_UNIT})?(?:\s?(?P<slash>/)\s?|\s?{_listed('out_of')}\s)(?P<scale>100|20|10|[456])(?:[.,]00?)?"
    rf"(?![\d%/\"”]|[.,:-]\d|[a-z]{{1,2}}\b)(?:[ -]?{_UNIT}(?!\w))?",
    re.IGNORECASE,
)
CUE = re.compile(rf"\b{_listed('cue', 'announcer', 'platform', 'votes')}(?!\w)|[★⭐]", re.IGNORECASE)
# A search skips ahead quickly only to a plain first character.
_NUMBER = re.compile(r"\d(?<![\d.,/$€£#+]\d)\d{0,2}(?:[.,]\d{1,2})?(?![\d]|[.,:]\d)")
_SUFFIX = re.compile(rf"(?P<stars>[ -]?{_listed('stars')}(?!\w)|\s?{_STAR})|(?P<percent> ?%)", re.IGNORECASE)
_ENDS_A_LINE = re.compile(r" ?(?:\n|$|\()|[A-Z][a-z]")
_CLAUSE_BREAK = re.compile(r"[|•·;]|[.,!?] |\d\)? ")
_FITTING = _listed("following", "cue", "platform", "grade", "overall", "voters")
_ANNOUNCED = re.compile(
    rf"\b(?<!\d[ -]){_listed('announcer')}\b(?: {_listed('linking')}){{0,2}}(?: \([^()\n]{{0,16}}?(?P<scale>\d*)\))?"
    r"\s?[:=–—-]?\s?$",
    re.IGNORECASE,
)
_BEFORE = {
    "after_a_platform": rf"\b{_listed('platform')}(?: {_listed('votes')})?\s?[:=–—(-]? ?$",
    "after_a_grade": rf"(?:^|\n){_listed('grade')}:?\s$",
    "after_a_number": r"\d ?[-–x×]? ?$",
    "opens_a_bracket": r" \($",
    "given_by_the_author": r"\b(?:(?:I|we)(?:['’]\w+| would)? (?:giv|rat(?:e\b|i)|award)|(?:ver)?geben wir)[^.]*$",
}
_AFTER = {
    "before_its_votes": rf"\)?(?:\s?{_listed('grade')})?(?:\s?[(·•|,–-]\s?|\s(?:{_listed('following')} ){{0,2}})"
    rf"(?:{COUNT})\+?\s(?:{_listed('voters')}\s){{0,2}}{_listed('votes')}(?!\w)\)?",
    "before_a_bracketed_count": rf"\s?\((?!20[0-3]\d\))(?:{COUNT})\+?\)",
    "before_its_name": rf"\s?(?:[^\W\d][\w.'’]{{0,20}} ){{0,2}}{_listed('announcer')}"
    rf"(?=\n(?!\d)|$|[,.]| {_listed('following')} )",
    "before_a_platform": rf" {_listed('following')} {_listed('platform')}(?!\w)",
    "before_a_grade": rf"\s?{_listed('grade')}(?:\n|$)",
    "before_a_noun": rf"[ -]?(?!{_FITTING}\b)(?-i:[a-zß-ÿ]|[A-Z]{{1,3}}z?\b|[A-Z]\w+ [a-z])",
    "before_a_sign": r" ?(?:[$€£/+\"”°×]|[-–] ?\d)",
    "before_a_figure": r" ?\(?\d[.,/]\d(?!\d\d)",
    "ends_a_line": r"\)?(?:\n|$)",
}
_SIGNS_BEFORE, _SIGNS_AFTER = ({name: re.compile(p, re.I) for name, p in signs.items()} for signs in (_BEFORE, _AFTER))


@dataclass
class Figure:
    """What a pattern found, and may be a score. The fitted weights say whether it is."""

    rating: Rating
    form: str
    """How it is written or drawn, such as `fraction` or `width`."""
    signals: Signals
    label: str = ""
    node: LexborNode | None = None

    @property
    def is_drawn(self) -> bool:
        return self.form in ("class", "width", "icons", "glyphs")

    def is_near(self, other: "Figure") -> bool:
        """One may be the other, rounded to half a star."""
        return abs(self.rating.value / self.rating.scale - other.rating.value / other.rating.scale) <= 0.1


def glyph_score(glyphs: str) -> tuple[float, float]:
    """The value and scale that a row of star characters shows."""
    value = len(re.findall(_STAR, glyphs)) + 0.5 * bool(re.search("[½⯪⯨]|1/2", glyphs))
    return value, 10 if value + len(re.findall("[☆✩]", glyphs)) > 5 else 5


def figures_in_text(text: str) -> Iterator[tuple[int, Figure]]:
    """Each figure, after its offset: first the numbers, then the rows of stars."""
    end = 0
    for number in _NUMBER.finditer(text):
        start, value, is_whole = number.start(), to_number(number[0]), number[0].isdigit()
        if start < end or value > 100 or (is_whole and text[start - 1 : start].isupper()):
            continue
        suffix = OUT_OF.match(text, number.end()) or _SUFFIX.match(text, number.end())
        end, scale = (suffix or number).end(), None
        if suffix and suffix.re is OUT_OF:
            form, scale = "fraction" if suffix["slash"] else "out_of", int(suffix["scale"])
        elif suffix:
            form, scale = ("stars", 5) if suffix["stars"] else ("percent", 100)
        else:
            form = "whole" if is_whole else "decimal"
        # Most numbers of a page are amid other words, and not worth weighing.
        is_amid_words = form in ("whole", "decimal", "percent") and not _ENDS_A_LINE.match(text, end)
        if is_amid_words and (form == "whole" or not CUE.search(text, max(0, start - MAX_LABEL), end + MAX_LABEL)):
            continue
        signals: Signals = {"has_decimals": not is_whole, "has_a_unit": bool(suffix and re.search(_UNIT, suffix[0]))}
        yield from _figure(text, start, end, value, scale, form, signals)
    for row in () if text.isascii() else GLYPHS.finditer(text):
        value, stars = glyph_score(row[0])
        signals = {"shows_the_rest": bool(value % 1 or re.search("[☆✩]", row[0]))}
        yield from _figure(text, row.start(), row.end(), value, stars, "glyphs", signals)


def _figure(
    text: str, start: int, end: int, value: float, scale: float | None, form: str, signals: Signals
) -> Iterator[tuple[int, Figure]]:
    before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    announced = _ANNOUNCED.search(before)
    following = {name: found for name, sign in _SIGNS_AFTER.items() if (found := sign.match(after))}
    quote = text[start:end]
    if form in ("whole", "decimal"):
        # A bare number is quoted with the words that make it a score, but no other number may stand before it.
        lead = announced[0] if announced and not re.search(r"\d|\S$", announced[0]) else ""
        quote = lead + quote + next((found[0] for name, found in following.items() if "_its_" in name), "")
        scale = int(announced["scale"]) if announced and announced["scale"] else scale
    if rating := make_rating(value, scale, quote, count_after(after)):
        opens_line = not before.rpartition("\n")[2].strip(" (")
        line = before.rstrip().rpartition("\n")[2]
        is_unlabelled = opens_line and (len(line) > MAX_LABEL or line[-1:].isdigit())
        label = "" if is_unlabelled else _CLAUSE_BREAK.split(line)[-1].strip(" :–—-(")
        signals |= {name: 1 for name, sign in _SIGNS_BEFORE.items() if sign.search(before[-MAX_LABEL:])}
        signals |= dict.fromkeys(following, 1) | {
            "announced": bool(announced),
            "is_alone": opens_line and "ends_a_line" in following,
            "amid_prose": len(before.rpartition("\n")[2] + after.partition("\n")[0]) > 55,
            "cue_follows": bool(CUE.search(after.partition("\n")[0][:24])),
            "hyphenated": "-" in text[start:end],
        }
        caption = following["before_its_name"][0].strip() if opens_line and "before_its_name" in following else ""
        yield start, Figure(rating, form, signals, caption or label)


def to_number(text: str) -> float:
    return float(text.replace(",", "."))


def to_count(text: str) -> int:
    return round(to_number(text[:-1]) * 1000) if text[-1] in "kK" else int(re.sub(r"\D", "", text))


def count_after(text: str, position: int = 0) -> int | None:
    """The number of voters stated right after a score that ends at `position`."""
    if bracketed := _BRACKETED_COUNT.match(text, position):
        return to_count(bracketed[1])
    votes = VOTES.search(text, position, position + 70)
    if votes and votes.start() - position <= 32 and not re.search(r"\d|\. ", text[position : votes.start()]):
        return to_count(votes[1])
    return None


def make_rating(value: float, scale: float | None, quote: str, count: int | None = None) -> Rating | None:
    """None for what cannot be a score. Zero is how shops show that nobody has voted."""
    scale = scale or (5 if value <= 5 else 10 if value <= 10 else 100)
    if not 0 < value <= scale <= 1000:
        return None
    return Rating(value=float(value), scale=float(scale), count=count or None, quote=" ".join(quote.split()))


def distinct(ratings: Iterable[Rating]) -> list[Rating]:
    """Each score once, in order. A repeat that knows the count lends it to the first."""
    kept: dict[tuple[float, float], Rating] = {}
    for rating in ratings:
        first = kept.setdefault((rating.value, rating.scale), rating)
        first.count = first.count or rating.count
    return list(kept.values())
