"""Reads one page: what kind it is, and the items or the subject that it tells of."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from research_assets.kinds.shopping.models.page import Page
from research_assets.kinds.shopping.reading.dates import page_dates
from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.ratings.quotes import keep_provable_ratings
from research_assets.kinds.shopping.reading.roundups.choice import PickList, open_choice
from research_assets.kinds.shopping.reading.roundups.relevance import wish_of
from research_assets.kinds.shopping.reading.scorer import Weights, shipped_weights
from research_assets.kinds.shopping.reading.subject.details import read_subject
from research_assets.kinds.shopping.reading.subject.identity import Identity, identify
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.markdown import is_markdown, markdown_to_html
from research_assets.text.sentences import split_sentences

_MAX_STATEMENTS = 8
_SUBJECT_CHARS = 70


class PageReading(NamedTuple):
    """A page, and the scores that it was read by."""

    page: Page
    listed: PickList | None
    identity: Identity | None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page's thousands of objects all live until it is read. Collecting meanwhile would take a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def read(
    html: bytes,
    url: str,
    query: str | None = None,
    content_type: str | None = None,
    hinted: Sequence[str] = (),
    weights: Mapping[str, Weights] | None = None,
) -> PageReading:
    """Any bytes give a page. `query` says which of a page's names the caller is after, and `hinted` are likely ones."""
    if is_markdown(content_type):
        html, content_type = markdown_to_html(html, content_type), "text/html; charset=utf-8"
    document, weights = parse_document(html, url, content_type), weights or shipped_weights()
    page = Page(
        url=url, **{key: getattr(document, key) for key in ("title", "language", "country", "site_name", "text")}
    )
    page.published, page.modified = page_dates(document)
    regions = Regions(document)
    identity = identify(regions)
    if identity and wish_of(query).is_named_by(identity.name.partition(" | ")[0]):
        identity = None
    listed = None if identity and identity.is_certain else PickList(*open_choice(document, query, hinted), weights)
    # A list of something else than the query is still a list, not one thing.
    if listed and listed.chosen and (not identity or listed.outweighs(identity.name, identity.kind == "review")):
        page.items = listed.items()
        page.kind = listed.kind if page.items else "other"
        common = _said_of_all(page)
        for item in page.items if page.kind == "roundup" else ():
            item.said_of_all = common
    elif identity:
        page.kind, page.subject = identity.kind, read_subject(regions, identity)
    keep_provable_ratings([*page.items, *filter(None, [page.subject])], document)
    return PageReading(page, listed, identity)


def _said_of_all(page: Page) -> list[str]:
    """Sentences such as "Every mover on this list is insured". Not one that makes an exception, or is about a pick."""
    every, listed, hedge = (word_pattern("needs", purpose) for purpose in ("every", "the_picks", "exceptions"))
    lines = (line for line in page.text.splitlines() if every.search(line))
    return [
        sentence
        for line in dict.fromkeys(lines)
        for sentence in split_sentences(line)
        if every.search(subject := sentence[:_SUBJECT_CHARS]) and listed.search(subject)
        if not hedge.search(sentence) and not any(item.name in sentence for item in page.items)
    ][:_MAX_STATEMENTS]
