"""Makes the `Source` that a figure or a quote is traced to."""

from urllib.parse import unquote

from research_assets.models import Source
from research_assets.models.evidence import Entry
from research_assets.store.documents import digest
from research_assets.text.sites import site_of


def page_source(url: str, entry: Entry) -> Source:
    """Of a page that was fetched."""
    return identified(
        Source(
            id="",
            url=entry.final_url or url,
            depth="page",
            provider="web",
            retrieved_at=entry.retrieved_at,
            content_type=entry.content_type,
            evidence=entry.sha256,
        )
    )


def identified(source: Source) -> Source:
    """A file's name stands in for its site."""
    site = unquote(source.url.rpartition("/")[2]) if source.url.startswith("file:") else site_of(source.url)
    return source.model_copy(update={"id": f"s{digest([source.url, source.evidence])[:9]}", "site": site})
