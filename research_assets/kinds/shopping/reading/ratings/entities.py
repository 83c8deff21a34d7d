"""Scores in structured data, each with the piece of markup that states it."""

import re
from functools import lru_cache

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.ratings.figures import COUNT, distinct, make_rating, to_count, to_number
from research_assets.kinds.shopping.reading.ratings.text import OUT_OF
from research_assets.kinds.shopping.reading.structured import NODE, Entity, child, children, string

_VALUE = re.compile(r"\d{1,4}(?:[.,]\d{1,20})?")
_IN_JSON = re.compile(
    r"""atingValue(?:\\?["']|&quot;)?\s{0,9}:\s{0,9}(?:\\?["']|&quot;)?\s?(\d{1,4}(?:[.,]\d{1,20})?)"""
)


def entity_ratings(entity: Entity, document: ParsedPage) -> list[Rating]:
    """The scores of a product, hotel or review: a lone reviewer's score only where there is no average."""
    stated = [child(entity, "reviewRating"), child(entity, "aggregateRating")]
    if not any(stated) and len(reviews := children(entity, "review")) == 1:
        stated = [child(reviews[0], "reviewRating")]
    return distinct(rating for each in stated if (rating := structured_rating(each, document)))


def structured_rating(stated: Entity, document: ParsedPage) -> Rating | None:
    """Reads a `Rating` or an `AggregateRating`."""
    text = string(stated, "ratingValue") or ""
    figure = _VALUE.search(text[:40])
    count = _count(stated)
    if not figure or count == 0:
        return None
    value = round(to_number(figure[0]), 2)
    best = _VALUE.match(string(stated, "bestRating") or "")
    out_of = OUT_OF.match(text, figure.end())
    scale = float(out_of["scale"]) if out_of else to_number(best[0]) if best else 0
    # Some pages give the best vote received as `bestRating`, or leave the default of five under a score of nine.
    is_wrong = scale < max(value, 4) or (scale < 5 and count)
    quote = _element_quote(stated, text, figure[0]) if NODE in stated else _json_quotes(document.markup).get(figure[0])
    return make_rating(value, None if is_wrong else scale, quote, count) if quote else None


def _count(stated: Entity) -> int | None:
    found = (
        re.search(rf"(?:{COUNT})(?!\d)", (string(stated, key) or "")[:40]) for key in ("ratingCount", "reviewCount")
    )
    return max((to_count(count[0]) for count in found if count), default=None)


def _element_quote(stated: Entity, text: str, figure: str) -> str:
    for element in stated[NODE].css("[itemprop*=ratingValue i][content], [property*=ratingValue i][content]"):
        if element.attributes["content"] == text and len(text) < 40:
            return f'content="{text}"'
    return text if len(text) < 40 else figure


@lru_cache(maxsize=1)
def _json_quotes(markup: str) -> dict[str, str]:
    """Each `ratingValue` as the source spells it. Cached, since a page with many reviews asks once for each."""
    return {found[1]: markup[found.start() - 1 : found.end()] for found in _IN_JSON.finditer(markup)}
