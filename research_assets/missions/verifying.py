"""Reopens the evidence, and confirms every price, rating and quote behind the report."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from research_assets.kinds.shopping.models import PriceSeries, RankingEntry, ReviewSummary, Transcript
from research_assets.kinds.shopping.phases.reviews import with_average
from research_assets.kinds.shopping.reading.captions import stored_captions
from research_assets.kinds.shopping.reading.money import states_amount
from research_assets.kinds.shopping.reading.ratings import states_rating
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.missions.shrinking import EXCERPTS_FILE
from research_assets.models import Quote, Source
from research_assets.models.evidence import Excerpts
from research_assets.rendering.wording import money
from research_assets.store.blobs import MissingEvidenceError, read_blob
from research_assets.store.run_dir import RunDir
from research_assets.text.quotes import PageText

_CENT = 0.011


@dataclass
class Verification:
    confirmed: int = 0
    failed: list[str] = field(default_factory=list)
    entered: list[str] = field(default_factory=list)
    """Values that the user entered, which have no source."""

    def record(self, claim: str, problem: str | None) -> None:
        if problem:
            self.failed.append(f"{claim}: {problem}")
        else:
            self.confirmed += 1


def verify(run_dir: RunDir, inputs: ReportInputs) -> Verification:
    checker = _Checker(run_dir, {candidate.id: candidate.name for candidate in inputs.candidates.candidates})
    for series in inputs.prices.series:
        checker.prices(series, inputs.prices.currency)
    for summary in inputs.reviews.summaries:
        checker.reviews(summary)
    sources = [source for series in inputs.prices.series for source in series.sources]
    sources += [source for summary in inputs.reviews.summaries for source in summary.sources]
    for entry in inputs.ranking.entries:
        if entry.candidate_id in checker.names:
            checker.ranking(entry, sources, inputs.transcripts.transcripts)
    return checker.result


class _Checker:
    def __init__(self, run_dir: RunDir, names: dict[str, str]) -> None:
        self.result = Verification()
        self.names = names
        self._run_dir = run_dir
        self._texts: dict[str, PageText] = {}
        stored = run_dir.read_if_present(EXCERPTS_FILE, Excerpts)
        self._excerpts = stored.excerpts if stored else {}

    def prices(self, series: PriceSeries, currency: str) -> None:
        name = self.names.get(series.candidate_id, series.candidate_id)
        for snapshot in series.snapshots:
            claim = f"{name}, price {money(snapshot.amount, snapshot.currency, snapshot.per)}"
            if snapshot.quote is None:
                self.result.entered.append(claim)
                continue
            problem = self._missing(snapshot.quote, snapshot.source_id, series.sources)
            if not states_amount(snapshot.quote, snapshot.amount):
                problem = f"the amount does not match its quote “{snapshot.quote}”"
            elif (
                snapshot.converted
                and abs(snapshot.amount * snapshot.converted.rate - snapshot.converted.amount) > _CENT
            ):
                problem = "the converted amount does not follow from the rate"
            self.result.record(claim, problem)
        current = series.current_snapshot
        if series.current is not None and (current is None or current.amount_in(currency) != series.current):
            self.result.record(
                f"{name}, current price {money(series.current, currency)}", "no snapshot has that amount"
            )

    def reviews(self, summary: ReviewSummary) -> None:
        name = self.names.get(summary.candidate_id, summary.candidate_id)
        for rating in summary.ratings:
            claim = f"{name}, rating {rating.value:g}/{rating.scale:g} on {rating.site}"
            if rating.quote is None:
                self.result.entered.append(claim)
            elif not states_rating(rating.quote, rating.value, rating.scale):
                self.result.record(claim, f"the value does not match its quote “{rating.quote}”")
            else:
                self.result.record(claim, self._missing(rating.quote, rating.source_id, summary.sources))
        if summary.average_rating != with_average(summary).average_rating:
            self.result.record(f"{name}, average rating {summary.average_rating}", "it is not the mean of the ratings")
        deciding = (finding.quote for finding in summary.findings)
        self._quotes(
            name, [*summary.pros, *summary.cons, *(t.quote for t in summary.topics), *deciding], summary.sources
        )

    def ranking(self, entry: RankingEntry, sources: list[Source], transcripts: list[Transcript]) -> None:
        self._quotes(entry.name, (verdict.quote for verdict in entry.verdicts), sources)
        for passage in entry.passages:
            evidence = next((t.evidence for t in transcripts if t.video_id == passage.video_id), None)
            try:
                chunks = stored_captions(read_blob(self._run_dir, evidence or "unknown")).chunks
                said = " ".join(chunk.text for chunk in chunks if chunk.start_s >= passage.start_s)
                problem = None if passage.text in said else "the captions do not say this at that time"
            except MissingEvidenceError as error:
                problem = str(error)
            self.result.record(f"{entry.name}, video passage {passage.url}", problem)

    def _quotes(self, name: str, quotes: Iterable[Quote | None], sources: list[Source]) -> None:
        for quote in filter(None, quotes):
            self.result.record(
                f"{name}, quote “{quote.text[:80]}”", self._missing(quote.text, quote.source_id, sources)
            )

    def _missing(self, quote: str, source_id: str | None, sources: list[Source]) -> str | None:
        source = next((source for source in sources if source.id == source_id), None)
        if source is None or source.evidence is None:
            return "its source has no evidence"
        try:
            return None if self._text(source, source.evidence).holds(quote) else f"the words are not on {source.url}"
        except MissingEvidenceError as error:
            return str(error)

    def _text(self, source: Source, sha256: str) -> PageText:
        if sha256 not in self._texts:
            try:
                self._texts[sha256] = PageText(read_blob(self._run_dir, sha256), source.content_type)
            except MissingEvidenceError:
                if sha256 not in self._excerpts:
                    raise
                self._texts[sha256] = PageText("\n".join(self._excerpts[sha256]).encode(), "text/plain; charset=utf-8")
        return self._texts[sha256]
