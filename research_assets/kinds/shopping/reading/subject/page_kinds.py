"""The signs that a page sells one thing, or reviews one. The ranker weighs them against each other."""

import math
import re
from collections import Counter

from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.structured import Entity, child, of_type
from research_assets.kinds.shopping.reading.subject import headlines
from research_assets.kinds.shopping.reading.subject.buy_box import BuyBox
from research_assets.kinds.shopping.reading.subject.entities import VENUE_TYPES, declares_an_article, editorial_review
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.markup import HEADINGS

_PRODUCT_PATH = re.compile(r"/(?:dp|gp/product|p|ip|itm|item|products?|produkt|produit|producto)/[^/]")
_REVIEW_PATH = re.compile(r"(?<![a-z])(?:review|testbericht|analisis)(?![a-z])|/(?:[\w-]{0,30}reviews|tests?)/[^/]")


def shop_signals(regions: Regions, entity: Entity, box: BuyBox) -> Signals:
    document = regions.document
    open_graph = document.meta.get("og:type", "").lower()
    has_code = not {"sku", "brand", "gtin13", "mpn"}.isdisjoint(entity)
    return {
        "shop": 1,
        "declares_the_thing": bool(entity),
        "declares_its_offers": "offers" in entity,
        "declares_a_venue": bool(of_type([entity], *VENUE_TYPES)),
        "declares_a_range_of_offers": "offerCount" in child(entity, "offers") and not has_code,
        "open_graph_product": bool(re.fullmatch(r"(?:\w+:)?(?:product(?:\.item)?|hotel)", open_graph)),
        "open_graph_article": open_graph == "article",
        "declares_an_article": declares_an_article(document),
        "address_of_a_product": bool(_PRODUCT_PATH.search(headlines.url_path(document.url))),
        "hotel_page": is_hotel_page(regions),
        "cart_at_the_heading": box.has_cart_at_heading,
        "button_and_cart": box.has_cart,
        "many_buttons": len(box.buttons) > 3 and not entity,
        "headline_of_a_list": headlines.announces_list(regions.headline),
        "headline_is_a_name": headlines.looks_like_name(regions.headline) and " " in regions.headline,
        "headline_says_buy": bool(word_pattern("subject", "shop_prefix").match(regions.headline)),
    }


def review_signals(regions: Regions, entity: Entity, box: BuyBox) -> Signals:
    """The author tells of trying the thing and passes judgement on it, where news reports what others said."""
    document, headline, prose = regions.document, regions.headline, regions.prose[:8000]
    counts = Counter(re.findall(r"\w+", prose.lower()))
    reports = sum(counts[word] for word in words("subject", "reporting"))
    filing = f"{document.title[:300]} {headline} {document.meta.get('article:section', '')}"
    filing = filing.replace(document.site_name or "\0", "")
    headings = {heading.text().strip().casefold() for heading in document.tree.css(",".join(HEADINGS))[:100]}
    name = headlines.tidy(next(iter(headlines.clauses(headline)), ""))
    is_bare_name = headlines.looks_like_name(name) and " " in name and name in prose
    kickers = (block.text for block in regions.blocks[:6] if len(block.text) < 60 and block.text != headline)
    return {
        "review": 1,
        "announced": is_announced(regions),
        "address_of_a_review": bool(_REVIEW_PATH.search(headlines.url_path(document.url))),
        "declares_a_review": bool(entity) and "itemReviewed" in editorial_review(document, entity),
        "but_at_a_products_address": bool(_PRODUCT_PATH.search(headlines.url_path(document.url))),
        "but_beside_a_cart": box.has_cart,
        "filed_under_reviews": _says(filing, "reviews") and not box.has_cart,
        "labelled_a_review": _says(" | ".join(kickers), "review", "reviews"),
        "trial_in_the_headline": _says(headline, "trial", "trial_in_headline"),
        "news_in_the_headline": _says(headline, "news"),
        "verdict_heading": not headings.isdisjoint((*words("subject", "verdict"), *words("pros_cons", "cons"))),
        "shows_a_score": bool(
            re.search(r"(?<![\d/])\d[\d.,]*(?: ?/ ?| out of )(?:5|10|100)(?![\d/])|★", document.text)
        ),
        "bare_name_of_a_venue": is_bare_name and _says(f"{filing} {prose[:400]}", "lodging", "eatery"),
        "tells_of_a_trial": _says(prose, "trial"),
        "judgements": math.log1p(sum(min(counts[word], 2) for word in words("subject", "judging"))),
        "reports_what_others_said": math.log1p(1000 * reports / (len(prose) + 500)),
    }


def is_announced(regions: Regions) -> bool:
    """The page calls itself a review."""
    titles = regions.headline, regions.title, regions.document.meta.get("og:title", "")
    return any(map(headlines.announces_review, titles))


def is_hotel_page(regions: Regions) -> bool:
    first = next(iter(headlines.clauses(regions.headline)), "")
    if not (_says(first, "lodging") and headlines.looks_like_name(first)):
        return False
    return len({sign.lower() for sign in word_pattern("subject", "stay").findall(regions.document.text[:30_000])}) >= 2


def _says(text: str, *purposes: str) -> bool:
    return any(word_pattern("subject", purpose).search(text) for purpose in purposes)
