"""Turns the parts of a page that are about one pick into an `Item`."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Item, Rating
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.labelled import labelled_values
from research_assets.kinds.shopping.reading.pros_cons import pros_and_cons
from research_assets.kinds.shopping.reading.ratings import ratings_in_nodes
from research_assets.kinds.shopping.reading.ratings.sub_scores import sub_scores, without_sub_scores
from research_assets.kinds.shopping.reading.roundups.gathering import RoundupPick
from research_assets.kinds.shopping.reading.roundups.prices import (
    as_offers,
    prices_in,
    prose_prices,
    stated_prices,
    with_nights,
)
from research_assets.kinds.shopping.reading.roundups.spellings import name_words
from research_assets.kinds.shopping.reading.roundups.tables import Cell
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.word_lists import any_of

_T = TypeVar("_T")

_DIGIT = re.compile(r"\d")
_STREET = any_of(words("roundups", "streets"))
_ADDRESS = re.compile(
    rf"\d{{1,5}}\w?,? (?:[\w.'’-]+ ){{0,4}}{_STREET}\b|\b\w*{_STREET}\b\.? [^\d:$€£]{{0,30}}\d{{1,4}}\b", re.I
)
_ADDRESS_LABEL = re.compile(rf"\W*{any_of(words('roundups', 'address_labels'))} ?: ?(.{{6,150}})", re.IGNORECASE)
_RATING_COLUMN = word_pattern("roundups", "rating_columns")
_PRICE_COLUMN = word_pattern("roundups", "price_columns")
_NOT_ITS_PRICE = word_pattern("roundups", "not_its_price")
_NOT_A_FEATURE = word_pattern("roundups", "credits")
_BUNDLE = re.compile(r" (?:and|\+|&) (?P<maker>[A-Z][\w'’-]*)(?P<model>(?: [A-Z\d][\w-]*)*)")
_DETAILS = re.compile(r",? \(([^();]{6,80})")
_NAME_WORD = re.compile(r"\w[\w'’-]+")
_BARE_SCORE = re.compile(r"\d{1,2}(?:[.,]\d{1,2})?")
_STATED_SCALE = re.compile(r"\b(5|10|100)\b")
_SHORTEST_PASSAGE = 60
_PICTURE_REACH = 6
_MAX_FEATURES = 40
_LONGEST_LINE = 5000


def item_of(pick: RoundupPick, document: ParsedPage, is_foreign: Callable[[str], bool], listed: bool) -> Item:
    """`is_foreign` tells a text that is about another pick."""
    parts = [_section_item(pick.name, section, document, is_foreign, listed) for section in pick.sections]
    parts += [_table_item(pick.name, pick.cells, document), _sentences_item(pick, document, is_foreign)]
    return merged(
        pick.name, [*parts, Item(name=pick.name, url=absolute_url(pick.href, document.url), award=pick.award)]
    )


def _sentences_item(pick: RoundupPick, document: ParsedPage, is_foreign: Callable[[str], bool]) -> Item:
    """What stands before the name in its sentence may be said of another."""
    after = [replace(block, text=block.text[max(block.text.find(pick.name), 0) :]) for block in pick.sentences]
    details = (_DETAILS.match(block.text, len(pick.name)) for block in after)
    return Item(
        name=pick.name,
        prices=prose_prices(after, document.currency_hint, is_foreign, pick.name)[:1],
        passages=[block.text for block in pick.sentences if len(block.text) >= _SHORTEST_PASSAGE],
        address=next((found[1] for found in details if found and _ADDRESS.match(found[1])), None),
    )


def _section_item(
    name: str, section: range, document: ParsedPage, is_foreign: Callable[[str], bool], listed: bool
) -> Item:
    blocks = [b for b in document.blocks[section.start : section.stop] if b.is_content and len(b.text) <= _LONGEST_LINE]
    nodes = document.blocks.nodes_in(section)
    pros, cons = pros_and_cons(nodes, blocks) if len(blocks) > 2 else ([], [])
    # A title like "Nimbus X2 and Porch Kit ($300)" prices a bundle.
    bundles = {
        block.index: found
        for block in blocks
        if block.box.level and (found := _BUNDLE.match(block.text.partition(name)[2]))
    }
    alone = [block for block in blocks if block.index not in bundles]
    prices = with_nights(stated_prices(alone, document.currency_hint, is_foreign, name), blocks)
    partial_scores = sub_scores(blocks, name)
    ratings = without_sub_scores(ratings_in_nodes(nodes, blocks), partial_scores, blocks)
    if listed and any(rating.scale == 10 for rating in ratings):
        # Beside a portal's score out of ten, whole stars are a class.
        ratings = [rating for rating in ratings if rating.scale != 5 or rating.value % 1]
    verdicts = {*pros, *cons}
    own = [block for block in blocks if not block.box.level and block.text not in verdicts]
    passages = [block.text for block in own if _is_prose(block) and not is_foreign(block.text)]
    listed_facts = (*labelled_values(own), *(block.text for block in own if _is_bullet(block)))
    features = [text for text in dict.fromkeys(listed_facts) if not text.startswith(name)][:_MAX_FEATURES]
    return Item(
        name=name,
        prices=as_offers(prices) if listed else prices,
        ratings=[rating for rating in ratings if not _is_anothers(rating, blocks, is_foreign)],
        pros=pros,
        cons=cons,
        passages=[text for text in passages if not any(_is_the_partners(text, name, b) for b in bundles.values())],
        features=features + [f"{score.label}: {score.score}" for score in partial_scores],
        address=next(filter(None, map(_address, own)), None),
        image=_picture(name, nodes, document.url),
    )


def _table_item(name: str, cells: Sequence[Cell], document: ParsedPage) -> Item:
    item = Item(name=name)
    for cell in cells:
        text = document.blocks.text_in(cell.box)[:_LONGEST_LINE]
        prices = [] if _NOT_ITS_PRICE.search(cell.label) else prices_in(text, document.currency_hint)
        ratings = _cell_ratings(cell, text, document.blocks[cell.box.start : cell.box.end])
        if len(text) < 60 or _PRICE_COLUMN.search(cell.label):
            item.prices += prices
        item.ratings += ratings
        if cell.label and text and len(text) < 120 and name not in text and not (prices or ratings):
            item.features.append(f"{cell.label.rstrip(':')}: {text}")
    return item


def merged(name: str, parts: Sequence[Item]) -> Item:
    """One item from all that a page says of it. Earlier parts come first; a repeat counts once."""
    prices = [price for part in parts for price in part.prices]
    if prices and prices[0].per.startswith("seat"):
        # What is sold by the seat has no one-off price: a summary has left the unit out.
        prices = [price for price in prices if price.per != "item"]
    return Item(
        name=name,
        prices=_distinct(prices, lambda p: (p.amount, p.currency)),
        ratings=_distinct((rating for part in parts for rating in part.ratings), lambda r: round(r.value / r.scale, 3)),
        pros=next((part.pros for part in parts if part.pros), []),
        cons=next((part.cons for part in parts if part.cons), []),
        passages=_distinct((text for part in parts for text in part.passages), str),
        features=_distinct((text for part in parts for text in part.features), str),
        url=next((part.url for part in parts if part.url), None),
        address=next((part.address for part in parts if part.address), None),
        award=next((part.award for part in parts if part.award), None),
        image=next((part.image for part in parts if part.image), None),
    )


def absolute_url(href: str | None, base: str) -> str | None:
    """None for a link within the page, and for anything but a web address."""
    if not href or href.startswith("#"):
        return None
    try:
        url = urljoin(base, href.strip())
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) and url.partition("#")[0] != base else None


def _distinct(values: Iterable[_T], key: Callable[[_T], object]) -> list[_T]:
    firsts: dict[object, _T] = {}
    for value in values:
        firsts.setdefault(key(value), value)
    return list(firsts.values())


def _picture(name: str, nodes: Sequence[LexborNode], base: str) -> str | None:
    """Only one whose description names the pick: a section also holds logos, and often its neighbour's picture."""
    own = set(name_words(name))
    for image in (image for node in nodes[:_PICTURE_REACH] if node.is_element_node for image in node.css("img[alt]")):
        if len(own.intersection(name_words(image.attrs.get("alt") or ""))) >= min(len(own), max(2, len(own) - 1)):
            return absolute_url(image.attrs.get("data-src") or image.attrs.get("src"), base)
    return None


