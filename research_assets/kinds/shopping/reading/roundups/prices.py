"""The prices that a pick's own blocks state for it."""

import re
from collections.abc import Callable, Iterable, Sequence

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices
from research_assets.kinds.shopping.reading.names.vocabulary import listed
from research_assets.kinds.shopping.reading.roundups.spellings import name_words
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.sentences import split_sentences
from research_assets.text.word_lists import any_of

_DIGIT = re.compile(r"\d")
_NOT_ITS_PRICE = word_pattern("roundups", "not_its_price")
_PRICE_LABEL = re.compile(rf"\W*(?:\w+ ){{0,2}}{any_of(words('roundups', 'price_columns'))}\b[^.:]{{0,20}}:", re.I)
_LABELLED_AMOUNT = re.compile(r"[^:(]{3,60}(?:: | \(| [–—-] )(?:\w+ )?(?:[$€£]\s?\d|\d[\d.,]*\s?€)")
_COSTS = word_pattern("roundups", "costs")
_PLAN = re.compile(
    r"([A-Z][\w+]*(?: [A-Z][\w+]*){0,2})(?: [Pp]lan)?(?::| [–—-]| \(| (?:starts|costs|is|at|from)\b)[^:;.]{0,20}$"
)
_PLAN_AFTER = re.compile(r"[^.;$€£]{0,40}? for (?:the |its )?([A-Z][\w+]*(?: [A-Z][\w+]*)?) (?:[Pp]lan|tier)")
_NOT_A_PLAN = word_pattern("roundups", "price_columns")
_SEVERAL_NIGHTS = re.compile(rf"\b(?:[2-9]|[12]\d) {any_of(words('roundups', 'nights'))}\b", re.IGNORECASE)
_ONE_NIGHT = word_pattern("roundups", "nightly")
_OPTIONAL = word_pattern("roundups", "optional")
_SERVICE = word_pattern("roundups", "services")
_INCLUDED = word_pattern("names", "with")
_SUBJECT_REACH = 45
_LONGEST_TAG = 70


def stated_prices(
    blocks: Sequence[HtmlBlock], hint: CurrencyHint, is_foreign: Callable[[str], bool], name: str
) -> list[Price]:
    """Price tags and labelled prices. Only where there are none, the first price that the prose gives."""
    tagged: list[Price] = []
    for at, block in enumerate(blocks):
        if not _DIGIT.search(block.text):
            continue
        if len(block.text) <= _LONGEST_TAG:
            prices = _tag_prices(blocks, at, hint)
        elif block.box.level or _PRICE_LABEL.match(block.text):
            prices = prices_in(block.text, hint)
        else:
            prices = prices_in(block.text, hint)[:1] if _LABELLED_AMOUNT.match(block.text) else []
        if prices and not is_foreign(block.text) and not _prices_an_extra(block.text, prices[0], name):
            tagged += prices
    return tagged or prose_prices(
        [block for block in blocks if len(block.text) > _LONGEST_TAG and _DIGIT.search(block.text)],
        hint,
        is_foreign,
        name,
    )


def _tag_prices(blocks: Sequence[HtmlBlock], at: int, hint: CurrencyHint) -> list[Price]:
    """A lone amount takes its meaning from the blocks around it: "Save" above, "per night" below."""
    text = blocks[at].text
    prices = prices_in(text, hint)
    if len(prices) != 1 or len(text) > len(prices[0].quote) + 2:
        return prices
    before = [block.text for block in blocks[max(at - 1, 0) : at] if _is_caption(block)]
    after = [block.text for block in blocks[at + 1 : at + 2] if _is_caption(block) and not block.text[0].isupper()]
    in_context = prices_in(" ".join([*before, text, *after]), hint)
    return [price.model_copy(update={"quote": text}) for price in in_context if price.amount == prices[0].amount]


def _is_caption(block: HtmlBlock) -> bool:
    return len(block.text) < 45 and not block.box.level and not _DIGIT.search(block.text)


def prices_in(text: str, hint: CurrencyHint) -> list[Price]:
    sentences = split_sentences(text) if len(text) > _LONGEST_TAG else [text]
    return [
        _with_plan(price, sentence)
        for sentence in sentences
        for price in find_prices(sentence, hint)
        if not _is_beside(_NOT_ITS_PRICE, price, sentence)
    ]


def with_nights(prices: Iterable[Price], blocks: Sequence[HtmlBlock]) -> list[Price]:
    """On a card for "7 nights", an amount without a unit pays for the stay; on one for "1 night", for a night."""
    prices = list(prices)
    if all(price.per != "item" for price in prices):
        return prices
    tags = " | ".join(block.text for block in blocks if len(block.text) <= _LONGEST_TAG)
    per = "night" if _ONE_NIGHT.search(tags) else "item"
    if _SEVERAL_NIGHTS.search(tags) and (per == "item" or any(price.per == "night" for price in prices)):
        per = "stay"
    return [price.model_copy(update={"per": per}) if price.per == "item" != per else price for price in prices]


def as_offers(prices: Iterable[Price]) -> list[Price]:
    """A listing sells at its prices."""
    return [price.model_copy(update={"kind": "offer"}) if price.kind == "mention" else price for price in prices]


def prose_prices(
    blocks: Sequence[HtmlBlock], hint: CurrencyHint, is_foreign: Callable[[str], bool], name: str
) -> list[Price]:
    for block in blocks:
        if not find_prices(block.text, hint):
            continue
        for sentence in split_sentences(block.text):
            prices = [p for p in prices_in(sentence, hint) if p.per != "item" or _is_beside(_COSTS, p, sentence)]
            if prices and not is_foreign(sentence) and not _prices_an_extra(sentence, prices[0], name):
                return prices if prices[0].per != "item" else prices[:1]
    return []


def _prices_an_extra(text: str, price: Price, name: str) -> bool:
    """The last thing that is named before the amount is an accessory or a service, and not the pick."""
    before = text[: text.find(price.quote)].rpartition(name)[2][-_SUBJECT_REACH:]
    found = set(name_words(before)) - set(name_words(name))
    if price.per.endswith(("month", "year")):
        return bool(_OPTIONAL.search(before))
    return not (found.isdisjoint(listed("accessories")) and not _SERVICE.search(before)) and not _INCLUDED.search(
        before
    )


def _is_beside(wording: re.Pattern[str], price: Price, sentence: str) -> bool:
    at = sentence.find(price.quote)
    before, after = sentence[max(at - 35, 0) : at], sentence[at + len(price.quote) :][:18]
    return bool(wording.search(before) or wording.search(after.partition("(")[0]))


def _with_plan(price: Price, sentence: str) -> Price:
    if not price.per.endswith(("month", "year", "seat")):
        return price
    before, _, after = sentence.partition(price.quote)
    plan = _PLAN_AFTER.match(after) or _PLAN.search(before[-60:])
    if plan is None or _NOT_A_PLAN.search(plan[1]) or plan[1] in ("It", "Plans"):
        return price
    return price.model_copy(update={"plan": plan[1].removeprefix("The ").removesuffix(" Plan")})
