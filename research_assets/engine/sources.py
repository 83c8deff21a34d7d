"""Claims, and the `Source` that each is traced to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from research_assets.errors import BadInputError
from research_assets.models.evidence import Entry
from research_assets.models.findings import Reader
from research_assets.models.sources import Quote, Source
from research_assets.providers.access import Access
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.store.blobs import put_blob
from research_assets.store.documents import digest
from research_assets.store.lease import Lease
from research_assets.text.quotes import PageText
from research_assets.text.sites import site_of


@dataclass(frozen=True)
class Claim:
    """Words that an artifact says stand in a source."""

    label: str
    source: Source | None
    quote: str | None
    """None for a value that the user entered."""
    problem: str | None = None
    """What is wrong whatever the source says, such as an amount that its own quote does not state."""
    test: Callable[[bytes], str | None] | None = None
    """Returns what is wrong with the stored source, in place of a search for the quote. It is then kept whole."""
    as_text: Callable[[bytes], str] | None = None
    """What to show of a stored source whose words do not stand in it plainly."""
    subject: str = ""
    """The id of what it is about, such as a candidate. Two subjects may cite the same words on one page."""
    names: Sequence[str] = ()
    """What the source may call the subject, to tell which of several equal quotes is meant."""
    context: str = ""
    """What the quote must be read with, such as its headings."""

    @property
    def id(self) -> str:
        return claim_id(self.subject, self.source.id if self.source else None, self.quote or "")


@dataclass(frozen=True, kw_only=True)
class Assertion(Claim):
    """What a reader made of some quotes, such as "has a headrest". Their words are claims of their own."""

    source: None = None
    quote: None = None
    by: Reader | None
    is_supported: Callable[[LocalModels], bool]


def claim_id(subject: str, source_id: str | None, quote: str | None = None) -> str:
    """What a report links by. Without a quote, it begins the id of each of the subject's claims on that source."""
    return digest([subject, source_id]) + ("" if quote is None else digest(quote))


def fetched(access: Access, url: str) -> tuple[Source, str] | Entry:
    """A page's source and content, or the entry of its failure. A document's text is stored for `verify`."""
    from research_assets.providers.http import Response
    from research_assets.providers.pages import fetch_page
    from research_assets.providers.pages.error_pages import file_kind
    from research_assets.reading.formats import read_document
    from research_assets.text.charset import decode

    answer = fetch_page(access, url, files=True)
    if (entry := answer.entry).failed:
        return entry
    is_file = file_kind(Response(200, {"content-type": entry.content_type or ""}, answer.value))
    try:
        document = read_document(answer.value, entry.content_type) if is_file else None
    except BadInputError as error:
        return entry.model_copy(update={"status": "give_up", "reason": str(error)})
    if not (document and document.is_extracted):
        return page_source(url, entry), decode(answer.value, entry.content_type)
    text = "\n\n".join(block.text for block in document.blocks if block.text)
    return stored_text(access.evidence.lease, page_source(url, entry), text), text


def stored_text(lease: Lease, source: Source, text: str) -> Source:
    """The source with this text as its evidence, for words that do not stand plainly in what was fetched."""
    evidence = put_blob(lease, text.encode("utf-8", "replace"))
    return identified(source.model_copy(update={"evidence": evidence, "content_type": "text/plain; charset=utf-8"}))


def quote_in(page: PageText, statement: str, source_id: str) -> Quote | None:
    """The statement as it stands on the page. In a table, a label and its value have no colon, or stand apart."""
    wordings = (statement, statement.replace(": ", " ", 1), statement.partition(": ")[2])
    text = next(filter(page.holds, wordings), None)
    label = None if text == statement else statement.partition(": ")[0]
    return Quote(text=text, source_id=source_id, label=label) if text else None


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
