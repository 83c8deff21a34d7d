"""The numbers of a rating: its value, its scale and how many voted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import any_of

NUMBER = r"\d{1,3}(?:[.,]\d{1,2})?"
COUNT = r"\d{1,3}(?:[.,\u202f\xa0]\d{3}){1,2}|\d{1,3}(?:[.,]\d)?[kK]|\d{1,8}"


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


def listed(*purposes: str) -> str:
    """A regex group for the words of these lists in `ratings.toml`."""
    return any_of({word for purpose in purposes for word in words("ratings", purpose)})


VOTES = re.compile(
    rf"(?<![\w.,/])({COUNT})\+?\)?\s?(?:{listed('voters')}\s){{0,2}}{listed('votes')}(?!\w)", re.IGNORECASE
)
_BRACKETED_COUNT = re.compile(rf"\s?[(\[]\s?({COUNT})\+?\s?[)\]]")


def to_number(text: str) -> float:
    return float(text.replace(",", "."))


def to_count(text: str) -> int:
    if text[-1] in "kK":
        return round(to_number(text[:-1]) * 1000)
    return int(re.sub(r"\D", "", text))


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
