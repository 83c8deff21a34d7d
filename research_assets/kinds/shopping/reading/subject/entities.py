"""Picks the page's subject, and the page's own review of it, out of the structured data."""

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.heading import word_set
from research_assets.kinds.shopping.reading.structured import Entity, child, children, of_type, string
from research_assets.kinds.shopping.reading.subject.declarations import LODGING_TYPES, PRODUCT_TYPES, may_be_an_article
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_GOODS = (*PRODUCT_TYPES, "Course", "SoftwareApplication", "WebApplication", "MobileApplication")
_VENUES = (*LODGING_TYPES, "Restaurant", "FoodEstablishment", "CafeOrCoffeeShop", "BarOrPub")
_BUSINESSES = ("LocalBusiness", "Organization", "Service", "TouristAttraction", "Movie")
_MAX_ENTITIES = 200


def is_venue(entity: Entity) -> bool:
    return bool(of_type([entity], *_VENUES))


def is_for_sale(entity: Entity, document: ParsedPage) -> bool:
    return "offers" in entity and not may_be_an_article(document)


def main_entity(regions: Regions) -> Entity:
    """The entity that the headline names, if any. The others belong to carousels, or describe the site's owner."""
    document = regions.document
    things = of_type(document.entities, *_GOODS, *_VENUES)
    if len(things) == 1 and not is_venue(things[0]) and is_for_sale(things[0], document):
        return things[0]
    if word_pattern("subject", "reviews").search(f"{regions.headline} {regions.title}"):
        things += [business for business in of_type(document.entities, *_BUSINESSES) if "aggregateRating" in business]
    things += filter(None, (child(review, "itemReviewed") for review in of_type(document.entities, "Review")[:3]))
    headed = word_set(regions.headline)
    shown = headed | word_set(regions.title)

    def fit(thing: Entity) -> tuple[float, bool]:
        named = word_set(string(thing, "name") or "")
        covers_heading = len(named & headed) / len(headed) - 0.1 if len(headed) > 1 else 0
        return round(max(len(named & shown) / max(len(named), 1), covers_heading), 1), "aggregateRating" in thing

    best = max(things[:_MAX_ENTITIES], key=fit, default={})
    # On a listing, many products hold the heading's words, and each adds its own.
    is_one_of_many = len({string(thing, "name") for thing in things[:_MAX_ENTITIES]}) > 3
    if is_one_of_many and word_set(string(best, "name") or "") - shown:
        return {}
    return best if fit(best)[0] >= 0.6 else {}


def editorial_review(document: ParsedPage, entity: Entity) -> Entity:
    """The page's own `Review`, as opposed to those of its customers."""
    reviews = of_type(document.entities, "Review", "CriticReview", "ReviewNewsArticle")[:_MAX_ENTITIES]
    attached = children(entity, "review")
    of_users = {id(review) for review in attached} if len(attached) > 1 else set()
    own = [review for review in reviews if id(review) not in of_users]
    scores = {string(child(review, "reviewRating"), "ratingValue") for review in own} - {None}
    if len(own) > 3 or len(scores) > 1:
        return {}
    return next((review for review in own if "reviewRating" in review), own[0] if own else {})
