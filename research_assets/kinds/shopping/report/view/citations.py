"""Numbers the sources in the order that the report cites them."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass

from research_assets.engine.sources import claim_id
from research_assets.kinds.shopping.models import SiteRating
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.models import Quote, Source
from research_assets.rendering import wording
from research_assets.rendering.escaping import plain_text, safe_url
from research_assets.rendering.spans import Span, Text, clipped, line, link, note, quoted

DEPTH_REMARKS = {"page": None, "snippet": "search snippet only", "api": "a provider's copy"}


@dataclass(frozen=True)
class Reference:
    number: int
    title: Text
    details: Text
    url: str | None


class Citations:
    """A page has one number, however many phases or rounds read it. Its snippet is another source."""

    def __init__(self, inputs: ReportInputs) -> None:
        holders = (inputs.candidates.sources, *(s.sources for s in inputs.reviews.summaries))
        holders += tuple(series.sources for series in inputs.prices.series)
        self._by_id = {source.id: source for sources in holders for source in sources}
        self._numbers: dict[tuple[str, str], int] = {}
        self._revisions: dict[int, list[Source]] = {}
        self._subject = ""

    def about(self, candidate_id: str) -> "Citations":
        """With the same numbers, and links to that candidate's claims."""
        view = copy(self)
        view._subject = candidate_id
        return view

    def claim(self, source_id: str | None, words: str | None) -> str:
        return claim_id(self._subject, source_id, words) if source_id else ""

    def source(self, source_id: str | None) -> Source | None:
        return self._by_id.get(source_id or "")

    def cite(self, source_id: str | None, words: str | None = None) -> Text:
        """Empty for the user's own entry. `words` are the ones that prove the figure."""
        if source_id is None:
            return ()
        source = self.source(source_id)
        if source is None:
            return note("source no longer on file")
        number = self._numbers.setdefault((source.url, source.depth), len(self._numbers) + 1)
        self._revisions.setdefault(number, []).append(source)
        label = f"{number}, snippet" if source.depth == "snippet" else str(number)
        hint = clipped(f"{source.site}: {words or source.title}", 200)
        return (Span(label, "cite", safe_url(source.url), f"source-{number}", hint, self.claim(source_id, words)),)

    def cite_all(self, source_ids: Iterable[str | None]) -> Text:
        cited = {span.text: (span,) for source_id in source_ids for span in self.cite(source_id)}
        return line(*cited.values())

    def quote(self, quote: Quote | None) -> Text:
        if quote is None:
            return ()
        return line(quoted(quote.text, self.claim(quote.source_id, quote.text)), self.cite(quote.source_id, quote.text))

    def ratings(self, ratings: Iterable[SiteRating]) -> Text:
        cited = {span.text: (span,) for rating in ratings for span in self.cite(rating.source_id, rating.quote)}
        return line(*cited.values())

    def references(self) -> list[Reference]:
        """Those cited so far."""
        return [_reference(number, revisions) for number, revisions in self._revisions.items()]


def _reference(number: int, revisions: list[Source]) -> Reference:
    source = revisions[0]
    published = max((s.published_at for s in revisions if s.published_at), default=None)
    retrieved = sorted(s.retrieved_at.date() for s in revisions if s.retrieved_at)
    details = note(
        source.site,
        DEPTH_REMARKS[source.depth],
        f"published {wording.day(published)}" if published else "undated",
        f"retrieved {wording.days(retrieved[0], retrieved[-1])}" if retrieved else None,
    )
    title = clipped(plain_text(source.title).strip() or source.url, 140)
    return Reference(number, link(title, source.url), details, safe_url(source.url))
