"""Reads one page: what kind it is, and the items or the subject that it tells of."""

from collections.abc import Mapping
from typing import NamedTuple

from research_assets.kinds.shopping.models.page import Page
from research_assets.kinds.shopping.reading.all_picks import said_of_all
from research_assets.kinds.shopping.reading.dates import page_dates
from research_assets.kinds.shopping.reading.document import ParsedPage, parse_document
from research_assets.kinds.shopping.reading.ratings.proof import keep_provable_ratings
from research_assets.kinds.shopping.reading.roundups import Hints, PickList, find_list
from research_assets.kinds.shopping.reading.roundups.relevance import wish_of
from research_assets.kinds.shopping.reading.scorer import Weights, shipped_weights
from research_assets.kinds.shopping.reading.subject import Identity, Regions, identify, read_subject
from research_assets.text.markdown import is_markdown, markdown_to_html


class PageReading(NamedTuple):
    """A page, and the scores that it was read by."""

    page: Page
    listed: PickList | None
    identity: Identity | None


def read(
    html: bytes,
    url: str,
    query: str | None = None,
    content_type: str | None = None,
    hints: Hints | None = None,
    weights: Mapping[str, Weights] | None = None,
) -> PageReading:
    """Any bytes give a page. `query` says which of a page's names the caller is after."""
    if is_markdown(content_type):
        html, content_type = markdown_to_html(html, content_type), "text/html; charset=utf-8"
    document, weights = parse_document(html, url, content_type), weights or shipped_weights()
    page = _bare_page(document)
    regions = Regions(document)
    identity = identify(regions)
    if identity and wish_of(query).is_named_by(identity.name.partition(" | ")[0]):
        identity = None
    listed = None if identity and identity.is_certain else find_list(document, query, hints or Hints(), weights)
    # A list of something else than the query is still a list, not one thing.
    if listed and listed.chosen and (not identity or listed.outweighs(identity.name, identity.kind == "review")):
        page.items = listed.items()
        page.kind = listed.kind if page.items else "other"
        common = said_of_all(page)
        for item in page.items if page.kind == "roundup" else ():
            item.said_of_all = common
    elif identity:
        page.kind, page.subject = identity.kind, read_subject(regions, identity)
    keep_provable_ratings([*page.items, *filter(None, [page.subject])], document)
    return PageReading(page, listed, identity)


def _bare_page(document: ParsedPage) -> Page:
    published, modified = page_dates(document)
    return Page(
        url=document.url,
        title=document.title,
        language=document.language,
        country=document.country,
        site_name=document.site_name,
        published=published,
        modified=modified,
        text=document.text,
    )
