"""Ranks a page's scores, to tell its subject's own from a seller's, a carousel's or one user's."""

import re
from collections import Counter
from collections.abc import Iterator
from math import log1p

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.elements import ancestors
from research_assets.kinds.shopping.reading.ratings.entities import structured_rating
from research_assets.kinds.shopping.reading.ratings.figures import VOTES, Figure, distinct, make_rating, to_count
from research_assets.kinds.shopping.reading.ratings.markup import widgets_in
from research_assets.kinds.shopping.reading.ratings.weighing import figures_in, score_weights, weighed
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, score
from research_assets.kinds.shopping.reading.structured import child, of_type, string
from research_assets.kinds.shopping.reading.subject.entities import editorial_review
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_MAX_LOG_ODDS = 4
_OF_OWNER = re.compile("overall|readers|author|platform|has_votes|alone|emphasized|prose|card|aspect|hotel|announced")
"""The signals of a figure that also tell whose score it is."""
_IN_SCRIPT = re.compile(
    r"""["'](?:av(?:era)?ge?(?:Overall)?_?[Rr]ating|ratingValue|rating_?[Aa]verage)\\?["']\s?:\s?\\?["']?"""
    r"(\d\d?(?:\.\d{1,20})?)(?![\d.])"
)


def subject_ratings(regions: Regions, identity: Identity) -> list[Rating]:
    """The score that ranks first, unless none is likelier; after a reviewer's, the declared average of users' votes."""
    weights = score_weights()
    rivals = rival_scores(regions, identity, weights["figure"])
    best, signals = max(rivals, key=lambda rival: score(rival[1], weights["subject"]), default=(None, {}))
    if best is None or score(signals, weights["subject"]) <= 0:
        return []
    if "editorial" not in signals:
        counts = (rating.count for rating, _ in rivals if rating.count and rating.value == best.value)
        best.count = best.count or next(counts, None) or _votes_at_heading(regions) or None
    average = structured_rating(child(identity.entity, "aggregateRating"), regions.document)
    return distinct([best, average] if average and identity.kind == "review" else [best])


def rival_scores(regions: Regions, identity: Identity, weights: Weights) -> list[tuple[Rating, Signals]]:
    """Each score of the page, with the signals that rank it. `weights` tell scores from other figures."""
    figures = [*_declared(regions, identity), *_shown(regions, weights)]
    witnesses = {(f.form, f.rating.value): f for f in figures if f.signals.get("reads_as_a_score", 1) > 0}.values()
    is_editorial = identity.kind == "review" and not word_pattern("subject", "reviews").search(regions.headline)
    page, rivals = "editorial" if is_editorial else "voted", []
    for figure in figures:
        near = [other for other in witnesses if figure.is_near(other)]
        forms = {other.form for other in near if other.rating.value == figure.rating.value} - {figure.form}
        is_rough = figure.is_drawn or figure.rating.value % 0.5 == 0
        signals = figure.signals | {
            figure.form if figure.node is None else "drawn" if figure.is_drawn else "written": 1,
            "repeated_in_other_forms": log1p(len(forms)),
            "rounds_another": is_rough
            and any(o.rating.value % 0.5 for o in near if o.rating.scale == figure.rating.scale),
        }
        rivals.append((figure.rating, {page: 1, **signals, **{f"{page}, {name}": v for name, v in signals.items()}}))
    return rivals


def _shown(regions: Regions, weights: Weights) -> Iterator[Figure]:
    """The page's visible figures, with the signals of their places."""
    document, votes, found = regions.document, _votes_at_heading(regions), []
    widgets = (node for node in widgets_in(filter(None, [document.tree.body])) if regions.zone(node) == "own")
    for figure in figures_in(widgets, regions.own_blocks):
        # Only its place can show that a lone "8.3" is a score. A lone whole number far more often counts comments.
        odds, is_badge = score(weighed(figure), weights), figure.signals.get("is_alone") and figure.form != "whole"
        if (node := figure.node) and (odds > -_MAX_LOG_ODDS or is_badge):
            style = figure.form, node.attrs.get("class"), node.parent and node.parent.attrs.get("class")
            found.append(
                (figure, node, odds, is_badge, style, document.layout.offset_from(node) - document.heading_offset)
            )
    nearest = min((abs(offset) for _, _, odds, _, _, offset in found if odds > 0), default=0)
    alike = Counter(style for style, _ in {(style, figure.rating.value) for figure, *_, style, _ in found})
    for figure, node, odds, is_badge, style, offset in found:
        figure.signals = {name: value for name, value in figure.signals.items() if _OF_OWNER.search(name)} | {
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
        yield figure


def _declared(regions: Regions, identity: Identity) -> Iterator[Figure]:
    """The scores in structured data, and in the scripts of a page that draws them later."""
    document, names = regions.document, (identity.name, string(identity.entity, "name"), regions.headline)
    owners = {id(child(owner, "aggregateRating")): owner for owner in [*document.entities, identity.entity]}
    own = child(editorial_review(document, identity.entity), "reviewRating")
    for stated in [own, child(identity.entity, "aggregateRating"), *of_type(document.entities, "AggregateRating")[:50]]:
        if rating := structured_rating(stated, document):
            owner = owners.get(id(stated)) or child(stated, "itemReviewed")
            is_its = owner is identity.entity or string(owner, "name") in set(names) - {None}
            is_others = not is_its and bool(string(owner, "name") or of_type([owner], "Organization", "WebSite"))
            signals: Signals = {"declared_for_it": is_its, "declared_for_another": is_others}
            yield Figure(rating, "declared_review" if stated is own else "declared_average", signals)
    found = (match for script in document.scripts if "ating" in script for match in _IN_SCRIPT.finditer(script))
    quotes = {round(float(match[1]), 2): match[0] for match in found}
    if len(quotes) == 1 and (rating := make_rating(min(quotes), None, quotes[min(quotes)])):
        yield Figure(rating, "scripted", {})


def _votes_at_heading(regions: Regions) -> int | None:
    found = (VOTES.search(line.text[:90]) for line in regions.own_blocks[:25])
    return next((to_count(votes[1]) for votes in found if votes), None)
