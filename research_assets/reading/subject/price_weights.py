"""How likely a shown amount is to be the subject's price, by its markup, its words and its place."""

from research_assets.reading.subject.buy_box import BuyBox
from research_assets.reading.subject.price_tags import Mark, PriceTag
from research_assets.reading.word_lists import word_pattern

_MARK_WEIGHTS = {
    Mark.PRICE: 2.0,
    Mark.CURRENT: 1.0,
    Mark.REGULAR: -0.5,
    Mark.UNSIGNED: -2.0,
    Mark.HIDDEN: -2.0,
    Mark.SIDE_COST: -3.0,
    Mark.CHROME: -4.0,
    Mark.ELSEWHERE: -5.0,
}
_SIDE_BY_SIDE = 40
_DEEPEST_DISCOUNT = 0.8


def weight(tag: PriceTag, box: BuyBox) -> float:
    """About 8 for an amount marked as a price between the heading and the button; below 0 for one in a carousel."""
    by_marks = sum(value for mark, value in _MARK_WEIGHTS.items() if mark in tag.marks)
    return by_marks + _weight_of_words(tag) + _weight_of_place(tag.offset, box)


def reduced_beside(tag: PriceTag, others: list[PriceTag], *, is_confirmed: bool) -> PriceTag | None:
    """A style sheet may strike a price out. The lower one beside it then gives it away."""
    if Mark.CURRENT in tag.marks and Mark.REGULAR not in tag.marks:
        return None
    for other in others:
        gap = max(other.offset - tag.mention.figure.end, tag.offset - other.mention.figure.end)
        is_marked = Mark.CURRENT in other.marks or Mark.REGULAR in tag.marks or _is_labelled(tag, "list_price")
        is_bare_pair = gap <= 1 and not is_confirmed and not other.mention.after.strip()
        if gap <= _SIDE_BY_SIDE and (is_marked or is_bare_pair) and _could_be_reduced(tag, other):
            return other
    return None


def _could_be_reduced(tag: PriceTag, other: PriceTag) -> bool:
    return (
        (other.price.currency, other.price.per) == (tag.price.currency, tag.price.per)
        and 0 < 1 - other.price.amount / tag.price.amount < _DEEPEST_DISCOUNT
        and not other.marks & (Mark.SIDE_COST | Mark.HIDDEN | Mark.ELSEWHERE | Mark.UNSIGNED)
        and not _is_labelled(other, "conditional_price")
    )


def _weight_of_words(tag: PriceTag) -> float:
    """A shop's price stands alone or behind a label, not in a sentence."""
    words_around = len(tag.mention.before) + len(tag.mention.after)
    total = 1.0 if words_around <= 25 else 0.0 if words_around <= 60 else -1.5
    if _is_labelled(tag, "conditional_price"):
        total -= 4.5
    elif _is_labelled(tag, "list_price"):
        total -= 1.0
    elif word_pattern("shops", "current_price").search(tag.mention.before[-20:]):
        total += 1.0
    return total - (2.5 if tag.price.per in ("month", "week") else 0.0)


def _weight_of_place(offset: int, box: BuyBox) -> float:
    """Prices follow the heading closely, and the button follows them."""
    distance = offset - box.start if offset >= box.start else 4 * (box.start - offset)
    total = 4.0 / (1 + distance / 500) if box.heading else 1.5
    if any(-100 <= button - offset <= 500 for button in box.buy_buttons):
        total += 1.0
    return total - (2.0 if offset > box.end else 0.0)


def _is_labelled(tag: PriceTag, purpose: str) -> bool:
    """Words between two amounts on a line follow the first, unless a colon hands them to the second."""
    before, after = tag.mention.before, tag.mention.after
    leads = before[-25:] if tag.mention.opens_line or ":" in before[-3:] else ""
    follows = "" if after.rstrip().endswith(":") else after[:16]
    return bool(word_pattern("shops", purpose).search(f"{leads} | {follows}"))
