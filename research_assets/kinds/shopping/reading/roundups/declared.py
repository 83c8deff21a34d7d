"""The items that a page declares in its structured data."""

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading import structured
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.ratings import entity_ratings
from research_assets.kinds.shopping.reading.roundups.facts import absolute_url
from research_assets.kinds.shopping.reading.roundups.signals import is_name
from research_assets.kinds.shopping.reading.roundups.spellings import read_title
from research_assets.kinds.shopping.reading.structured import Entity, child, children, of_type, string, values
from research_assets.kinds.shopping.reading.subject.offers import offer_prices
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words

_THINGS, _NOT_THINGS = words("roundups", "thing_types"), words("roundups", "other_types")
_ATTACHED = ("isRelatedTo", "isSimilarTo", "hasVariant", "isAccessoryOrSparePartFor", "publisher", "seller")
_ADDRESS_PARTS = ("streetAddress", "postalCode", "addressLocality", "addressRegion")
_MAX_ITEMS = 200


def declared_items(document: ParsedPage) -> list[Item]:
    """The members of the page's longest `ItemList`, or else the things that it describes side by side."""
    entities = document.entities
    lists = [_members(entity) for entity in of_type(entities, "ItemList", "OfferCatalog")]
    attached = {id(o) for e in entities for key in (*_ATTACHED, "item", "itemListElement") for o in children(e, key)}
    reviews = {id(child(review, "itemReviewed")): review for review in of_type(entities, "Review")}
    loose = [reviews.get(id(thing), thing) for thing in of_type(entities, *_THINGS) if id(thing) not in attached]
    for things in (*sorted(lists, key=len, reverse=True), loose):
        items = [item for thing in things[:_MAX_ITEMS] if (item := _item(thing, document))]
        if len({item.name for item in items}) > 1 and 2 * len(items) > len(things[:_MAX_ITEMS]):
            return items
    return []


def _members(listing: Entity) -> list[Entity]:
    if of_type([listing], "BreadcrumbList") or word_pattern("roundups", "asides").search(string(listing, "name") or ""):
        return []
    elements = sorted(children(listing, "itemListElement"), key=lambda each: (string(each, "position") or "").zfill(6))
    members = [{**element, **(child(element, "item") or child(element, "itemOffered"))} for element in elements]
    return [member for member in members if not of_type([member], *_NOT_THINGS)]


def _item(entity: Entity, document: ParsedPage) -> Item | None:
    if reviewed := child(entity, "itemReviewed"):
        entity = {"review": entity, **reviewed}
    name = next((each.name for each in read_title(string(entity, "name") or "").spellings if each.cut == "part"), None)
    if name is None or not (of_type([entity], *_THINGS) or is_name(name)):
        return None
    amenities = (each for each in children(entity, "amenityFeature") if str(each.get("value")).lower() != "false")
    address = (string(child(entity, "address"), part) for part in _ADDRESS_PARTS)
    return Item(
        name=name,
        prices=offer_prices(entity, document),
        ratings=entity_ratings(entity, document),
        pros=_notes(child(entity, "review"), "positiveNotes") or _notes(entity, "positiveNotes"),
        cons=_notes(child(entity, "review"), "negativeNotes") or _notes(entity, "negativeNotes"),
        passages=list(filter(None, [string(entity, "description")])),
        features=[*filter(None, (string(each, "name") for each in amenities)), *structured.declared_values(entity)],
        url=absolute_url(string(entity, "url"), document.url),
        address=", ".join(filter(None, address)) or string(entity, "address"),
        image=absolute_url(structured.picture_of(entity), document.url),
    )


def _notes(entity: Entity, key: str) -> list[str]:
    notes = values(child(entity, key), "itemListElement") or values(entity, key)
    return [text for note in notes if (text := string({"note": note}, "note"))]
