"""Recognises a page that sells one product, or the rooms of one hotel."""

import re
from itertools import dropwhile

from research_assets.reading.folding import fold
from research_assets.reading.money import find_prices
from research_assets.reading.structured import Entity, child, string
from research_assets.reading.subject.buy_box import has_cart
from research_assets.reading.subject.declarations import declares_a_product, declares_an_article, may_be_an_article
from research_assets.reading.subject.entities import is_for_sale, is_venue
from research_assets.reading.subject.headlines import (
    announces_list,
    announces_review,
    clauses,
    has_product_path,
    is_home_page,
    looks_like_name,
    tidy,
)
from research_assets.reading.subject.identity import Identity
from research_assets.reading.subject.outline import Outline
from research_assets.reading.subject.price_marks import Mark
from research_assets.reading.word_lists import word_pattern

_PRICE_REACH = range(-200, 1500)
_RIGHT_BELOW = 300


def sells_outright(outline: Outline) -> bool:
    """A price and a button at the heading outweigh its words, as in "Soil pH Test" or "Best Friends Mug"."""
    if not outline.buy_box.has_button_at_heading or declares_an_article(outline.document):
        return False
    if announces_review(outline.headline) and not has_cart(outline.buy_box, outline.document):
        return False
    return outline.asking.is_at_heading and _leads_with_price(outline)


def shop_page(outline: Outline, entity: Entity) -> Identity | None:
    document = outline.document
    is_list = announces_list(outline.headline) and not sells_outright(outline)
    is_article = may_be_an_article(document)
    stated = tidy(string(entity, "name") or "")
    if is_venue(entity) and not is_list:
        return Identity("shop", stated, entity, not is_article, outline.asking.prices)
    is_declared = declares_a_product(document)
    if is_home_page(document.url) or (is_list and not (is_for_sale(entity, document) and is_declared)):
        return None
    prices = outline.asking.prices
    if not (entity or is_article) and is_hotel_page(outline):
        return Identity("shop", tidy(clauses(outline.headline)[0]), {}, False, prices)
    is_goods = (bool(entity) or has_product_path(document.url)) and not is_article
    if not (prices or is_goods or is_declared):
        return _priced_heading(outline)
    # A category page may describe itself as one product with a range of offers.
    is_range = "offerCount" in child(entity, "offers") and not {"sku", "brand", "gtin13", "mpn"} & set(entity)
    is_certain = (bool(entity) and not is_range) or _leads_with_price(outline)
    return Identity("shop", _goods_name(outline, stated), entity, is_certain, prices)


def _priced_heading(outline: Outline) -> Identity | None:
    """A name with a price right below it. In Markdown, that may be all that is left of a shop."""
    name = tidy(outline.headline)
    if (
        outline.heading is None
        or may_be_an_article(outline.document)
        or len(name.split()) < 2
        or not looks_like_name(name)
    ):
        return None
    below = list(dropwhile(lambda line: line.text != outline.headline, outline.lines[:7]))[1:4]
    labels = (line.text for line in below if len(line.text) < 80 and not outline.is_in_teaser(line.block))
    price = next((price for label in labels for price in find_prices(label, outline.document.currency_hint)), None)
    sells_a_model = word_pattern("subject", "shop_prefix").match(outline.headline) and re.search(r"\d", name)
    return Identity("shop", name, {}, bool(sells_a_model), [price]) if price else None


def _goods_name(outline: Outline, stated: str) -> str:
    """Structured names often carry the site's name or a variant's code, so an agreeing heading is cleaner."""
    headline = tidy(outline.headline)
    if outline.heading is None or not stated:
        return stated or headline
    is_cleaner = fold(stated).startswith(fold(headline)) and len(headline.split()) > 2
    return headline if is_cleaner or (fold(stated) in fold(headline) and len(stated.split()) < 3) else stated


def is_hotel_page(outline: Outline) -> bool:
    first = next(iter(clauses(outline.headline)), "")
    if not (word_pattern("subject", "lodging").search(first) and looks_like_name(first)):
        return False
    return (
        len({sign.casefold() for sign in word_pattern("subject", "stay").findall(outline.document.text[:30_000])}) >= 2
    )


def _leads_with_price(outline: Outline) -> bool:
    """The price stands close to the heading, and not on one of a listing's cards."""
    document, box, tag = outline.document, outline.buy_box, outline.asking.tag
    if tag is None or box.heading is None or (may_be_an_article(document) and not box.has_button_at_heading):
        return False
    if tag.offset - box.start not in _PRICE_REACH or outline.is_in_teaser(document.layout.element_at(tag.offset)):
        return False
    # A listing may open with its lowest price, or with an offer.
    is_plain = outline.asking.is_at_heading and tag.price.kind != "from" and tag.offset - box.start <= _RIGHT_BELOW
    return is_plain or bool(box.buy_buttons) or (Mark.PRICE in tag.marks and outline.asking.is_at_heading)
