"""The items that a page declares in its structured data."""

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.ratings import entity_ratings
from research_assets.kinds.shopping.reading.roundups.facts import absolute_url
from research_assets.kinds.shopping.reading.roundups.signals import is_name
from research_assets.kinds.shopping.reading.roundups.spellings import read_title
from research_assets.kinds.shopping.reading.structured import (
    Entity,
    child,
    children,
    declared_values,
    of_type,
    picture_of,
    string,
    values,
)
from research_assets.kinds.shopping.reading.subject.offers import offer_prices
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_THINGS = (
    *("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Vehicle", "Car", "Book", "Course", "Service"),
    *("Hotel", "Resort", "Hostel", "Motel", "BedAndBreakfast", "Campground", "LodgingBusiness", "VacationRental"),
    *("Restaurant", "CafeOrCoffeeShop", "BarOrPub", "Bakery", "Winery", "FoodEstablishment", "TouristAttraction"),
    *("SoftwareApplication", "WebApplication", "MobileApplication", "LocalBusiness", "MovingCompany", "TouristTrip"),
)
_NOT_THINGS = (
    *("Article", "NewsArticle", "BlogPosting", "WebPage", "CollectionPage", "Question", "HowToStep", "Recipe"),
    *("VideoObject", "ImageObject", "SiteNavigationElement", "Person"),
)
_ASIDE = word_pattern("roundups", "asides")
_ADDRESS_PARTS = ("streetAddress", "postalCode", "addressLocality", "addressRegion")
_MAX_ITEMS = 200


def declared_items(document: ParsedPage) -> list[Item]:
    """The members of the page's longest `ItemList`, or else the things that it describes side by side."""
    lists = [_members(entity) for entity in of_type(document.entities, "ItemList", "OfferCatalog") if _is_main(entity)]
    for entities in (*sorted(lists, key=len, reverse=True), _free_standing(document)):
        items = [item for entity in entities[:_MAX_ITEMS] if (item := _item(entity, document))]
        if len({item.name for item in items}) > 1 and 2 * len(items) > len(entities[:_MAX_ITEMS]):
            return items
    return []


def _is_main(listing: Entity) -> bool:
    return not of_type([listing], "BreadcrumbList") and not _ASIDE.search(string(listing, "name") or "")


def _members(listing: Entity) -> list[Entity]:
    elements = sorted(children(listing, "itemListElement"), key=_position)
    members = [{**element, **(child(element, "item") or child(element, "itemOffered"))} for element in elements]
    members = [_reviewed(member) for member in members]
    return [member for member in members if not of_type([member], *_NOT_THINGS)]


def _position(element: Entity) -> int:
    position = string(element, "position") or ""
    return int(position) if position.isdecimal() and len(position) < 6 else 0


def _reviewed(entity: Entity) -> Entity:
    """A review in a list stands for the thing that it reviews."""
    thing = child(entity, "itemReviewed")
    return {"review": entity, **thing} if thing else entity


def _free_standing(document: ParsedPage) -> list[Entity]:
    attached = {
        id(other)
        for entity in document.entities
        for key in ("isRelatedTo", "isSimilarTo", "hasVariant", "isAccessoryOrSparePartFor", "publisher", "seller")
        for other in children(entity, key)
    }
    for listing in of_type(document.entities, "ItemList"):
        if not _is_main(listing):
            elements = children(listing, "itemListElement")
            attached.update(id(other) for element in elements for other in (element, child(element, "item")))
    reviews = {id(child(review, "itemReviewed")): review for review in of_type(document.entities, "Review")}
    things = (thing for thing in of_type(document.entities, *_THINGS) if id(thing) not in attached)
    return [_reviewed(reviews.get(id(thing), thing)) for thing in things]


def _item(entity: Entity, document: ParsedPage) -> Item | None:
    stated = string(entity, "name") or ""
    name = next((spelling.name for spelling in read_title(stated).spellings if spelling.cut == "part"), None)
    if name is None or not (of_type([entity], *_THINGS) or is_name(name)):
        return None
    review = child(entity, "review")
    description = string(entity, "description")
    return Item(
        name=name,
        prices=offer_prices(entity, document),
        ratings=entity_ratings(entity, document),
        pros=_notes(review, "positiveNotes") or _notes(entity, "positiveNotes"),
        cons=_notes(review, "negativeNotes") or _notes(entity, "negativeNotes"),
        passages=[description] if description else [],
        features=[*_amenities(entity), *declared_values(entity)],
        url=absolute_url(string(entity, "url"), document.url),
        address=_address(entity),
        image=absolute_url(picture_of(entity), document.url),
    )


def _notes(entity: Entity, key: str) -> list[str]:
    notes = values(child(entity, key), "itemListElement") or values(entity, key)
    return [text for note in notes if (text := string({"note": note}, "note"))]


def _amenities(entity: Entity) -> list[str]:
    present = (each for each in children(entity, "amenityFeature") if str(each.get("value")).lower() != "false")
    return [name for amenity in present if (name := string(amenity, "name"))]


def _address(entity: Entity) -> str | None:
    parts = (string(child(entity, "address"), part) for part in _ADDRESS_PARTS)
    return ", ".join(filter(None, parts)) or string(entity, "address")
