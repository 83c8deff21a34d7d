"""How a page's subject is judged: its own score, told from a seller's or a carousel's, and its users' reviews."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import log1p

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Rating, UserReview
from research_assets.kinds.shopping.reading.dates import parse_date
from research_assets.kinds.shopping.reading.declared import editorial_review
from research_assets.kinds.shopping.reading.elements import holding, hooks_of
from research_assets.kinds.shopping.reading.ratings.quotes import structured_rating
from research_assets.kinds.shopping.reading.ratings.text import VOTES, Figure, distinct, to_count
from research_assets.kinds.shopping.reading.ratings.weighing import figures_in, overall_ratings, weighed
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, choose, score, shipped_weights
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.structured_data import Entity, child, children, of_type, string
from research_assets.text.layout import text_of
from research_assets.text.markup import ancestors
from research_assets.text.word_lists import any_of

_MAX_LOG_ODDS = 4
_OF_OWNER = re.compile("overall|readers|author|platform|has_votes|alone|emphasized|prose|card|aspect|hotel|announced")
"""The signals of a figure that also tell whose score it is."""
_MAX_REVIEWS = 50
_BODY = re.compile(r"(?:review|comment|avis)\w{0,8}[-_]{0,2}(?:text|body|description)", re.IGNORECASE)
_REPLY = re.compile(r"reply|response|antwort|respuesta|reponse", re.IGNORECASE)
_AUTHOR = holding("class", "author", "reviewer", "user-name", "username", "profile-name", "nickname")
_BY = re.compile(rf"^{any_of(words('subject', 'by'))}:? ", re.IGNORECASE)


def subject_ratings(regions: Regions, identity: Identity) -> list[Rating]:
    """The score that ranks first, unless none is likelier; after a reviewer's, the declared average of users' votes."""
    weights = shipped_weights("score_weights")
    rivals = rival_scores(regions, identity, weights["figure"])
    if (best := choose(rivals, weights["subject"])[0]) is None:
        return []
    if "editorial" not in rivals[0][1]:
        counts = (rating.count for rating, _ in rivals if rating.count and rating.value == best.value)
        best.count = best.count or next(counts, None) or _votes_at_heading(regions) or None
    average = structured_rating(child(regions.entity, "aggregateRating"), regions.document)
    return distinct([best, average] if average and identity.kind == "review" else [best])


def rival_scores(regions: Regions, identity: Identity, weights: Weights) -> list[tuple[Rating, Signals]]:
    """Each score of the page, with the signals that rank it. `weights` tell scores from other figures."""
    figures = [*_declared(regions, identity), *_shown(regions, weights)]
    exact = [f for f in figures if f.rating.value % 0.5 and f.signals.get("reads_as_a_score", 1) > 0]
    is_editorial = identity.kind == "review" and not word_pattern("subject", "reviews").search(regions.headline)
    page, rivals = "editorial" if is_editorial else "voted", []
    for figure in figures:
        is_rough = figure.is_drawn or figure.rating.value % 0.5 == 0
        rounded = (other for other in exact if figure.is_near(other) and other.rating.scale == figure.rating.scale)
        form = figure.form if figure.node is None else "drawn" if figure.is_drawn else "written"
        signals = figure.signals | {form: 1, "rounds_another": is_rough and any(rounded)}
        rivals.append((figure.rating, {page: 1, **signals, **{f"{page}, {name}": v for name, v in signals.items()}}))
    return rivals


def _shown(regions: Regions, weights: Weights) -> Iterator[Figure]:
    """The page's visible figures, with the signals of their places."""
    document, votes, found = regions.document, _votes_at_heading(regions), []
    for figure in regions.figures:
        # Only its place can show that a lone "8.3" is a score. A lone whole number far more often counts comments.
        odds, is_badge = score(weighed(figure), weights), figure.signals.get("is_alone") and figure.form != "whole"
        if (node := figure.node) and (odds > -_MAX_LOG_ODDS or is_badge):
            style = figure.form, node.attrs.get("class"), node.parent and node.parent.attrs.get("class")
            offset = document.layout.offset_from(node) - document.heading_offset
            found.append((figure, node, odds, is_badge, style, offset))
    nearest = min((abs(offset) for _, _, odds, _, _, offset in found if odds > 0), default=0)
    alike = Counter(style for style, _ in {(style, figure.rating.value) for figure, *_, style, _ in found})
    for figure, node, odds, is_badge, style, offset in found:
        signals = {name: value for name, value in figure.signals.items() if _OF_OWNER.search(name)} | {
            "reads_as_a_score": max(min(odds, _MAX_LOG_ODDS), -_MAX_LOG_ODDS) / 2,
            "distance": log1p(abs(offset) / 200) / 2,
            "above_the_heading": offset < -100,
            "nearest_to_the_heading": abs(offset) <= nearest + 20,
            "badge_at_the_heading": bool(is_badge) and abs(offset) < 150,
            "in_a_teaser": regions.is_in_teaser(node),
            "in_an_aside": any(outer.tag == "aside" for outer in ancestors(node, 8)),
            "links_elsewhere": any("#" not in (outer.attrs.get("href") or "#") for outer in ancestors(node, 4)),
            "one_of_many_alike": log1p(alike[style] - 1) * any(style[1:]),
            "nobody_voted": votes == 0,
        }
        yield replace(figure, signals=signals)


