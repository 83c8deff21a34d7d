"""Decides whether a page is about one thing, what kind of page it is, and what the thing is called."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Literal

from research_assets.reading.folding import fold
from research_assets.reading.lines import HEADINGS
from research_assets.reading.money import find_prices
from research_assets.reading.structured import Entity, child, string
from research_assets.reading.subject.buy_box import find_buy_box
from research_assets.reading.subject.entities import (
    editorial_review,
    is_article,
    is_for_sale,
    is_venue,
    main_entity,
)
from research_assets.reading.subject.headlines import (
    announces_list,
    announces_review,
    clauses,
    is_home_page,
    looks_like_name,
    reviewed_name,
    tidy,
    url_path,
)
from research_assets.reading.subject.outline import Outline
from research_assets.reading.subject.prices import subject_prices
from research_assets.reading.subject.review_names import name_of_reviewed, recurring_name
from research_assets.reading.word_lists import word_pattern, words
from research_assets.schema.page import Price

Kind = Literal["shop", "review", "pricing"]
_PRODUCT_PATH = re.compile(r"/(?:dp|gp/product|p|ip|itm|item|products?|produkt|produit|producto)/[^/]")
_REVIEW_PATH = re.compile(r"(?<![a-z])(?:review|testbericht|analisis)(?![a-z])|/(?:[\w-]{0,30}reviews|tests?)/[^/]*-")
_FIRST_PERSON = re.compile(r"\b(?:I|my|[Ww]e (?:had|went|were|visited|booked)|[Ii]ch|j'ai)\b")
_PRICE_REACH = 1500


@dataclass(frozen=True)
class Identity:
    kind: Kind
    name: str
    entity: Entity
    """The thing in the page's structured data, or an empty entity."""
    is_certain: bool
    """If not, a list of items on the page is the better reading of it."""
    prices: list[Price] = field(default_factory=list)
    """What a shop page asks, which is also the best sign that it is one."""


def identify(outline: Outline) -> Identity | None:
    entity = main_entity(outline)
    identity = _pricing_page(outline) or _review_page(outline, entity) or _shop_page(outline, entity)
    return identity if identity and identity.name else None


def _pricing_page(outline: Outline) -> Identity | None:
    pricing = word_pattern("subject", "pricing")
    last_step = url_path(outline.document.url).rstrip("/").rpartition("/")[2].partition(".")[0]
    in_url = bool(pricing.fullmatch(last_step.replace("-", " ")))
    parts = clauses(outline.document.title)
    in_title = bool(parts) and re.search(r"\bpricing\b", parts[0], re.IGNORECASE) and len(parts[0].split()) <= 6
    is_other_genre = announces_list(outline.title) or announces_review(outline.title) or _is_advice(outline)
    if not (in_url or in_title) or is_other_genre:
        return None
    named = [tidy(part[: found.start()]) for part in parts if (found := pricing.search(part))]
    candidates = [name for name in named if 0 < len(name.split()) <= 3 and _is_vendor(name, outline)]
    if in_url or not is_article(outline.document):
        others = [part for part in reversed(parts) if not pricing.search(part) and len(part.split()) <= 3]
        host = re.search(r"//(?:www\.)?([^./:]+)\.", outline.document.url)
        candidates += [outline.document.site_name or "", *others, host[1].capitalize() if host else ""]
    return Identity("pricing", tidy(next(filter(None, candidates), "")), {}, is_certain=in_url or bool(candidates))


def _is_vendor(name: str, outline: Outline) -> bool:
    """The word is a name, not an adjective as in "Simple pricing"."""
    host = outline.document.url.partition("//")[2].partition("/")[0]
    return fold(name.split()[0]) in host or outline.document.text.count(f" {name} ") >= 2


def _is_advice(outline: Outline) -> bool:
    return bool(word_pattern("subject", "not_a_review").search(outline.headline))


def _review_page(outline: Outline, entity: Entity) -> Identity | None:
    document = outline.document
    if announces_list(outline.headline) or _is_advice(outline) or is_home_page(document.url):
        return None
    headlines = [outline.headline, outline.title, document.meta.get("og:title", "")]
    is_announced = any(map(announces_review, headlines))
    if is_for_sale(entity, document) and (not is_announced or _quotes_prices(outline)):
        return None
    is_marked_up = bool(entity) and "itemReviewed" in editorial_review(document, entity)
    if not is_announced and is_venue(entity) and not (is_marked_up and is_article(document)):
        return None
    stated = string(entity, "name") or ""
    name = reviewed_name(stated) or (tidy(stated) if looks_like_name(stated) else None)
    if is_announced or is_marked_up or _is_filed_as_review(outline):
        slug = re.sub(r"[\W_]+", " ", url_path(document.url).rstrip("/").rpartition("/")[2])
        name = name or name_of_reviewed([*headlines, slug], outline.prose) or _bare_name(outline.headline)
    elif _reads_like_review(outline):
        name = name or recurring_name(f"{outline.headline} | {outline.title}", outline.prose)
    else:
        return None
    # "Kettle reviews" and "Wasserkocher Test" head round-ups too.
    is_one_thing = bool(entity) or bool(name and len(name.split()) > 1 and recurring_name(name, outline.prose))
    return Identity("review", name, entity, is_certain=is_announced and is_one_thing) if name else None


def _quotes_prices(outline: Outline) -> bool:
    """Shops and price comparisons promise a "review" in their titles too."""
    promises_price = word_pattern("subject", "price_label").search(outline.title) and not announces_review(
        outline.headline
    )
    return bool(promises_price or find_buy_box(outline.document).buy_buttons)


