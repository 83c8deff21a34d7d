"""The subject's own scores, as opposed to a seller's, a carousel's or one user's."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.elements import ancestors
from research_assets.kinds.shopping.reading.ratings import ratings_in_text
from research_assets.kinds.shopping.reading.ratings.entities import structured_rating
from research_assets.kinds.shopping.reading.ratings.figures import (
    VOTES,
    distinct,
    make_rating,
    to_count,
    to_number,
    usual_scale,
)
from research_assets.kinds.shopping.reading.ratings.markup import (
    Widget,
    emphasized_fractions,
    is_rounded,
    widgets_in,
    without_hotel_class,
)
from research_assets.kinds.shopping.reading.structured import NODE, Entity, child, of_type, string
from research_assets.kinds.shopping.reading.subject.entities import editorial_review
from research_assets.kinds.shopping.reading.subject.headlines import announces_review
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock

_LINES_NEAR_HEADING = 25
_LONGEST_SCORE_LINE = 90
_IN_SCRIPT = re.compile(
    r"""["'](?:averageRating|average_rating|avgRating|averageOverallRating|ratingValue|ratingAverage|rating_average)\\?["']"""
    r"""\s?:\s?\\?["']?(\d\d?(?:\.\d{1,20})?)(?![\d.])"""
)
_AUTHOR_SCORES = re.compile(
    r"\b(?:I|we)(?:['’]d| would)? (?:give|rate|award|score)\b|\b(?:geben|vergeben) wir\b", re.IGNORECASE
)


def subject_ratings(regions: Regions, identity: Identity) -> list[Rating]:
    """A review's own score comes first, then the average of users' votes."""
    is_of_users = word_pattern("subject", "reviews").search(regions.headline) and not announces_review(regions.headline)
    if identity.kind == "review" and not is_of_users:
        # An article's other averages are its readers' votes on the article.
        average = structured_rating(child(identity.entity, "aggregateRating"), regions.document)
        own = structured_rating(
            child(editorial_review(regions.document, identity.entity), "reviewRating"), regions.document
        )
        return distinct(filter(None, [own or _reviewer_score(regions), average]))
    rating = _structured_average(regions, identity.entity) or _visible_average(regions) or _in_scripts(regions)
    return [rating] if rating else []


def _structured_average(regions: Regions, entity: Entity) -> Rating | None:
    document = regions.document
    if rating := structured_rating(child(entity, "aggregateRating"), document):
        return rating
    # Review widgets add a second entity for the same product, or a rating that belongs to no entity.
    name = string(entity, "name") or regions.headline
    owners = {id(child(owner, "aggregateRating")): owner for owner in document.entities}
    for stated in of_type(document.entities, "AggregateRating")[:50]:
        owner = owners.get(id(stated)) or child(stated, "itemReviewed")
        is_ours = string(owner, "name") in (name, regions.headline, None) and not of_type(
            [owner], "Organization", "WebSite"
        )
        is_elsewhere = NODE in stated and regions.zone(stated[NODE]) != "own"
        if is_ours and not is_elsewhere and (rating := structured_rating(stated, document)):
            return rating
    return None


def _in_lines(lines: Sequence[HtmlBlock]) -> list[Rating]:
    short = (line.text if len(line.text) <= _LONGEST_SCORE_LINE else "." * 40 for line in lines)
    return ratings_in_text("\n".join(short))


def _own_widgets(regions: Regions) -> list[Widget]:
    """The widgets in the smallest element around the heading that has any."""
    body = regions.document.tree.body
    inner: LexborNode | None = None
    for circle in ancestors(regions.heading, 40) if regions.heading else filter(None, [body]):
        added = [node for node in circle.iter() if inner is None or node.mem_id != inner.mem_id]
        added = [node for node in added if regions.zone(node) == "own" and not _is_masthead(node)]
        inner = circle
        widgets = widgets_in(
            added, lambda element: regions.zone(element) == "own" and not regions.is_in_teaser(element)
        )
        if widgets:
            return widgets
    return []


def _is_masthead(node: LexborNode) -> bool:
    """The site's header holds its menus, and any score there is the site's."""
    return node.tag == "header" and node.css_first("nav") is not None


def _stated_and_drawn(widgets: list[Widget]) -> tuple[list[Rating], list[Rating]]:
    return [w.rating for w in widgets if not w.is_drawn], [w.rating for w in widgets if w.is_drawn]


def _visible_average(regions: Regions) -> Rating | None:
    lines = regions.own_blocks
    near = lines[:_LINES_NEAR_HEADING]
    if any(VOTES.fullmatch(line.text.strip("()")) and line.text.strip("(")[0] == "0" for line in near):
        return None
    written = _in_lines([line for line in near if not regions.is_in_teaser(line.node)])
    stated, drawn = _stated_and_drawn(without_hotel_class(_own_widgets(regions), written, regions.headline))
    found = written + stated + drawn
    if not found or found[0] in drawn:
        # The summary above the users' reviews gives the figure that the stars round.
        further = _in_lines([line for line in lines[_LINES_NEAR_HEADING:] if _may_hold_summary(line, regions)])
        found = [r for r in further if (is_rounded(found[0], r) if found else r.count)] + found
    if found and found[0].count is None:
        votes = next(filter(None, (VOTES.search(line.text[:_LONGEST_SCORE_LINE]) for line in near)), None)
        same = (other.count for other in found if other.count and is_rounded(other, found[0]))
        found[0].count = next(same, to_count(votes[1]) or None if votes else None)
    return found[0] if found else None


def _may_hold_summary(line: HtmlBlock, regions: Regions) -> bool:
    if len(line.text) > _LONGEST_SCORE_LINE:
        return False
    has_sign = re.search(r"\d", line.text) or word_pattern("ratings", "cue").search(line.text)
    return bool(has_sign) and not regions.is_in_teaser(line.node)


def _reviewer_score(regions: Regions) -> Rating | None:
    lines = regions.own_blocks
    stated, drawn = _stated_and_drawn([widget for widget in _own_widgets(regions) if (widget.rating.count or 0) < 2])
    found = stated or [r for r in _in_lines(lines) if not r.count] or drawn or emphasized_fractions(lines)
    if found:
        return found[0]
    in_prose = [
        r for line in lines if _AUTHOR_SCORES.search(line.text) for r in ratings_in_text(line.text, trusted=True)
    ]
    return in_prose[-1] if in_prose else None


def _in_scripts(regions: Regions) -> Rating | None:
    """The average in the data of a page that draws it later, if there is only one."""
    found = [match for script in regions.document.scripts if "ating" in script for match in _IN_SCRIPT.finditer(script)]
    values = {round(to_number(match[1]), 2) for match in found}
    if len(values) != 1:
        return None
    value = values.pop()
    return make_rating(value, usual_scale(value), found[0][0])
