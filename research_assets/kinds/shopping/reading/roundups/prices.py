"""The prices of a pick. Patterns find the amounts in its blocks, and the scorer says which are its own."""

import re
from collections.abc import Callable, Iterator, Sequence

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices
from research_assets.kinds.shopping.reading.names.vocabulary import listed
from research_assets.kinds.shopping.reading.roundups.spellings import name_words
from research_assets.kinds.shopping.reading.scorer import Signals, score, shipped_weights
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.sentences import split_sentences

TextTest = Callable[[str], bool]
Amount = tuple[Price, Signals]

PRICE_WORD, NOT_ITS_PRICE, _COSTS, _OPTIONAL, _SERVICE, _NIGHTLY = (
    word_pattern("roundups", purpose)
    for purpose in ("price_columns", "not_its_price", "costs", "optional", "services", "nightly")
)
_NIGHTS = re.compile(rf"\b(?:[2-9]|[12]\d) (?:{'|'.join(words('roundups', 'nights'))})\b", re.IGNORECASE)
SECOND_PRODUCT = re.compile(r" (?:and|\+|&) ([A-Z][\w'’-]*(?: [A-Z\d][\w-]*)*)")
"""After a pick's name in its title, as in "Nimbus X2 and Tovik P4 ($300)"."""
_INCLUDED = word_pattern("names", "with")
_DIGIT = re.compile(r"\d")
_LABEL = re.compile(r"[^:(]{3,60}(?:: | \(| [–—-] )(?:\w+ )?")
_PLAN = re.compile(
    r"([A-Z][\w+]*(?: [A-Z][\w+]*){0,2})(?: [Pp]lan)?(?::| [–—-]| \(| (?:starts|costs|is|at|from)\b)[^:;.]{0,20}$"
)
_PLAN_AFTER = re.compile(r"[^.;$€£]{0,40}? for (?:the |its )?([A-Z][\w+]*(?: [A-Z][\w+]*)?) (?:[Pp]lan|tier)")
_WEIGHTS = shipped_weights()["price"]
_MAX_TAG, _MAX_CAPTION = 70, 45


def own_prices(name: str, blocks: Sequence[HtmlBlock], hint: CurrencyHint, is_foreign: TextTest) -> list[Price]:
    """In the page's order. On a card for "7 nights", one without a unit is for the stay; for "1 night", the night."""
    prices = [price for price, signals in amounts(name, blocks, hint, is_foreign) if score(signals, _WEIGHTS) > 0]
    tags = " | ".join(block.text for block in blocks if prices and len(block.text) <= _MAX_TAG)
    per = "night" if _NIGHTLY.search(tags) else "item"
    if _NIGHTS.search(tags) and (per == "item" or any(price.per == "night" for price in prices)):
        per = "stay"
    return [price.model_copy(update={"per": per}) if price.per == "item" else price for price in prices]


def amounts(name: str, blocks: Sequence[HtmlBlock], hint: CurrencyHint, is_foreign: TextTest) -> Iterator[Amount]:
    """Each amount in the blocks, with the signs that it is or is not the price of the named pick."""
    found = [(block, *each) for at, block in enumerate(blocks) for each in _found(blocks, at, hint)]
    has_tag, priced = any(len(block.text) <= _MAX_TAG for block, _, _ in found), ""
    texts = {block.index: block.text for block in blocks if len(block.text) <= _MAX_TAG}
    for block, sentence, price in found:
        before, _, after = sentence.partition(price.quote)
        near, since_name = f"{before[-35:]} | {after[:18].partition('(')[0]}", before.rpartition(name)[2][-45:]
        above = find_prices(texts.get(block.index - 1, ""), hint)
        is_tag = len(block.text) <= _MAX_TAG or bool(block.box.level)
        is_labelled = bool(_LABEL.fullmatch(before) or PRICE_WORD.search(block.text[:40].rpartition(":")[0]))
        is_prose, recurs = not (is_tag or is_labelled), price.per.endswith(("month", "year", "seat"))
        named = set(name_words(since_name)) - set(name_words(name))
        is_extra = (named & listed("accessories") or _SERVICE.search(since_name)) and not _INCLUDED.search(since_name)
        signals: Signals = {
            "base": 1,
            "in_a_tag": is_tag,
            "after_a_label": is_labelled and not is_tag,
            "prose_with_a_cost_word": is_prose and (price.per != "item" or bool(_COSTS.search(near))),
            "prose_beside_a_tag": is_prose and has_tag,
            "prose_after_a_price": is_prose and bool(priced) and not (recurs and priced == sentence),
            "far_below_the_tag_above": price.per == "item" and any(price.amount < tag.amount / 3 for tag in above),
            "beside_a_word_for_other_sums": bool(NOT_ITS_PRICE.search(near)),
            "said_of_another_pick": is_foreign(sentence),
            "said_of_an_extra": bool(_OPTIONAL.search(since_name) if recurs else is_extra),
            "in_the_title_of_a_bundle": bool(block.box.level and SECOND_PRODUCT.match(before.partition(name)[2])),
        }
        if not priced and score(signals, _WEIGHTS) > 0:
            priced = sentence
        plan = recurs and (_PLAN_AFTER.match(after) or _PLAN.search(before[-60:]))
        if plan and not (PRICE_WORD.search(plan[1]) or plan[1] in ("It", "Plans")):
            price.plan = plan[1].removeprefix("The ").removesuffix(" Plan")
        yield price, signals


def _found(blocks: Sequence[HtmlBlock], at: int, hint: CurrencyHint) -> list[tuple[str, Price]]:
    """A block's amounts, each with its sentence. A lone one is read with "Save" above it, or "per night" below."""
    text = blocks[at].text
    prices = find_prices(text, hint) if _DIGIT.search(text) else []
    if prices and len(text) > _MAX_TAG:
        return [(sentence, price) for sentence in split_sentences(text) for price in find_prices(sentence, hint)]
    if len(prices) != 1 or len(text) > len(prices[0].quote) + 2:
        return [(text, price) for price in prices]
    before, after = (
        " ".join(b.text for b in side if len(b.text) < _MAX_CAPTION and not (b.box.level or _DIGIT.search(b.text)))
        for side in (blocks[:at][-1:], blocks[at + 1 : at + 2])
    )
    line = f"{before} {text} {'' if after[:1].isupper() else after}"
    return [(line, price.model_copy(update={"quote": text})) for price in find_prices(line, hint)[:1]]
