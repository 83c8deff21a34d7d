"""Requirements on a price or a rating, which the page reader has already tied to the item."""

import math
import re

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.money import CurrencyHint
from research_assets.kinds.shopping.reading.money.figures import find_figures
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.folding import letters_of
from research_assets.text.quantities import COUNT, limits_in

_VOTES = re.compile(r"\d\+? (?:reviews|ratings|votes)\b", re.IGNORECASE)
_SCORE = re.compile(r"\b(?:rated|rating|score)\b", re.IGNORECASE)


def is_about_a_price(requirement: str) -> bool:
    return any(find_figures(requirement, CurrencyHint(), None))


def by_price(requirement: str, item: Item) -> tuple[bool, str] | None:
    """Whether it is met, and the quote, by the item's lowest price in the requirement's currency."""
    wanted = next(iter(find_figures(requirement, CurrencyHint(), None)))
    alike = [p for p in item.prices if p.amount and (not wanted.currency or p.currency in (None, wanted.currency))]
    price = min((p for p in alike if p.per == alike[0].per), key=lambda p: p.amount, default=None)
    is_least = any(limit.bound == "at_least" for limit in limits_in(re.sub("[$€£]", "", requirement)))
    low, high = (wanted.amount, math.inf) if is_least else (0, wanted.amount)
    return (low <= price.amount <= high, price.quote) if price else None


def is_priced_under(text: str, budget: float, currency: str) -> bool | None:
    """Whether a title or an award, as "Best kettles under $50", keeps to the budget. None if it names no amount."""
    bounds = ("below", "less than", *words("planning", "under"))
    kept = [
        each.amount <= budget and each.currency == currency and text[: each.start].lower().strip().endswith(bounds)
        for each in find_figures(text, CurrencyHint(currency), None)
    ]
    return all(kept) if kept else None


def is_top_of_range(award: str) -> bool:
    """Whether an award, as "Best high-end kettle", says that it is among the dearest, and names no amount."""
    return bool(word_pattern("needs", "dearest").search(award)) and not is_about_a_price(award)


def implied_by(requirement: str) -> str | None:
    """The standard's rating that is enough for a need in words, as IPX4 is for "sweatproof"."""
    rows = map(str.split, words("needs", "ratings"))
    return next((f"water resistance of {row[0]}" for row in rows if letters_of(requirement) in row[1:]), None)


def by_rating(requirement: str, item: Item) -> tuple[bool, str] | None:
    limit = next((each for each in limits_in(requirement) if each.dimension in (COUNT, "stars")), None)
    if not (limit and item.ratings):
        return None
    rating = item.ratings[0]
    if _VOTES.search(requirement):
        return (limit.low <= rating.count <= limit.high, rating.quote) if rating.count else None
    scale = 5 if limit.number <= 5 else 10 if limit.number <= 10 else 100
    value = round(rating.value / rating.scale * scale, 6)
    return (limit.low <= value <= limit.high, rating.quote) if _SCORE.search(requirement) else None
