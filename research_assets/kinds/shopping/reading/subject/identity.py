"""Decides whether a page is about one thing, what kind of page it is, and what the thing is called."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading import declared, headlines
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, chance, choose, score, shipped_weights
from research_assets.kinds.shopping.reading.subject.plans import vendor_of
from research_assets.kinds.shopping.reading.subject.prices import Asking, lowest_rate, propose_prices
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.subject.review_names import propose_subjects
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.structured_data import child, of_type, string
from research_assets.text.error_titles import is_error_title
from research_assets.text.folding import fold

_MIN_CERTAINTY = 0.7
# "Kettle reviews" and "Kettles, tested" head round-ups too, and a listing may describe itself as one product.
_OF_A_LIST = ("name_may_be_a_kind", "price_in_a_series", "declares_a_range_of_offers")
_OF_ONE_THING = ("announced", "declares_the_thing", "cart_at_the_heading", "price_right_at_the_heading")
_OF_THE_PRICE = ("named_price", "right_at_the_heading", "in_a_series", "after_words")
_OF_THE_NAME = (
    "in_the_headline",
    "times_in_the_prose",
    "set_as_a_works_title",
    "may_be_a_kind",
    "lead_over_others",
)
_PRODUCT_PATH = re.compile(r"/(?:dp|gp/product|p|ip|itm|item|products?|produkt|produit|producto)/[^/]")
_SCORE = re.compile(r"\d(?<![\d/]\d)[\d.,]*(?: ?/ ?| out of )(?:5|10|100)(?![\d/])|★")
_REVIEW_PATH = re.compile(r"(?<![a-z])(?:review|testbericht|analisis)(?![a-z])|/(?:[\w-]{0,30}reviews|tests?)/[^/]")


@dataclass(frozen=True)
class Identity:
    kind: Literal["shop", "review", "pricing"]
    name: str
    is_certain: bool
    """If not, a list of items on the page is the better reading of it."""
    prices: list[Price] = field(default_factory=list)
    proposed: dict[str, Signals] = field(default_factory=dict)
    """The names that a review may be about."""


@dataclass
class Rivals:
    """The readings of one page that the ranker chooses among."""

    kinds: dict[str, Signals] = field(default_factory=dict)
    names: dict[str, Signals] = field(default_factory=dict)
    prices: dict[Asking, Signals] = field(default_factory=dict)
    rates: list[Price] = field(default_factory=list)
    """A hotel's lowest, which needs no ranking."""

    def rank(self, weights: Mapping[str, Weights]) -> tuple[str, Asking | None, dict[str, Signals]]:
        """The best name and price, and the kinds of page with what those two add to their signals."""
        name = max(self.names, key=lambda name: score(self.names[name], weights["subject"]), default="")
        asking, _ = choose(list(self.prices.items()), weights["price"])
        kinds = {kind: dict(signals) for kind, signals in self.kinds.items() if name or kind == "shop"}
        if asking or self.rates:
            tag = self.prices[asking] if asking else {}
            kinds["shop"] |= {f"price_{signal}": tag.get(signal, 0) for signal in _OF_THE_PRICE}
            kinds["shop"]["price"] = chance(score(tag, weights["price"])) if asking else 1
        if name:
            review, named = kinds["review"], self.names[name]
            review |= {f"name_{signal}": named[signal] for signal in _OF_THE_NAME if signal in named}
            is_headlined = named["in_the_headline"] == 1 and not named["may_be_a_kind"]
            review["judges_what_the_headline_names"] = is_headlined * review["judgements"]
        return name, asking, kinds


def propose(regions: Regions) -> Rivals:
    """A home page can only be a venue's. An article, or a "Best Friends Mug", needs a cart to be a shop's page."""
    document, entity, box, rivals = regions.document, regions.entity, regions.buy_box, Rivals()
    is_home, is_list = headlines.is_home_page(document.url), headlines.announces_list(regions.headline)
    is_venue, is_article = of_type([entity], *declared.VENUE_TYPES), declared.declares_an_article(document)
    if is_error_title(document.title, "missing") or (is_home and not is_venue):
        return rivals
    is_on_sale = box.has_cart_at_heading or ("offers" in entity and not is_article)
    if is_on_sale or not (is_list or (is_article and not is_venue)):
        rivals.kinds["shop"] = _shop_signals(regions)
        stated = declared.declared_prices(entity, document)
        is_hotel = bool(of_type([entity], *declared.LODGING_TYPES) or rivals.kinds["shop"]["hotel_page"])
        if is_hotel or (not stated and box.labelled("book")):
            rivals.rates = stated or lowest_rate(box, is_hotel=is_hotel)
        if not (is_hotel or rivals.rates):
            rivals.prices = propose_prices(regions, stated)
    # Reading a plain shop's prose for names would only cost time.
    is_shop = is_on_sale and not (is_article or document.meta.get("og:type") == "article" or _is_announced(regions))
    if not (is_list or is_home or is_shop or headlines.gives_advice(regions.headline)):
        rivals.kinds["review"], rivals.names = _review_signals(regions), propose_subjects(regions)
    return rivals


