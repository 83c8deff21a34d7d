"""Reads one page: what kind it is, and the items or the subject that it tells of."""

from research_assets.reading.document import parse_document
from research_assets.schema.page import Page


def read_page(html: bytes, url: str, query: str | None = None, *, content_type: str | None = None) -> Page:
    """Any bytes give a page. `query` says which of a page's lists the caller is after."""
    document = parse_document(html, url, content_type)
    page = Page(url=url, title=document.title, language=document.language, text=document.text)
    try:
        from research_assets.reading.roundups import read_items
    except ImportError:
        return page
    if listed := read_items(document, query):
        page.kind, page.items = listed
    return page
