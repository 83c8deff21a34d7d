"""What a page's structured data and meta tags declare: its subject, its own review, and whether it is an article."""

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.heading import word_set
from research_assets.kinds.shopping.reading.structured import Entity, child, children, of_type, string
from research_assets.kinds.shopping.reading.word_lists import word_pattern

LODGING_TYPES = ("Hotel", "LodgingBusiness", "Resort", "Hostel", "Motel", "BedAndBreakfast", "VacationRental")
PRODUCT_TYPES = ("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book", "Vehicle", "Car", "VideoGame")
VENUE_TYPES = (*LODGING_TYPES, "Restaurant", "FoodEstablishment", "CafeOrCoffeeShop", "BarOrPub")
_GOODS = (*PRODUCT_TYPES, "Course", "SoftwareApplication", "WebApplication", "MobileApplication")
_BUSINESSES = ("LocalBusiness", "Organization", "Service", "TouristAttraction", "Movie")
_ARTICLES = ("Article", "NewsArticle", "BlogPosting", "ReviewNewsArticle", "TechArticle", "HowTo", "Recipe")
_MAX_ENTITIES = 200


def main_entity(document: ParsedPage) -> Entity:
    """The entity that the headline names, if any. The others belong to carousels, or describe the site's owner."""
    things = of_type(document.entities, *_GOODS, *VENUE_TYPES)[:_MAX_ENTITIES]
    if len(things) == 1 and "offers" in things[0] and not declares_an_article(document):
        return things[0]
    if word_pattern("subject", "reviews").search(f"{document.headline} {document.own_title}"):
        things += [business for business in of_type(document.entities, *_BUSINESSES) if "aggregateRating" in business]
    things += filter(None, (child(review, "itemReviewed") for review in of_type(document.entities, "Review")[:3]))
    headed = word_set(document.headline)
    shown = headed | word_set(document.own_title)

    def fit(thing: Entity) -> tuple[float, bool]:
        named = word_set(string(thing, "name") or "")
        covers_heading = len(named & headed) / len(headed) - 0.1 if len(headed) > 1 else 0
        return round(max(len(named & shown) / max(len(named), 1), covers_heading), 1), "aggregateRating" in thing

    best = max(things, key=fit, default={})
    # On a listing, many products hold the heading's words, and each adds its own.
    if len({string(thing, "name") for thing in things}) > 3 and word_set(string(best, "name") or "") - shown:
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


def declares_an_article(document: ParsedPage) -> bool:
    """By more than its Open Graph type, which plug-ins give every page. An article with another title is a teaser."""
    if "product" in document.meta.get("og:type", "").lower():
        return False
    titles = (string(each, "headline") or string(each, "name") for each in of_type(document.entities, *_ARTICLES)[:20])
    is_dated = "article:published_time" in document.meta and not of_type(document.entities, *PRODUCT_TYPES)
    return is_dated or any(may_name_the_page(title, document) for title in titles)


def may_name_the_page(name: str | None, document: ParsedPage) -> bool:
    own = word_set(name or "")
    shown = word_set(document.title) | word_set(document.meta.get("og:title", "")) | word_set(document.headline)
    return document.heading is None or len(own & shown) >= 0.3 * len(own)
