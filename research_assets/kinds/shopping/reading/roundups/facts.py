"""Turns the parts of a page that are about one pick into an `Item`."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar
from urllib.parse import urljoin

from research_assets.kinds.shopping.models.page import Item, Rating
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.lines import placed_lines
from research_assets.kinds.shopping.reading.pros_cons import pros_and_cons
from research_assets.kinds.shopping.reading.ratings import ratings_in_nodes, ratings_in_text
from research_assets.kinds.shopping.reading.roundups.outline import Outline, OutlineLine
from research_assets.kinds.shopping.reading.roundups.prices import as_offers, prices_in, stated_prices, with_nights
from research_assets.kinds.shopping.reading.roundups.tables import Cell
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.word_lists import any_of

_T = TypeVar("_T")

_SPECIFICATION = re.compile(r"[^\W\d][^:.!?]{1,30}: ?\S.{0,100}")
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
_NAME_WORD = re.compile(r"\w[\w'’-]+")
_BARE_SCORE = re.compile(r"\d{1,2}(?:[.,]\d{1,2})?")
_STATED_SCALE = re.compile(r"\b(5|10|100)\b")
_SHORTEST_PASSAGE = 60
_MOST_FEATURES = 40
_LONGEST_LINE = 5000


def section_item(
    name: str, section: range, outline: Outline, document: ParsedPage, is_foreign: Callable[[str], bool], listed: bool
) -> Item:
    """What a run of lines says of the pick. `is_foreign` tells a text that is about another pick."""
    lines = [line for line in outline.lines[section.start : section.stop] if len(line.text) <= _LONGEST_LINE]
    nodes = outline.nodes_between(section.start, section.stop)
    placed = placed_lines(nodes)
    pros, cons = pros_and_cons(nodes, placed) if len(lines) > 2 else ([], [])
    # A title like "Nimbus X2 and Porch Kit ($300)" prices a bundle.
    bundles = {
        line.index: found
        for line in lines
        if line.box.heading and (found := _BUNDLE.match(line.text.partition(name)[2]))
    }
    alone = [line for line in lines if line.index not in bundles]
    prices = with_nights(stated_prices(alone, document.currency_hint, is_foreign), lines)
    # Lines that only `<br>` divides from a neighbour's have no element of their own.
    loose = [line.text for line in lines if line.box.start < section.start or line.box.end > section.stop]
    ratings = ratings_in_nodes(nodes, placed) or (ratings_in_text("\n".join(loose)) if loose else [])
    if listed and any(rating.scale == 10 for rating in ratings):
        # Beside a portal's score out of ten, whole stars are a class.
        ratings = [rating for rating in ratings if rating.scale != 5 or rating.value % 1]
    verdicts = {*pros, *cons}
    own = [line for line in lines if not line.box.heading and line.text not in verdicts]
    passages = [line.text for line in own if _is_prose(line) and not is_foreign(line.text)]
    return Item(
        name=name,
        prices=as_offers(prices) if listed else prices,
        ratings=[rating for rating in ratings if not _is_anothers(rating, lines, is_foreign)],
        pros=pros,
        cons=cons,
        passages=[text for text in passages if not any(_is_the_partners(text, name, b) for b in bundles.values())],
        features=[feature for line in own for feature in _features(line) if name not in feature][:_MOST_FEATURES],
        address=next(filter(None, map(_address, own)), None),
    )


def table_item(name: str, cells: Sequence[Cell], outline: Outline, document: ParsedPage) -> Item:
    item = Item(name=name)
    for cell in cells:
        text = outline.text_in(cell.box)[:_LONGEST_LINE]
        prices = [] if _NOT_ITS_PRICE.search(cell.label) else prices_in(text, document.currency_hint)
        ratings = _cell_ratings(cell, text)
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


def _is_the_partners(text: str, name: str, bundle: re.Match[str]) -> bool:
    """The text names the bundle's second product, by its maker or model code, and not the pick."""
    found = set(_NAME_WORD.findall(text))
    codes = (word for word in bundle["model"].split() if word.isupper())
    names_partner = bool(bundle["model"]) and not found.isdisjoint([bundle["maker"], *codes])
    return names_partner and found.isdisjoint(_NAME_WORD.findall(name))


def _is_anothers(rating: Rating, lines: Sequence[OutlineLine], is_foreign: Callable[[str], bool]) -> bool:
    holders = [line.text for line in lines if rating.quote in line.text]
    return bool(holders) and all(map(is_foreign, holders))


def _cell_ratings(cell: Cell, text: str) -> list[Rating]:
    """Under any other label than a rating's, a score is for one aspect only."""
    is_rating = bool(_RATING_COLUMN.search(cell.label))
    if not is_rating:
        return [] if cell.label and not cell.holds_name else ratings_in_nodes([cell.box.node])
    if not _BARE_SCORE.fullmatch(text):
        return ratings_in_nodes([cell.box.node])
    value = float(text.replace(",", "."))
    stated = _STATED_SCALE.search(cell.label)
    scale = float(stated[1]) if stated else 5.0 if value <= 5 else 10.0 if value <= 10 else 100.0
    return [Rating(value=value, scale=scale, quote=text)] if 0 < value <= scale else []


def _is_prose(line: OutlineLine) -> bool:
    is_all_link = line.box.href is None and any(m.box.href and m.text == line.text for m in line.marks)
    return (
        len(line.text) >= _SHORTEST_PASSAGE and line.box.tag != "figcaption" and not (is_all_link or " | " in line.text)
    )


def _features(line: OutlineLine) -> list[str]:
    """Specifications ("Weight: 2 kg | Colours: 3") and short bullet points."""
    if _NOT_A_FEATURE.match(line.text) or "://" in line.text:
        return []
    if specifications := [part for part in line.text.split(" | ") if _SPECIFICATION.fullmatch(part)]:
        return specifications
    return [line.text] if line.box.tag == "li" and 2 < len(line.text) < 100 and not line.href else []


def _address(line: OutlineLine) -> str | None:
    if len(line.text) > 160:
        return None
    if labelled := _ADDRESS_LABEL.fullmatch(line.text):
        return labelled[1]
    is_marked = any(box.tag == "address" or "address" in box.classes for box in line.box.lineage(2))
    may_be_one = len(line.text) < 100 and _DIGIT.search(line.text)
    return line.text if is_marked or (may_be_one and _ADDRESS.match(line.text)) else None
