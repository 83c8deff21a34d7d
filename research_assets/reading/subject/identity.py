"""Decides whether a page is about one thing, what kind of page it is, and what the thing is called."""

import re
from dataclasses import dataclass
from typing import Literal

from research_assets.reading.folding import fold
from research_assets.reading.lines import HEADINGS
from research_assets.reading.structured import Entity, child, children, of_type, string
from research_assets.reading.subject.headlines import (
    announces_list,
    announces_review,
    clauses,
    is_home_page,
    looks_like_name,
    recurring_name,
    reviewed_name,
    tidy,
    url_path,
)
from research_assets.reading.subject.outline import Outline
from research_assets.reading.word_lists import word_pattern, words

Kind = Literal["shop", "review", "pricing"]
_GOODS = (
    *("Product", "ProductGroup", "ProductModel", "IndividualProduct", "Book", "Car", "Vehicle", "VideoGame", "Course"),
    *("SoftwareApplication", "WebApplication", "MobileApplication"),
)
_VENUES = (
    *("Hotel", "LodgingBusiness", "Resort", "Hostel", "Motel", "BedAndBreakfast", "Campground", "VacationRental"),
    *("Apartment", "Accommodation", "Restaurant", "FoodEstablishment", "CafeOrCoffeeShop", "BarOrPub"),
)
_BUSINESSES = ("LocalBusiness", "Organization", "Service", "TouristAttraction", "Movie")
_ARTICLES = ("Article", "NewsArticle", "BlogPosting", "HowTo", "Recipe")
_CART_CONTROLS = ",".join(
    f"{tag}[{attribute}*={name} i]"
    for tag in ("button", "input")
    for attribute in ("id", "name", "class")
    for name in ("add-to-cart", "addtocart", "add_to_cart", "add-to-bag", "add-to-basket", "addtobasket")
)


@dataclass(frozen=True)
class Identity:
    kind: Kind
    name: str
    entity: Entity
    """The thing in the page's structured data, or an empty entity."""
    is_certain: bool
    """If not, a list of items on the page is the better reading of it."""


def identify(outline: Outline) -> Identity | None:
    entity = _main_entity(outline)
    identity = _pricing_page(outline) or _review_page(outline, entity) or _shop_page(outline, entity)
    return identity if identity and identity.name else None


def editorial_review(outline: Outline, entity: Entity) -> Entity:
    """The page's own `Review`, as opposed to those of its customers."""
    reviews = [r for r in of_type(outline.document.entities, "Review", "CriticReview", "ReviewNewsArticle")]
    of_users = children(entity, "review") if len(children(entity, "review")) > 1 else []
    own = [review for review in reviews[:200] if not any(review is other for other in of_users)]
    scores = {string(child(review, "reviewRating"), "ratingValue") for review in own} - {None}
    if len(own) > 3 or len(scores) > 1:
        return {}
    return next((review for review in own if "reviewRating" in review), own[0] if own else {})


def _word_set(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text[:300])))


def _share_in_headline(name: str, outline: Outline) -> float:
    named, headed = _word_set(name), _word_set(outline.headline)
    shared = len(named & (headed | _word_set(outline.title)))
    return max(shared / max(len(named), 1), len(named & headed) / len(headed) - 0.1 if len(headed) > 1 else 0)


def _main_entity(outline: Outline) -> Entity:
    """The entity that the headline names. The others belong to carousels, or describe the site's owner."""
    entities = outline.document.entities
    things = of_type(entities, *_GOODS, *_VENUES)
    if word_pattern("subject", "reviews").search(f"{outline.headline} {outline.title}"):
        things += [business for business in of_type(entities, *_BUSINESSES) if "aggregateRating" in business]
    things += [child(review, "itemReviewed") for review in of_type(entities, "Review")[:3]]
    scored = [(_share_in_headline(string(thing, "name") or "", outline), thing) for thing in things[:200] if thing]
    share, best = max(scored, key=lambda pair: (round(pair[0], 1), "aggregateRating" in pair[1]), default=(0, {}))
    if len(scored) == 1 and of_type([best], *_GOODS) and "offers" in best and not of_type(entities, *_ARTICLES):
        return best
    names = {string(thing, "name") for _, thing in scored}
    # On a listing, many products share some words with the heading and none has them all.
    if len(names) > 3 and len(_word_set(string(best, "name") or "") - _word_set(outline.headline + " " + outline.title)) > 1:
        return {}
    return best if share >= 0.6 else {}


def _pricing_page(outline: Outline) -> Identity | None:
    pricing = word_pattern("subject", "pricing")
    last_step = url_path(outline.document.url).rstrip("/").rpartition("/")[2].partition(".")[0]
    in_url = bool(pricing.fullmatch(last_step.replace("-", " ")))
    parts = clauses(outline.document.title)
    in_title = bool(parts) and re.search(r"\bpricing\b", parts[0], re.IGNORECASE) and len(parts[0].split()) <= 6
    if not (in_url or in_title) or announces_list(outline.title) or announces_review(outline.title):
        return None
    named = [tidy(part[: found.start()]) for part in parts if (found := pricing.search(part))]
    others = [part for part in reversed(parts) if not pricing.search(part) and len(part.split()) <= 3]
    candidates = [name for name in named if len(name.split()) <= 3 and _recurs(name, outline)]
    candidates += [outline.document.site_name or "", *others]
    return Identity("pricing", tidy(next(filter(None, candidates), "")), {}, is_certain=in_url)


