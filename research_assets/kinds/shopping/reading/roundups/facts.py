"""Turns the parts of a page that are about one pick into an `Item`. The scorer says which amounts are its own."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Item, Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.lines import ADDRESS, address_in, is_bullet, is_prose, labelled_values
from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.kinds.shopping.reading.names.vocabulary import listed
from research_assets.kinds.shopping.reading.pros_cons import pros_and_cons
from research_assets.kinds.shopping.reading.ratings.text import make_rating, to_number
from research_assets.kinds.shopping.reading.ratings.weighing import figures_in, overall_ratings, sub_scores
from research_assets.kinds.shopping.reading.roundups.declared import absolute_url, merged
from research_assets.kinds.shopping.reading.roundups.gathering import Cell, RoundupPick
from research_assets.kinds.shopping.reading.roundups.spellings import name_words
from research_assets.kinds.shopping.reading.scorer import Signals, score, shipped_weights
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.sentences import split_sentences

_DETAILS = re.compile(r",? \(([^();]{6,80})")
_MIN_PASSAGE, _MAX_BLOCK, _MAX_FEATURES, _PICTURE_REACH = 60, 5000, 40, 6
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
_IT_COSTS, _COMPARING = word_pattern("subject", "it_costs"), word_pattern("subject", "comparing")
_BUY = word_pattern("shops", "buy_link")
_NAME = re.compile(r"\w,? [A-Z]\w+|^\w+ [A-Z\d]")
_DIGIT = re.compile(r"\d")
_LABEL = re.compile(r"[^:(]{3,60}(?:: | \(| [–—-] )(?:\w+ )?")
_PLAN = re.compile(
    r"([A-Z][\w+]*(?: [A-Z][\w+]*){0,2})(?: [Pp]lan)?(?::| [–—-]| \(| (?:starts|costs|is|at|from)\b)[^:;.]{0,20}$"
)
_PLAN_AFTER = re.compile(r"[^.;$€£]{0,40}? for (?:the |its )?([A-Z][\w+]*(?: [A-Z][\w+]*)?) (?:[Pp]lan|tier)")
_WEIGHTS = shipped_weights()["price"]
_MAX_TAG, _MAX_CAPTION = 70, 45


def item_of(pick: RoundupPick, document: ParsedPage, is_foreign: Callable[[str], bool]) -> Item:
    """All that the page shows of a pick. `is_foreign` tells a text that is about another."""
    name = pick.name
    # What stands before the name in its sentence may be said of another.
    after = [replace(block, text=block.text[max(block.text.find(name), 0) :]) for block in pick.sentences]
    details = (_DETAILS.match(block.text, len(name)) for block in after)
    told = Item(
        name=name,
        prices=own_prices(name, after, document.currency_hint, is_foreign)[:1],
        passages=[block.text for block in pick.sentences if len(block.text) >= _MIN_PASSAGE],
        address=next((found[1] for found in details if found and ADDRESS.match(found[1])), None),
        url=absolute_url(pick.href, document.url),
        award=pick.award,
    )
    sections = [_section_item(name, section, document, is_foreign) for section in pick.sections]
    return merged([*sections, *(_cell_item(name, cell, document) for cell in pick.cells), told])


def _section_item(name: str, section: range, document: ParsedPage, is_foreign: Callable[[str], bool]) -> Item:
    blocks = [b for b in document.blocks[section.start : section.stop] if b.is_content and len(b.text) <= _MAX_BLOCK]
    nodes = document.blocks.nodes_in(section)
    pros, cons = pros_and_cons(blocks) if len(blocks) > 2 else ([], [])
    ratings = overall_ratings(figures := figures_in(nodes, blocks))
    own = [block for block in blocks if not block.box.level and block.text not in (*pros, *cons)]
    bundles = (SECOND_PRODUCT.match(block.text.partition(name)[2]) for block in blocks if block.box.level)
    partner = [word for bundle in bundles if bundle for word in bundle[1].split()]
    passages = [text for block in own if is_prose(block) and (text := _own_opening(block.text, is_foreign))]
    stated = dict.fromkeys(
        [*labelled_values(own), *(block.text for block in own if is_bullet(block)), *sub_scores(figures, name)]
    )
    return Item(
        name=name,
        prices=own_prices(name, blocks, document.currency_hint, is_foreign),
        ratings=[r for r in ratings if not all([is_foreign(b.text) for b in blocks if r.quote in b.text] or [False])],
        pros=pros,
        cons=cons,
        passages=[t for t in passages if any(map(t.__contains__, name.split())) or not any(p in t for p in partner)],
        features=[text for text in stated if not text.startswith(name)][:_MAX_FEATURES],
        address=address_in(own),
        image=_picture(name, nodes, document.url),
    )


def _cell_item(name: str, cell: Cell, document: ParsedPage) -> Item:
    label, box = cell
    item, text = Item(name=name), document.blocks.text_in(box)[:_MAX_BLOCK]
    prices = [] if NOT_ITS_PRICE.search(f"{label} {text}") else find_prices(text, document.currency_hint)
    item.prices = prices if len(text) < _MIN_PASSAGE or PRICE_WORD.search(label) else []
    is_rating = word_pattern("roundups", "rating_columns").search(label)
    if is_rating and (number := re.fullmatch(r"(\d{1,2}(?:[.,]\d{1,2})?)(?:/(?:5|10))?", text)):
        scale = re.search(r"\b(5|10|100)\b", f"{text[number.end(1) :]} {label}")
        item.ratings = list(filter(None, [make_rating(to_number(number[1]), float(scale[1]) if scale else None, text)]))
    elif is_rating or not label:  # Under any other label, a score is for one aspect only.
        item.ratings = overall_ratings(figures_in([box.node], document.blocks[box.start : box.end]))
    if label and 0 < len(text) < 2 * _MIN_PASSAGE and name not in text and not (prices or item.ratings):
        item.features = [f"{label.rstrip(':')}: {text}"]
    return item


def _picture(name: str, nodes: Sequence[LexborNode], base: str) -> str | None:
    """Only one whose description names the pick: a section also holds logos, and often its neighbour's picture."""
    own = set(name_words(name))
    for image in (image for node in nodes[:_PICTURE_REACH] if node.is_element_node for image in node.css("img[alt]")):
        if len(own.intersection(name_words(image.attrs.get("alt") or ""))) >= min(len(own), max(2, len(own) - 1)):
            return absolute_url(image.attrs.get("data-src") or image.attrs.get("src"), base)
    return None