def _declared(regions: Regions, identity: Identity) -> Iterator[Figure]:
    """The scores in structured data."""
    document, names = regions.document, (identity.name, string(regions.entity, "name"), regions.headline)
    owners = {id(child(owner, "aggregateRating")): owner for owner in [*document.entities, regions.entity]}
    own = child(editorial_review(document, regions.entity), "reviewRating")
    for stated in [own, child(regions.entity, "aggregateRating"), *of_type(document.entities, "AggregateRating")[:50]]:
        if rating := structured_rating(stated, document):
            owner = owners.get(id(stated)) or child(stated, "itemReviewed")
            is_its = owner is regions.entity or string(owner, "name") in set(names) - {None}
            is_others = not is_its and bool(string(owner, "name") or of_type([owner], "Organization", "WebSite"))
            signals: Signals = {"declared_for_it": is_its, "declared_for_another": is_others}
            yield Figure(rating, "declared_review" if stated is own else "declared_average", signals)


def _votes_at_heading(regions: Regions) -> int | None:
    found = (VOTES.search(line.text[:90]) for line in regions.own_blocks[:25])
    return next((to_count(votes[1]) for votes in found if votes), None)


def user_reviews(regions: Regions, identity: Identity) -> list[UserReview]:
    """Each review once, though the page may give it both as data and as text."""
    document, reviews = regions.document, []
    for stated in _structured(regions, identity):
        if text := string(stated, "reviewBody") or string(stated, "description"):
            rating = structured_rating(child(stated, "reviewRating"), document)
            published = parse_date(string(stated, "datePublished") or "", document.country)
            reviews.append(UserReview(text=text, rating=rating, author=string(stated, "author"), published=published))
    reviews += filter(None, (_from_card(card, regions) for card in regions.review_cards[:_MAX_REVIEWS]))
    keys = [re.sub(r"\W+", "", review.text[:300].casefold()) for review in reviews]
    firsts = (review for at, review in enumerate(reviews) if not any(keys[at][:40] in key for key in keys[:at]))
    return list(firsts)[:_MAX_REVIEWS]


def _structured(regions: Regions, identity: Identity) -> list[Entity]:
    entities, names = regions.document.entities, (string(regions.entity, "name"), identity.name, None)
    others = (entity for entity in entities if string(entity, "name") not in names)
    of_others = {id(review) for other in others for review in children(other, "review") + children(other, "reviews")}
    if identity.kind == "review":
        of_others.add(id(editorial_review(regions.document, regions.entity)))
    reviews = (review for review in of_type(entities, "Review", "UserReview") if id(review) not in of_others)
    return [review for review in reviews if string(review, "itemReviewed") in names][:_MAX_REVIEWS]


def _from_card(card: LexborNode, regions: Regions) -> UserReview | None:
    placed = regions.document.blocks.within(card)
    hooks = {
        line: " ".join(hooks_of(box.node) for box in line.box.lineage(4) if box.end - box.start < len(placed))
        for line in placed[:100]
    }
    lines = [line for line in hooks if not _REPLY.search(hooks[line])]
    text = " ".join(line.text for line in lines if _BODY.search(hooks[line]))
    text = text or max((line.text for line in lines), key=len, default="")
    dates = (parse_date(line.text, regions.document.country) for line in lines if len(line.text) < 100)
    author = _BY.sub("", text_of(card.css_first(_AUTHOR)))
    review = UserReview(
        text=text,
        rating=next(iter(overall_ratings(figures_in([card], placed))), None),
        author=author if 0 < len(author) <= 40 else None,
        published=next(filter(None, dates), None),
    )
    # Teasers for other articles are called reviews too, but have a linked headline.
    is_teaser = card.css_first("h2 a[href], h3 a[href], a[href] h2, a[href] h3") and card.css_first("a img")
    has_signature = review.rating or review.author or review.published
    return review if len(text.split()) >= 3 and has_signature and not is_teaser else None
