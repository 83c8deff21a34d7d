"""Reads one page: what kind it is, and the items or the subject that it tells of."""

from research_assets.kinds.shopping.models.page import Page
from research_assets.kinds.shopping.reading.dates import page_dates
from research_assets.kinds.shopping.reading.document import ParsedPage, parse_document
from research_assets.kinds.shopping.reading.ratings.proof import keep_provable_ratings
from research_assets.kinds.shopping.reading.roundups import find_list
from research_assets.kinds.shopping.reading.subject import Regions, identify, read_subject
from research_assets.text.markdown import is_markdown, markdown_to_html


def read_page(html: bytes, url: str, query: str | None = None, *, content_type: str | None = None) -> Page:
    """Any bytes give a page. `query` says which of a page's lists the caller is after."""
    if is_markdown(content_type):
        html, content_type = markdown_to_html(html, content_type), "text/html; charset=utf-8"
    document = parse_document(html, url, content_type)
    page = _bare_page(document)
    regions = Regions(document)
    identity = identify(regions)
    listed = None if identity and identity.is_certain else find_list(document)
    if listed is not None:
        # A list of something else than the query is still a list, not one thing.
        page.items = listed.items_for(query)
        page.kind = listed.kind if page.items else "other"
    elif identity:
        page.kind, page.subject = identity.kind, read_subject(regions, identity)
    keep_provable_ratings([*page.items, *filter(None, [page.subject])], document)
    return page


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
