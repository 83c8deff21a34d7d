"""Numbers the sources in the order that the report cites them."""

from research_assets.engine.sources import claim_id
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.models.sources import Quote, Source
from research_assets.rendering import wording
from research_assets.rendering.escaping import plain_text, safe_url
from research_assets.rendering.spans import Span, Text, clipped, line, link, note, quoted

DEPTH_REMARKS = {"page": None, "snippet": "search snippet only", "api": "a provider's copy"}


class Citations:
    """A page has one number, however many phases or rounds read it. Its snippet is another source."""

    def __init__(self, inputs: ReportInputs) -> None:
        lists = [inputs.candidates.sources, *(each.sources for each in inputs.reviews.summaries)]
        lists += [each.sources for each in inputs.prices.series]
        self.sources: dict[str | None, Source] = {each.id: each for sources in lists for each in sources}
        self._cited: dict[tuple[str, str], list[Source]] = {}

    def cite(self, subject: str, source_id: str | None, words: str | None = None) -> Text:
        """Empty for the user's own entry. `words` are the ones that prove what is said of the subject."""
        if (source := self.sources.get(source_id)) is None:
            return note(source_id and "source no longer on file")
        self._cited.setdefault((source.url, source.depth), []).append(source)
        number = list(self._cited).index((source.url, source.depth)) + 1
        label = f"{number}, snippet" if source.depth == "snippet" else str(number)
        hint = clipped(f"{source.site}: {words or source.title}", 200)
        claim = claim_id(subject, source.id, words)
        return (Span(label, "cite", safe_url(source.url), f"source-{number}", hint, claim),)

    def quote(self, subject: str, quote: Quote) -> Text:
        claim = claim_id(subject, quote.source_id, quote.text)
        return line(quoted(quote.statement, claim), self.cite(subject, quote.source_id, quote.text))

    def site(self, source_id: str | None) -> str:
        return source.site if (source := self.sources.get(source_id)) and source.site else "a source"

    def sites(self) -> list[str]:
        return [plain_text(revisions[0].site) for revisions in self._cited.values()]

    def references(self) -> list[Text]:
        """Those cited so far, in the order of their numbers."""
        return list(map(_reference, self._cited.values()))


def _reference(revisions: list[Source]) -> Text:
    source = revisions[0]
    published = max((s.published_at for s in revisions if s.published_at), default=None)
    retrieved = sorted(s.retrieved_at.date() for s in revisions if s.retrieved_at)
    details = note(
        source.site,
        DEPTH_REMARKS[source.depth],
        f"published {wording.day(published)}" if published else "undated",
        f"retrieved {wording.days(retrieved[0], retrieved[-1])}" if retrieved else None,
    )
    return line(link(clipped(plain_text(source.title).strip() or source.url, 140), source.url), details)
