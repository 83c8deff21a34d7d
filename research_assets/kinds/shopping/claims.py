"""The prices, ratings and quotes that `verify` checks. The readers are imported late, as they are slow to load."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from research_assets.engine.results import Results
from research_assets.engine.sources import Claim
from research_assets.kinds.shopping.models import (
    CandidateList,
    Prices,
    PriceSnapshot,
    Ranking,
    Reviews,
    Synthesis,
    Task,
    Transcript,
    Transcripts,
    VideoPassage,
)
from research_assets.kinds.shopping.result import candidate_names
from research_assets.models import Quote, Source
from research_assets.rendering.wording import money

_CENT = 0.011


def of_candidates(found: CandidateList, _: Results) -> Iterator[Claim]:
    sources = _by_id(found.sources)
    yield from _quoted(_Subject("", ["Comparison"]), found.comparisons, sources)
    for candidate in found.candidates:
        awards = (Quote(text=m.award, source_id=m.source_id) for m in candidate.mentions if m.award)
        yield from _quoted(_Subject(candidate.id, [candidate.name, *candidate.aliases]), awards, sources)


def of_prices(prices: Prices, results: Results) -> Iterator[Claim]:
    for series in (*prices.series, *prices.former_series):
        subject = _subject(series.candidate_id, results)
        for snapshot in series.snapshots:
            label = f"price {money(snapshot.amount, snapshot.currency, snapshot.per)}"
            yield subject.claim(label, series.source_of(snapshot), snapshot.quote, _price_problem(snapshot))
    for series in prices.series:
        current = series.current_snapshot
        if series.current is not None and (current is None or current.amount_in(prices.currency) != series.current):
            label = f"current price {money(series.current, prices.currency)}"
            yield _subject(series.candidate_id, results).claim(label, None, None, "no snapshot has that amount")


def of_reviews(reviews: Reviews, results: Results) -> Iterator[Claim]:
    from research_assets.kinds.shopping.assertions import of_summary
    from research_assets.kinds.shopping.phases.reviews import with_average
    from research_assets.kinds.shopping.reading.ratings import states_rating

    pages = _by_id(source for summary in reviews.summaries for source in summary.sources)
    yield from _quoted(_Subject("", ["Advice"]), [reviews.usual_cost, *reviews.extras], pages)
    for summary in reviews.summaries:
        subject, sources = _subject(summary.candidate_id, results), _by_id(summary.sources)
        for rating in summary.ratings:
            stated = rating.quote is None or states_rating(rating.quote, rating.value, rating.scale)
            yield subject.claim(
                f"rating {rating.value:g}/{rating.scale:g} on {rating.site}",
                sources.get(rating.source_id),
                rating.quote,
                None if stated else f"the value does not match its quote “{rating.quote}”",
            )
        if summary.average_rating != with_average(summary).average_rating:
            label = f"average rating {summary.average_rating}"
            yield subject.claim(label, None, None, "it is not the mean of the ratings")
        others = [each.quote for part in (summary.topics, summary.uses, summary.specifications) for each in part]
        others += [quote for finding in summary.findings for quote in (finding.quote, finding.conflict) if quote]
        yield from _quoted(subject, [*summary.pros, *summary.cons, *summary.extras, *others], sources)
        yield from of_summary(summary, subject.names[0], results[Task])


def of_synthesis(synthesis: Synthesis, results: Results) -> Iterator[Claim]:
    from research_assets.kinds.shopping.assertions import of_narratives

    return of_narratives(synthesis, results)


def of_ranking(ranking: Ranking, results: Results) -> Iterator[Claim]:
    names, prices, reviews = candidate_names(results), results.get(Prices), results.get(Reviews)
    holders = (*(reviews.summaries if reviews else ()), *(prices.series if prices else ()))
    sources = _by_id(source for holder in holders for source in holder.sources)
    captions = results.get(Transcripts)
    videos = {video.video_id: _as_source(video) for video in captions.transcripts} if captions else {}
    for entry in (entry for entry in ranking.entries if entry.candidate_id in names):
        subject = _subject(entry.candidate_id, results)
        yield from _quoted(subject, (verdict.quote for verdict in entry.verdicts), sources)
        for passage in (*entry.passages, *filter(None, (verdict.video for verdict in entry.verdicts))):
            claim = subject.claim(f"video passage {passage.url}", videos.get(passage.video_id), passage.text)
            yield replace(claim, test=partial(_passage_problem, passage), as_text=_said, context=subject.names[0])


class _Subject(NamedTuple):
    id: str
    names: list[str]

    def claim(self, what: str, source: Source | None, quote: str | None, problem: str | None = None) -> Claim:
        label = f"{self.names[0]}, {what}"
        return Claim(label, source, quote, problem, subject=self.id, names=self.names, context=label)


def _subject(candidate_id: str, results: Results) -> _Subject:
    listing = results.get(CandidateList)
    listed = (c for c in (listing.candidates if listing else ()) if c.id == candidate_id)
    return _Subject(candidate_id, next(([c.name, *c.aliases] for c in listed), [candidate_id]))


def _price_problem(snapshot: PriceSnapshot) -> str | None:
    from research_assets.kinds.shopping.reading.money import states_amount

    if snapshot.quote is None:
        return None
    if not states_amount(snapshot.quote, snapshot.amount):
        return f"the amount does not match its quote “{snapshot.quote}”"
    if snapshot.converted and abs(snapshot.amount * snapshot.converted.rate - snapshot.converted.amount) > _CENT:
        return "the converted amount does not follow from the rate"
    return None


def _said(captions: bytes, since_s: int = 0) -> str:
    from research_assets.kinds.shopping.reading.captions import stored_captions

    return " ".join(chunk.text for chunk in stored_captions(captions).chunks if chunk.start_s >= since_s)


def _passage_problem(passage: VideoPassage, captions: bytes) -> str | None:
    return None if passage.text in _said(captions, passage.start_s) else "the captions do not say this at that time"


def _quoted(subject: _Subject, quotes: Iterable[Quote | None], sources: dict[str | None, Source]) -> Iterator[Claim]:
    for quote in filter(None, quotes):
        claim = subject.claim(f"quote “{quote.text[:80]}”", sources.get(quote.source_id), quote.text)
        yield replace(claim, context=", ".join(filter(None, [subject.names[0], quote.label])))


def _by_id(sources: Iterable[Source]) -> dict[str | None, Source]:
    return {source.id: source for source in sources}


def _as_source(video: Transcript) -> Source:
    return Source(id=video.video_id, url=video.url, depth="api", evidence=video.evidence)