def _is_the_partners(text: str, name: str, bundle: re.Match[str]) -> bool:
    """The text names the bundle's second product, by its maker or model code, and not the pick."""
    found = set(_NAME_WORD.findall(text))
    codes = (word for word in bundle["model"].split() if word.isupper())
    names_partner = bool(bundle["model"]) and not found.isdisjoint([bundle["maker"], *codes])
    return names_partner and found.isdisjoint(_NAME_WORD.findall(name))


def _is_anothers(rating: Rating, blocks: Sequence[HtmlBlock], is_foreign: Callable[[str], bool]) -> bool:
    holders = [block.text for block in blocks if rating.quote in block.text]
    return bool(holders) and all(map(is_foreign, holders))


def _cell_ratings(cell: Cell, text: str, blocks: Sequence[HtmlBlock]) -> list[Rating]:
    """Under any other label than a rating's, a score is for one aspect only."""
    is_rating = bool(_RATING_COLUMN.search(cell.label))
    if not is_rating:
        return [] if cell.label and not cell.holds_name else ratings_in_nodes([cell.box.node], blocks)
    if not _BARE_SCORE.fullmatch(text):
        return ratings_in_nodes([cell.box.node], blocks)
    value = float(text.replace(",", "."))
    stated = _STATED_SCALE.search(cell.label)
    scale = float(stated[1]) if stated else 5.0 if value <= 5 else 10.0 if value <= 10 else 100.0
    return [Rating(value=value, scale=scale, quote=text)] if 0 < value <= scale else []


def _is_prose(block: HtmlBlock) -> bool:
    is_all_link = block.box.href is None and any(
        mark.href and end - start >= len(block.text) for mark, (start, end) in block.marks.items()
    )
    return (
        len(block.text) >= _SHORTEST_PASSAGE
        and block.box.tag != "figcaption"
        and not (is_all_link or " | " in block.text)
    )


def _is_bullet(block: HtmlBlock) -> bool:
    is_short = block.box.tag == "li" and 2 < len(block.text) < 100 and " | " not in block.text
    return is_short and not (block.href or _NOT_A_FEATURE.match(block.text) or "://" in block.text)


def _address(block: HtmlBlock) -> str | None:
    if len(block.text) > 160:
        return None
    if labelled := _ADDRESS_LABEL.fullmatch(block.text):
        return labelled[1]
    is_marked = any(box.tag == "address" or "address" in box.classes for box in block.box.lineage(2))
    may_be_one = len(block.text) < 100 and _DIGIT.search(block.text)
    return block.text if is_marked or (may_be_one and _ADDRESS.match(block.text)) else None
