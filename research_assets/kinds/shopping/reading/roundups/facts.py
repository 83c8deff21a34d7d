"""Turns the parts of a page that are about one pick into an `Item`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Item, Rating
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.labelled import labelled_values
from research_assets.kinds.shopping.reading.money import find_prices
from research_assets.kinds.shopping.reading.pros_cons import pros_and_cons
from research_assets.kinds.shopping.reading.ratings import ratings_in_nodes
from research_assets.kinds.shopping.reading.ratings.sub_scores import sub_scores
from research_assets.kinds.shopping.reading.roundups.gathering import RoundupPick
from research_assets.kinds.shopping.reading.roundups.prices import NOT_ITS_PRICE, PRICE_WORD, SECOND_PRODUCT, own_prices
from research_assets.kinds.shopping.reading.roundups.sections import Cell
from research_assets.kinds.shopping.reading.roundups.spellings import name_words
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.sentences import split_sentences
from research_assets.text.word_lists import any_of

_STREET, _WHERE = (any_of(words("roundups", purpose)) for purpose in ("streets", "address_labels"))
_ADDRESS = re.compile(
    rf"\d{{1,5}}\w?,? (?:[\w.'’-]+ ){{0,4}}{_STREET}\b|\b\w*{_STREET}\b\.? [^\d:$€£]{{0,30}}\d{{1,4}}\b", re.I
)
_ADDRESS_LABEL = re.compile(rf"\W*{_WHERE} ?: ?(.{{6,150}})", re.IGNORECASE)
_DETAILS = re.compile(r",? \(([^();]{6,80})")
_SAME: dict[str, Callable[[Any], object]] = {
    "prices": lambda price: (price.amount, price.currency),
    "ratings": lambda rating: round(rating.value / rating.scale, 3),
    "passages": str,
    "features": str,
}
_MIN_PASSAGE, _MAX_LINE, _MAX_BLOCK = 60, 100, 5000
_MAX_FEATURES = 40
_PICTURE_REACH = 6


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
        address=next((found[1] for found in details if found and _ADDRESS.match(found[1])), None),
        url=absolute_url(pick.href, document.url),
        award=pick.award,
    )
    sections = [_section_item(name, section, document, is_foreign) for section in pick.sections]
    return merged([*sections, *(_cell_item(name, cell, document) for cell in pick.cells), told])


def merged(parts: Sequence[Item]) -> Item:
    """One item from all that a page says of it. Earlier parts come first; a repeat counts once."""
    fields = {field: value for part in reversed(parts) for field, value in part if value}
    for field, key in _SAME.items():
        firsts: dict[object, object] = {}
        for value in (value for part in parts for value in getattr(part, field)):
            firsts.setdefault(key(value), value)
        fields[field] = list(firsts.values())
    if fields["prices"] and fields["prices"][0].per.startswith("seat"):
        # What is sold by the seat has no one-off price: a summary has left the unit out.
        fields["prices"] = [price for price in fields["prices"] if price.per != "item"]
    return Item(**fields)


def absolute_url(href: str | None, base: str) -> str | None:
    """None for a link within the page, and for anything but a web address."""
    try:
        url = urljoin(base, href.strip()) if href and not href.startswith("#") else ""
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) and url.partition("#")[0] != base else None


def _section_item(name: str, section: range, document: ParsedPage, is_foreign: Callable[[str], bool]) -> Item:
    blocks = [b for b in document.blocks[section.start : section.stop] if b.is_content and len(b.text) <= _MAX_BLOCK]
    nodes = document.blocks.nodes_in(section)
    pros, cons = pros_and_cons(nodes, blocks) if len(blocks) > 2 else ([], [])
    ratings = ratings_in_nodes(nodes, blocks)
    own = [block for block in blocks if not block.box.level and block.text not in (*pros, *cons)]
    bundles = (SECOND_PRODUCT.match(block.text.partition(name)[2]) for block in blocks if block.box.level)
    partner = [word for bundle in bundles if bundle for word in bundle[1].split()]
    passages = [text for block in own if _is_prose(block) and (text := _own_opening(block.text, is_foreign))]
    stated = dict.fromkeys([*labelled_values(own), *(block.text for block in own if _is_bullet(block))])
    return Item(
        name=name,
        prices=own_prices(name, blocks, document.currency_hint, is_foreign),
        ratings=[r for r in ratings if not all([is_foreign(b.text) for b in blocks if r.quote in b.text] or [False])],
        pros=pros,
        cons=cons,
        passages=[t for t in passages if any(map(t.__contains__, name.split())) or not any(p in t for p in partner)],
        features=[text for text in stated if not text.startswith(name)][:_MAX_FEATURES]
        + [f"{score.label}: {score.score}" for score in sub_scores(blocks, name)],
        address=next(filter(None, map(_address, own)), None),
        image=_picture(name, nodes, document.url),
    )


def _cell_item(name: str, cell: Cell, document: ParsedPage) -> Item:
    label, box = cell
    item, text = Item(name=name), document.blocks.text_in(box)[:_MAX_BLOCK]
    prices = [] if NOT_ITS_PRICE.search(f"{label} {text}") else find_prices(text, document.currency_hint)
    item.prices = prices if len(text) < _MIN_PASSAGE or PRICE_WORD.search(label) else []
    is_rating = word_pattern("roundups", "rating_columns").search(label)
    if is_rating and re.fullmatch(r"\d{1,2}(?:[.,]\d{1,2})?", text):
        value, stated = float(text.replace(",", ".")), re.search(r"\b(5|10|100)\b", label)
        scale = float(stated[1]) if stated else 5.0 if value <= 5 else 10.0 if value <= 10 else 100.0
        item.ratings = [Rating(value=value, scale=scale, quote=text)] if 0 < value <= scale else []
    elif is_rating or not label:  # Under any other label, a score is for one aspect only.
        item.ratings = ratings_in_nodes([box.node], document.blocks[box.start : box.end])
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
    """A paragraph, or if it turns to another pick, what stands before that."""
    turn = next(filter(is_foreign, split_sentences(text)), text) if is_foreign(text) else None
    return text.partition(turn)[0].strip() if turn else text


def _is_prose(block: HtmlBlock) -> bool:
    is_link = not block.box.href and any(m.href and b - a >= len(block.text) for m, (a, b) in block.marks.items())
    return len(block.text) >= _MIN_PASSAGE and block.box.tag != "figcaption" and not (is_link or " | " in block.text)


def _is_bullet(block: HtmlBlock) -> bool:
    is_short = block.box.tag == "li" and 2 < len(block.text) < _MAX_LINE and " | " not in block.text
    return is_short and not (block.href or word_pattern("roundups", "credits").match(block.text) or "://" in block.text)


def _address(block: HtmlBlock) -> str | None:
    if labelled := _ADDRESS_LABEL.fullmatch(block.text):
        return labelled[1]
    is_marked = any(box.tag == "address" or "address" in box.classes for box in block.box.lineage(2))
    return block.text if len(block.text) < _MAX_LINE and (is_marked or _ADDRESS.match(block.text)) else None