def _recurs(name: str, outline: Outline) -> bool:
    """The word is a name, not an adjective as in "Simple pricing"."""
    in_url = bool(name) and fold(name.split()[0]) in outline.document.url.lower()
    return in_url or (bool(name) and outline.document.text.count(f" {name}") >= 2)


def _review_page(outline: Outline, entity: Entity) -> Identity | None:
    document = outline.document
    headlines = [outline.headline, outline.title, document.meta.get("og:title", "")]
    if announces_list(outline.headline) or (_is_for_sale(outline, entity) and _buy_buttons(outline)):
        return None
    is_announced = any(map(announces_review, headlines))
    review = editorial_review(outline, entity)
    is_marked_up = "itemReviewed" in review and bool(entity) and not _is_for_sale(outline, entity) and not of_type([entity], *_VENUES)
    if not (is_announced or is_marked_up or _reads_like_review(outline, entity)):
        return None
    stated = string(entity, "name") or ""
    names = [reviewed_name(stated) or (tidy(stated) if looks_like_name(stated) else None)]
    names += map(reviewed_name, headlines)
    name = next(filter(None, names), None) or recurring_name(" | ".join(headlines[:2]), document.text)
    if not name and looks_like_name(first := next(iter(clauses(outline.headline)), "")):
        name = tidy(first)
    # "Kettle review 2024" and "Wasserkocher Test" head round-ups too.
    is_one_thing = bool(entity) or (name is not None and _is_proper_name(name, document.text))
    return Identity("review", name or "", entity, is_certain=is_announced and is_one_thing)


def _is_proper_name(name: str, text: str) -> bool:
    first = name.split()[0]
    return (len(name.split()) > 1 or " review" in text) and text.count(f" {first}") > text.count(f" {first.lower()} ")


def _reads_like_review(outline: Outline, entity: Entity) -> bool:
    path = url_path(outline.document.url)
    if word_pattern("subject", "not_a_review").search(outline.headline) or is_home_page(outline.document.url):
        return False
    if _is_for_sale(outline, entity) or of_type([entity], *_VENUES):
        return False
    if re.search(r"(?<![a-z])(?:review|testbericht|analisis)(?![a-z])|/(?:reviews|tests?)/[^/]*-", path):
        return True
    if word_pattern("subject", "trial").search(outline.headline):
        return True
    if word_pattern("subject", "reviews").search(outline.headline) and (entity or "/5" in outline.document.text):
        return True
    verdicts = words("subject", "verdict")
    return any(h.text().strip().casefold() in verdicts for h in outline.document.tree.css(",".join(HEADINGS))[:100])


def _is_for_sale(outline: Outline, entity: Entity) -> bool:
    is_article = outline.document.meta.get("og:type") == "article" or of_type(outline.document.entities, *_ARTICLES)
    return "offers" in entity and not is_article


def _buy_buttons(outline: Outline) -> int:
    phrases = set(words("subject", "buy"))
    labelled = sum(len(line) < 40 and line.casefold().strip(" +!.") in phrases for line in outline.document.text.split("\n"))
    return labelled or len({control.mem_id for control in outline.document.tree.css(_CART_CONTROLS)})


def _shop_page(outline: Outline, entity: Entity) -> Identity | None:
    document = outline.document
    stated = tidy(string(entity, "name") or "")
    if entity and of_type([entity], *_VENUES) and not announces_list(outline.headline):
        return Identity("shop", stated, entity, is_certain=not of_type(document.entities, *_ARTICLES))
    if is_home_page(document.url):
        return None
    name = _goods_name(outline, stated)
    buttons = _buy_buttons(outline)
    if announces_list(outline.headline) and not (buttons and _is_for_sale(outline, entity)):
        return None
    if entity:
        is_range = "offerCount" in child(entity, "offers") and not {"sku", "brand", "gtin13", "mpn"} & set(entity)
        return Identity("shop", name, entity, is_certain=not is_range)
    og_type = document.meta.get("og:type", "").lower()
    has_price_meta = "product:price:amount" in document.meta or "og:price:amount" in document.meta
    if has_price_meta or re.fullmatch(r"(?:\w+:)?(?:product(?:\.item)?|hotel)", og_type):
        return Identity("shop", name, {}, is_certain=has_price_meta or buttons <= 3)
    if og_type == "article" and not buttons or of_type(document.entities, *_ARTICLES):
        return None
    if _is_hotel_page(outline):
        return Identity("shop", tidy(clauses(outline.headline)[0]), {}, is_certain=False)
    if buttons or re.search(r"/(?:dp|p|ip|itm|item|products?|produkt|produit|producto)/.", url_path(document.url)):
        return Identity("shop", name, {}, is_certain=0 < buttons <= 2 and outline.heading is not None)
    return None


def _goods_name(outline: Outline, stated: str) -> str:
    """Structured names often carry the site's name or a variant's code, so an agreeing heading is cleaner."""
    if outline.heading is None or not stated:
        return stated or tidy(outline.headline)
    headline = tidy(outline.headline)
    return headline if headline in stated and 2 * len(headline) > len(stated) else stated


def _is_hotel_page(outline: Outline) -> bool:
    first = next(iter(clauses(outline.headline)), "")
    names_one = word_pattern("subject", "lodging").search(first)
    signs = {sign.casefold() for sign in word_pattern("subject", "stay").findall(outline.document.text[:30_000])}
    return bool(names_one) and looks_like_name(first) and len(signs) >= 2