def _bare_name(headline: str) -> str | None:
    first = next(iter(clauses(headline)), "")
    return tidy(first) if looks_like_name(first) and not announces_review(first) else None


def _is_filed_as_review(outline: Outline) -> bool:
    """The address, the section or the title puts the page among reviews."""
    document = outline.document
    if _REVIEW_PATH.search(url_path(document.url)):
        return True
    filing = f"{document.title[:300]} {outline.headline} {document.meta.get('article:section', '')}"
    site = document.site_name or "\0"
    if word_pattern("subject", "reviews").search(filing.replace(site, "")):
        return not _PRODUCT_PATH.search(url_path(document.url)) and not _is_hotel_page(outline)
    # A guide heads its page on a hotel or a restaurant with the bare name.
    opening = f"{filing} {outline.prose[:400]}"
    is_on_venue = any(word_pattern("subject", purpose).search(opening) for purpose in ("lodging", "eatery"))
    return is_on_venue and _is_named_only(outline) and (is_article(document) or not _is_hotel_page(outline))


def _is_named_only(outline: Outline) -> bool:
    """The headline is a name and no more, as news never is."""
    name = _bare_name(outline.headline)
    return name is not None and len(name.split()) > 1 and name in outline.prose


def _reads_like_review(outline: Outline) -> bool:
    """The author tells of trying the thing, or ends on a verdict."""
    document = outline.document
    if _PRODUCT_PATH.search(url_path(document.url)):
        return False
    trial = word_pattern("subject", "trial")
    if trial.search(outline.headline):
        return True
    verdicts = {*words("subject", "verdict"), *words("pros_cons", "cons")}
    if any(heading.text().strip().casefold() in verdicts for heading in document.tree.css(",".join(HEADINGS))[:100]):
        return True
    if len(_FIRST_PERSON.findall(outline.prose[:8000])) >= 5 and _is_named_only(outline):
        return True
    return is_article(document) and len({phrase.lower() for phrase in trial.findall(outline.prose[:8000])}) >= 2


def _shop_page(outline: Outline, entity: Entity) -> Identity | None:
    document = outline.document
    is_list = announces_list(outline.headline)
    stated = tidy(string(entity, "name") or "")
    if is_venue(entity) and not is_list:
        return Identity("shop", stated, entity, not is_article(document), subject_prices(document))
    og_type = document.meta.get("og:type", "").lower()
    is_declared = "product:price:amount" in document.meta or re.fullmatch(
        r"(?:\w+:)?(?:product(?:\.item)?|hotel)", og_type
    )
    if is_home_page(document.url) or (is_list and not (is_for_sale(entity, document) and is_declared)):
        return None
    has_product_path = bool(_PRODUCT_PATH.search(url_path(document.url)))
    if is_article(document) and not (entity or is_declared or has_product_path or og_type == "article"):
        return None
    prices = subject_prices(document)
    if not entity and _is_hotel_page(outline) and not is_article(document):
        return Identity("shop", tidy(clauses(outline.headline)[0]), {}, False, prices)
    is_goods = (bool(entity) or has_product_path) and not is_article(document)
    if not (prices or is_goods or is_declared):
        return _priced_heading(outline)
    # A category page may describe itself as one product with a range of offers.
    is_range = "offerCount" in child(entity, "offers") and not {"sku", "brand", "gtin13", "mpn"} & set(entity)
    is_certain = (bool(entity) and not is_range) or _leads_with_price(outline, prices)
    return Identity("shop", _goods_name(outline, stated), entity, is_certain, prices)


def _priced_heading(outline: Outline) -> Identity | None:
    """A name with a price right below it. In Markdown, that may be all that is left of a shop."""
    name = tidy(outline.headline)
    if outline.heading is None or is_article(outline.document) or len(name.split()) < 2 or not looks_like_name(name):
        return None
    below = list(dropwhile(lambda line: line.text != outline.headline, outline.lines[:7]))[1:4]
    labels = (line.text for line in below if len(line.text) < 80 and not outline.is_in_teaser(line.block))
    price = next((price for label in labels for price in find_prices(label, outline.document.currency_hint)), None)
    sells_a_model = word_pattern("subject", "shop_prefix").match(outline.headline) and re.search(r"\d", name)
    return Identity("shop", name, {}, bool(sells_a_model), [price]) if price else None


def _leads_with_price(outline: Outline, prices: list[Price]) -> bool:
    """The price stands close below the heading, and not on one of a listing's cards."""
    layout = outline.document.layout
    start = layout.offset_of(outline.heading) if outline.heading else None
    if not prices or start is None or is_article(outline.document):
        return False
    offset = layout.text.find(prices[0].quote, start, start + _PRICE_REACH)
    return offset >= 0 and not outline.is_in_teaser(layout.element_at(offset))


def _goods_name(outline: Outline, stated: str) -> str:
    """Structured names often carry the site's name or a variant's code, so an agreeing heading is cleaner."""
    headline = tidy(outline.headline)
    if outline.heading is None or not stated:
        return stated or headline
    is_cleaner = fold(stated).startswith(fold(headline)) and len(headline.split()) > 2
    return headline if is_cleaner or (fold(stated) in fold(headline) and len(stated.split()) < 3) else stated


def _is_hotel_page(outline: Outline) -> bool:
    first = next(iter(clauses(outline.headline)), "")
    if not (word_pattern("subject", "lodging").search(first) and looks_like_name(first)):
        return False
    return (
        len({sign.casefold() for sign in word_pattern("subject", "stay").findall(outline.document.text[:30_000])}) >= 2
    )
