"""The items that a page declares in its structured data, to be merged with what it shows of them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import urljoin

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.declared import offer_prices
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.ratings.quotes import entity_ratings
from research_assets.kinds.shopping.reading.roundups.setting import WordCases
from research_assets.kinds.shopping.reading.roundups.signals import spelling_signals
from research_assets.kinds.shopping.reading.roundups.spellings import read_title
from research_assets.kinds.shopping.reading.scorer import score, shipped_weights
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.structured_data import Entity, child, children, of_type, string, values

_THINGS, _NOT_THINGS = words("roundups", "thing_types"), words("roundups", "other_types")
_ATTACHED = ("isRelatedTo", "isSimilarTo", "hasVariant", "isAccessoryOrSparePartFor", "publisher", "seller")
_ADDRESS_PARTS = ("streetAddress", "postalCode", "addressLocality", "addressRegion", "addressCountry")
_SPECIFICATIONS = {"servesCuisine": "Cuisine", "priceRange": "Price band", "color": "Colour", "material": "Material"}
_SAME: dict[str, Callable[[Any], object]] = {
    "prices": lambda price: (price.amount, price.currency),
    "ratings": lambda rating: round(rating.value / rating.scale, 3),
    "passages": str,
    "features": str,
}
_MAX_ITEMS, _MIN_SPELLING = 200, -1.2


def declared_items(document: ParsedPage) -> list[Item]:
    """The members of the page's longest `ItemList`, or else the things that it describes side by side."""
    entities = document.entities
    lists = [_members(entity) for entity in of_type(entities, "ItemList", "OfferCatalog")]
    attached = {id(o) for e in entities for key in (*_ATTACHED, "item", "itemListElement") for o in children(e, key)}
    reviews = {id(child(review, "itemReviewed")): review for review in of_type(entities, "Review")}
    loose = [reviews.get(id(thing), thing) for thing in of_type(entities, *_THINGS) if id(thing) not in attached]
    for members in (*sorted(lists, key=len, reverse=True), loose):
        things = [{"review": m, **its} if (its := child(m, "itemReviewed")) else m for m in members[:_MAX_ITEMS]]
        named = [(name, thing) for thing in things if (name := _name_of(thing))]
        if len(dict(named)) > 1 and 2 * len(named) > len(things):
            return [
                described(name, thing, document).model_copy(
                    update={"prices": offer_prices(thing, document), "ratings": entity_ratings(thing, document)}
                )
                for name, thing in named
            ]
    return []


def described(name: str, entity: Entity, document: ParsedPage) -> Item:
    """What an entity says of a thing, apart from its prices and ratings."""
    description = string(entity, "description")
    address = dict.fromkeys(filter(None, (string(child(entity, "address"), part) for part in _ADDRESS_PARTS)))
    return Item(
        name=name,
        pros=_notes(child(entity, "review"), "positiveNotes") or _notes(entity, "positiveNotes"),
        cons=_notes(child(entity, "review"), "negativeNotes") or _notes(entity, "negativeNotes"),
        passages=[description] if description and "<" not in description else [],
        features=list(_features(entity)),
        url=absolute_url(string(entity, "url"), document.url),
        address=", ".join(address) or string(entity, "address"),
        image=absolute_url(string(child(entity, "image"), "url") or string(entity, "image"), document.url),
    )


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


def _name_of(member: Entity) -> str | None:
    """The name in its title. Unless its type says that it is a thing, its spelling must."""
    name = next((each.name for each in read_title(string(member, "name") or "").spellings if each.cut == "part"), "")
    signals = spelling_signals(name, WordCases([])) | {"base": 0, "one_word": 0}
    return name if of_type([member], *_THINGS) or score(signals, shipped_weights()["name"]) > _MIN_SPELLING else None


def _members(listing: Entity) -> list[Entity]:
    if of_type([listing], "BreadcrumbList") or word_pattern("roundups", "asides").search(string(listing, "name") or ""):
        return []
    elements = sorted(children(listing, "itemListElement"), key=lambda each: (string(each, "position") or "").zfill(6))
    members = [{**element, **(child(element, "item") or child(element, "itemOffered"))} for element in elements]
    return [member for member in members if not of_type([member], *_NOT_THINGS)]


def _notes(entity: Entity, key: str) -> list[str]:
    notes = values(child(entity, key), "itemListElement") or values(entity, key)
    return [text for note in notes if (text := string({"note": note}, "note"))]


def _features(entity: Entity) -> Iterator[str]:
    """An amenity that the thing lacks reads "Pool: no"."""
    named = [each for key in ("amenityFeature", "additionalProperty", "featureList") for each in values(entity, key)]
    plain = _SPECIFICATIONS | {"petsAllowed": "Pets allowed"}
    named += [{"name": label, "value": entity[key]} for key, label in plain.items() if values(entity, key)]
    named += [{"name": "Stars", "value": s} for s in values(child(entity, "starRating"), "ratingValue")]
    for feature in (each if isinstance(each, dict) else {"name": each} for each in named):
        value = string(feature, "value") or ("no" if False in values(feature, "value") else "yes")
        value = {"false": "no", "0": "no", "true": "", "yes": ""}.get(value.rpartition("/")[2].casefold(), value)
        if name := string(feature, "name"):
            yield f"{name}: {value} {string(feature, 'unitText') or ''}".strip() if value else name