def identify(regions: Regions) -> Identity | None:
    if vendor := vendor_of(regions):
        return Identity("pricing", vendor, is_certain=True)
    rivals = propose(regions)
    name, asking, kinds = rivals.rank(shipped_weights("subject_weights"))
    kind, probability = choose(list(kinds.items()), shipped_weights("subject_weights")["kind"])
    signals = kinds.get(kind or "", {})
    may_be_a_list = any(map(signals.get, _OF_A_LIST)) or signals.get("name_in_the_headline") == 0
    is_certain = probability >= _MIN_CERTAINTY and any(map(signals.get, _OF_ONE_THING)) and not may_be_a_list
    if kind == "review":
        return Identity("review", name, is_certain, proposed=rivals.names)
    if kind and (name := _name_on_sale(regions, is_hotel=bool(signals["hotel_page"]))):
        return Identity("shop", name, is_certain, asking.prices(regions.buy_box) if asking else rivals.rates)
    return None


def _name_on_sale(regions: Regions, *, is_hotel: bool) -> str:
    """Structured names often carry the site's name or a variant's code, so an agreeing heading is cleaner."""
    stated = headlines.tidy(string(regions.entity, "name") or "")
    headline = headlines.tidy(headlines.first_clause(regions.headline) if is_hotel else regions.headline)
    if regions.document.heading is None or not stated or of_type([regions.entity], *declared.VENUE_TYPES):
        return stated or headline
    is_cleaner = fold(stated).startswith(fold(headline)) and len(headline.split()) > 2
    return headline if is_cleaner or (fold(stated) in fold(headline) and len(stated.split()) < 3) else stated


def _shop_signals(regions: Regions) -> Signals:
    document, entity, box = regions.document, regions.entity, regions.buy_box
    open_graph = document.meta.get("og:type", "").lower()
    first = headlines.first_clause(regions.headline)
    is_lodging = _says(first, "lodging") and headlines.looks_like_name(first)
    stays = word_pattern("subject", "stay").findall(document.text[:30_000].lower()) if is_lodging else []
    has_code = not {"sku", "brand", "gtin13", "mpn"}.isdisjoint(entity)
    return {
        "shop": 1,
        "declares_the_thing": bool(entity),
        "declares_a_venue": bool(of_type([entity], *declared.VENUE_TYPES)),
        "declares_a_range_of_offers": "offerCount" in child(entity, "offers") and not has_code,
        "open_graph_product": bool(re.fullmatch(r"(?:\w+:)?(?:product(?:\.item)?|hotel)", open_graph)),
        "open_graph_article": open_graph == "article",
        "declares_an_article": declared.declares_an_article(document),
        "address_of_a_product": bool(_PRODUCT_PATH.search(document.path)),
        "hotel_page": len(set(stays)) > 1,
        "cart_at_the_heading": box.has_cart_at_heading,
        "button_and_cart": box.has_cart,
        "many_buttons": len(box.buttons) > 3 and not entity,
        "headline_of_a_list": headlines.announces_list(regions.headline),
        "headline_is_a_name": headlines.looks_like_name(regions.headline) and " " in regions.headline,
    }


def _review_signals(regions: Regions) -> Signals:
    """The author tells of trying the thing and passes judgement on it, where news reports what others said."""
    document, entity, headline, prose = regions.document, regions.entity, regions.headline, regions.prose[:8000]
    counts = Counter(re.findall(r"\w+", prose.lower()))
    reports = sum(counts[word] for word in words("subject", "reporting"))
    filing = f"{document.title[:300]} {headline} {document.meta.get('article:section', '')}"
    filing = filing.replace(document.site_name or "\0", "")
    headings = {block.text.casefold() for block in regions.blocks if block.box.level}
    name = headlines.tidy(headlines.first_clause(headline))
    is_bare_name = headlines.looks_like_name(name) and " " in name and name in prose
    kickers = (block.text for block in regions.blocks[:6] if len(block.text) < 60 and block.text != headline)
    return {
        "review": 1,
        "announced": _is_announced(regions),
        "address_of_a_review": bool(_REVIEW_PATH.search(document.path)),
        "declares_a_review": bool(entity) and "itemReviewed" in declared.editorial_review(document, entity),
        "but_at_a_products_address": bool(_PRODUCT_PATH.search(document.path)),
        "but_beside_a_cart": regions.buy_box.has_cart,
        "filed_under_reviews": _says(filing, "reviews") and not regions.buy_box.has_cart,
        "labelled_a_review": _says(" | ".join(kickers), "review", "reviews"),
        "trial_in_the_headline": _says(headline, "trial", "trial_in_headline"),
        "verdict_heading": not headings.isdisjoint((*words("subject", "verdict"), *words("pros_cons", "cons"))),
        "shows_a_score": bool(_SCORE.search(document.text)),
        "bare_name_of_a_venue": is_bare_name and _says(f"{filing} {prose[:400]}", "lodging", "eatery"),
        "tells_of_a_trial": _says(prose, "trial"),
        "judgements": math.log1p(sum(min(counts[word], 2) for word in words("subject", "judging"))),
        "reports_what_others_said": math.log1p(1000 * reports / (len(prose) + 500)),
    }


def _is_announced(regions: Regions) -> bool:
    """The page calls itself a review."""
    titles = regions.headline, regions.document.own_title, regions.document.meta.get("og:title", "")
    return any(map(headlines.announces_review, titles))


def _says(text: str, *purposes: str) -> bool:
    return any(word_pattern("subject", purpose).search(text) for purpose in purposes)
