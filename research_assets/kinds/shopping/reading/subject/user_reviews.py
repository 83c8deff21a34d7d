"""Individual reviews by users, from structured data and from the page's review cards."""

import re

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import UserReview
from research_assets.kinds.shopping.reading.dates import parse_date
from research_assets.kinds.shopping.reading.elements import holding, hooks_of
from research_assets.kinds.shopping.reading.ratings import ratings_in_nodes
from research_assets.kinds.shopping.reading.ratings.entities import structured_rating
from research_assets.kinds.shopping.reading.structured import Entity, child, children, of_type, string
from research_assets.kinds.shopping.reading.subject.entities import editorial_review
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.layout import text_of
from research_assets.text.word_lists import any_of

_MAX_REVIEWS = 50
_BODY = "[itemprop=reviewBody],[data-hook=review-body]," + holding("class", "text", "body", "description")
_BODY_NAME = re.compile(r"(?:review|comment|avis)\w{0,8}[-_]{0,2}(?:text|body|description)|reviewBody", re.IGNORECASE)
_REPLY = re.compile(r"reply|response|antwort|respuesta|reponse", re.IGNORECASE)
_AUTHOR = holding("class", "author", "reviewer", "user-name", "username", "profile-name", "nickname")
_BY = re.compile(rf"^{any_of(words('subject', 'by'))}:? ", re.IGNORECASE)


def user_reviews(regions: Regions, identity: Identity) -> list[UserReview]:
    """Each review once, though the page may give it both as data and as text."""
    visible = [_from_card(card, regions) for card in regions.review_cards[:_MAX_REVIEWS]]
    unique: dict[str, tuple[str, UserReview]] = {}
    for review in filter(None, [*(_from_entity(each, regions) for each in _structured(regions, identity)), *visible]):
        start = _letters(review.text)[:40]
        if not any(start in opening for opening, _ in unique.values()):
            unique[start] = _letters(review.text[:300]), review
    return [review for _, review in unique.values()][:_MAX_REVIEWS]


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())


def _structured(regions: Regions, identity: Identity) -> list[Entity]:
    entities, names = regions.document.entities, (string(identity.entity, "name"), identity.name, None)
    others = (entity for entity in entities if string(entity, "name") not in names)
    of_others = {id(review) for other in others for review in children(other, "review") + children(other, "reviews")}
    if identity.kind == "review":
        of_others.add(id(editorial_review(regions.document, identity.entity)))
    reviews = (review for review in of_type(entities, "Review", "UserReview") if id(review) not in of_others)
    return [review for review in reviews if string(review, "itemReviewed") in names][:_MAX_REVIEWS]


def _from_entity(review: Entity, regions: Regions) -> UserReview | None:
    text = string(review, "reviewBody") or string(review, "description")
    if not text:
        return None
    return UserReview(
        text=text,
        rating=structured_rating(child(review, "reviewRating"), regions.document),
        author=string(review, "author"),
        published=parse_date(string(review, "datePublished") or "", regions.document.country),
    )


def _from_card(card: LexborNode, regions: Regions) -> UserReview | None:
    boxes = (box for box in card.css("[class*=re i]")[:200] if _REPLY.search(hooks_of(box)))
    replies = {inner.mem_id for box in boxes for inner in box.traverse()}
    placed = regions.blocks.within(card)
    lines = [line for line in placed if line.node.mem_id not in replies]
    bodies = (node for node in card.css(_BODY) if node.mem_id not in replies and _BODY_NAME.search(hooks_of(node)))
    text = text_of(next(bodies, None)) or max((line.text for line in lines), key=len, default="")
    dates = (parse_date(line.text, regions.document.country) for line in lines if len(line.text) < 100)
    author = _BY.sub("", text_of(card.css_first(_AUTHOR)))
    review = UserReview(
        text=text,
        rating=next(iter(ratings_in_nodes([card], placed)), None),
        author=author if 0 < len(author) <= 40 else None,
        published=next(filter(None, dates), None),
    )
    # Teasers for other articles are called reviews too, but have a linked headline.
    is_teaser = card.css_first("h2 a[href], h3 a[href], a[href] h2, a[href] h3") and card.css_first("a img")
    has_signature = review.rating or review.author or review.published
    return review if len(text.split()) >= 3 and has_signature and not is_teaser else None
