"""What a page's meta tags and structured data declare it to be: an article, or a product."""

import re

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.heading import word_set
from research_assets.kinds.shopping.reading.structured import children, of_type, string

LODGING_TYPES = ("Hotel", "LodgingBusiness", "Resort", "Hostel", "Motel", "BedAndBreakfast", "VacationRental")
PRODUCT_TYPES = ("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book", "Vehicle", "Car", "VideoGame")
_ARTICLE_TYPES = ("Article", "NewsArticle", "BlogPosting", "ReviewNewsArticle", "TechArticle", "HowTo", "Recipe")
_PRODUCT_IN_OPEN_GRAPH = re.compile(r"(?:\w+:)?(?:product(?:\.item)?|hotel)", re.IGNORECASE)


def names_the_page(name: str, document: ParsedPage) -> float:
    """The share of the name's words that stand in the page's title or heading."""
    own = word_set(name)
    shown = word_set(document.title) | word_set(document.meta.get("og:title", "")) | word_set(document.headline)
    return len(own & shown) / len(own) if own else 0.0


def declares_a_product(document: ParsedPage) -> bool:
    meta = document.meta
    return "product:price:amount" in meta or bool(_PRODUCT_IN_OPEN_GRAPH.fullmatch(meta.get("og:type", "")))


def may_be_an_article(document: ParsedPage) -> bool:
    """Plug-ins give every page the Open Graph type of an article, a shop's too."""
    return document.meta.get("og:type") == "article" or _has_article_entity(document)


def declares_an_article(document: ParsedPage) -> bool:
    """Whether the page declares itself a piece of writing by more than its Open Graph type."""
    if "product" in document.meta.get("og:type", "").lower():
        return False
    if _has_article_entity(document):
        return True
    products = of_type(document.entities, *PRODUCT_TYPES)
    if not products:
        return "article:published_time" in document.meta
    has_one_reviewer = len(children(products[0], "review")) == 1 and "aggregateRating" not in products[0]
    return has_one_reviewer and document.meta.get("og:type") == "article"


def _has_article_entity(document: ParsedPage) -> bool:
    """An article with another headline is only a teaser."""
    articles = of_type(document.entities, *_ARTICLE_TYPES)[:20]
    headlines = (string(article, "headline") or string(article, "name") for article in articles)
    return any(headline is None or names_the_page(headline, document) >= 0.3 for headline in headlines)