def _own_opening(text: str, is_foreign: Callable[[str], bool]) -> str:
    """A paragraph, or if it turns to another pick, what stands before that. "Lighter than the other" is no turn."""
    sentences = split_sentences(text) if is_foreign(text) else []
    turn = next((each for each in sentences if is_foreign(each.partition(" than ")[0])), None)
    return text.partition(turn)[0].strip() if turn else text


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
    has_tag, priced, of_extras = any(len(block.text) <= _MAX_TAG for block, _, _ in found), "", ""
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
        # The name may follow its price directly, as in "the $349 Alto 3".
        is_named = mentions(f"{before[-_MAX_TAG:]} {after[: len(name) + 8]}", name)
        other = _NAME.search(before) or re.match(r" [A-Z]\w", after)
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
            "said_of_an_extra": bool(_OPTIONAL.search(since_name) or sentence == of_extras if recurs else is_extra),
            "recurring": recurs,
            "after_the_name": is_named,
            "after_another_name": not is_named and not is_tag and not recurs and bool(other),
            "labelled_with_another_name": is_labelled and before.endswith("(") and bool(other) and not is_named,
            "after_it_costs": bool(_IT_COSTS.search(before)),
            "after_a_comparison": bool(_COMPARING.search(since_name)),
            "above_a_link_to_a_shop": is_tag and bool(_BUY.match(texts.get(block.index + 1, ""))),
            "after_a_price_word": is_tag and bool(PRICE_WORD.search(before)),
            "in_the_title_of_a_bundle": bool(block.box.level and SECOND_PRODUCT.match(before.partition(name)[2])),
        }
        of_extras = sentence if signals["said_of_an_extra"] else ""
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
