"""What `verify` checks: the prices, ratings and quotes, and what the readers made of each quote."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple, cast

from research_assets.engine.results import Results
from research_assets.engine.sources import Assertion, Claim
from research_assets.kinds.shopping import models as shopping
from research_assets.kinds.shopping.models import CandidateList, Item, Prices, Reviews, Task, Transcript, VideoPassage
from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.phases.grounding import facts_about, is_grounded
from research_assets.kinds.shopping.phases.reviews import with_average
from research_assets.kinds.shopping.providers.sentiment import is_on_side, sides_of
from research_assets.kinds.shopping.reading.captions import Captions
from research_assets.kinds.shopping.reading.constraints import figures
from research_assets.kinds.shopping.reading.constraints.items import settle
from research_assets.kinds.shopping.reading.money import states_amount
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.reading.ratings.quotes import states_rating
from research_assets.kinds.shopping.reading.specifications import specification_named, specifications_in_prose
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.kinds.shopping.result import candidate_names
from research_assets.models.findings import FindingStatus, Reader
from research_assets.models.sources import Quote, Source
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.second_opinion import Leaning
from research_assets.rendering.wording import money
from research_assets.text.sentences import split_sentences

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
    pages = _by_id(source for summary in reviews.summaries for source in summary.sources)
    advice = chain([reviews.usual_cost], reviews.extras, *reviews.also_needed.values())
    yield from _quoted(_Subject("", ["Advice"]), advice, pages)
    for summary in reviews.summaries:
        subject, sources = _subject(summary.candidate_id, results), _by_id(summary.sources)
        for rating in summary.ratings:
            stated = rating.quote is None or states_rating(rating.quote, rating.value, rating.scale)
            problem = None if stated else f"the value does not match its quote “{rating.quote}”"
            label = f"rating {rating.value:g}/{rating.scale:g} on {rating.site}"
            yield subject.claim(label, sources.get(rating.source_id), rating.quote, problem)
        if summary.average_rating != with_average(summary).average_rating:
            label = f"average rating {summary.average_rating}"
            yield subject.claim(label, None, None, "it is not the mean of the ratings")
        others = [each.quote for part in (summary.topics, summary.uses, summary.specifications) for each in part]
        others += [quote for finding in summary.findings for quote in (finding.quote, finding.conflict) if quote]
        yield from _quoted(subject, [*summary.pros, *summary.cons, *summary.extras, *others], sources)
        yield from of_summary(summary, subject.names[0], results[Task])


def of_ranking(ranking: shopping.Ranking, results: Results) -> Iterator[Claim]:
    names, prices, reviews = candidate_names(results), results.get(Prices), results.get(Reviews)
    holders = (*(reviews.summaries if reviews else ()), *(prices.series if prices else ()))
    sources = _by_id(source for holder in holders for source in holder.sources)
    transcripts = captions.transcripts if (captions := results.get(shopping.Transcripts)) else []
    videos = {v.video_id: Source(id=v.video_id, url=v.url, depth="api", evidence=v.evidence) for v in transcripts}
    for entry in (entry for entry in ranking.entries if entry.candidate_id in names):
        subject = _subject(entry.candidate_id, results)
        yield from _quoted(subject, (verdict.quote for verdict in entry.verdicts), sources)
        for passage in (*entry.passages, *filter(None, (verdict.video for verdict in entry.verdicts))):
            claim = subject.claim(f"video passage {passage.url}", videos.get(passage.video_id), passage.text)
            yield replace(claim, test=partial(_passage_problem, passage), as_text=_said, context=subject.names[0])
        yield from of_videos(entry, subject.names[0], results[Task], transcripts)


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


def _price_problem(snapshot: shopping.PriceSnapshot) -> str | None:
    if snapshot.quote is None:
        return None
    if not states_amount(snapshot.quote, snapshot.amount):
        return f"the amount does not match its quote “{snapshot.quote}”"
    if snapshot.converted and abs(snapshot.amount * snapshot.converted.rate - snapshot.converted.amount) > _CENT:
        return "the converted amount does not follow from the rate"
    return None


def _said(captions: bytes, since_s: int = 0) -> str:
    return " ".join(chunk.text for chunk in Captions.model_validate_json(captions).chunks if chunk.start_s >= since_s)


def _passage_problem(passage: VideoPassage, captions: bytes) -> str | None:
    return None if passage.text in _said(captions, passage.start_s) else "the captions do not say this at that time"


def _quoted(subject: _Subject, quotes: Iterable[Quote | None], sources: dict[str | None, Source]) -> Iterator[Claim]:
    for quote in filter(None, quotes):
        claim = subject.claim(f"quote “{quote.text[:80]}”", sources.get(quote.source_id), quote.text)
        yield replace(claim, context=", ".join(filter(None, [subject.names[0], quote.label])))


def _by_id(sources: Iterable[Source]) -> dict[str | None, Source]:
    return {source.id: source for source in sources}


def of_summary(summary: shopping.ReviewSummary, name: str, task: Task) -> Iterator[Assertion]:
    ratings = [shopping.Rating(value=r.value, scale=r.scale, count=1, quote="") for r in summary.ratings]
    for finding in summary.findings:
        need, quote, seats = finding.constraint, finding.quote, task.parsed.seats
        # Code compared these with a figure that is checked as such.
        if not quote or figures.is_about_a_price(need) or figures.by_rating(need, Item(name=name, ratings=ratings)):
            continue
        if finding.status != "unknown":
            yield _must_have(name, need, finding.status, quote.statement, finding.by, seats)
        elif finding.conflict:
            # A conflict is found before the seats are counted.
            yield _must_have(name, need, "met", quote.statement, finding.by, None)
            yield _must_have(name, need, "not_met", finding.conflict.statement, finding.by, seats)
    for use in summary.uses:
        label = f"{name}, {'good' if use.strength > 0 else 'poor'} for {use.use}, by “{use.quote.statement}”"
        yield Assertion(label, by=use.by, is_supported=partial(_suits, use, name))
    for each in filter(_is_from_prose, summary.specifications):
        label = f"{name}, {each.name}: {each.value}, by “{each.quote.statement}”"
        yield Assertion(label, by=each.by, is_supported=partial(_states, each, name))
    for what, side, remarks in (("praise", "positive", summary.pros), ("complaint", "negative", summary.cons)):
        for remark in remarks:
            judge = partial(is_on_side, remark, cast(Sentiment, side), name)
            yield Assertion(f"{name}, {what} “{remark.text}”", by=remark.by, is_supported=judge)
    for topic in (topic for topic in summary.topics if topic.sentiment != "neutral"):
        label = f"{name}, {topic.topic}: {topic.sentiment}, by “{topic.quote.text}”"
        yield Assertion(label, by=topic.quote.by, is_supported=partial(is_on_side, topic.quote, topic.sentiment, name))


def of_videos(entry: shopping.RankingEntry, name: str, task: Task, videos: Iterable[Transcript]) -> Iterator[Assertion]:
    """The must-haves that a video settles, and the passages in which a model found an opinion."""
    for each in entry.verdicts:
        if each.video:
            yield _must_have(name, each.constraint, each.status, each.video.text, each.by, task.parsed.seats)
    languages = {video.video_id: video.language for video in videos}
    for passage in (passage for passage in entry.passages if passage.by == "local_model"):
        judge = partial(_is_opinion, passage.text, name, languages.get(passage.video_id, "en"))
        yield Assertion(f"{name}, a video's opinion “{passage.text}”", by=passage.by, is_supported=judge)


def of_synthesis(synthesis: shopping.Synthesis, results: Results) -> Iterator[Assertion]:
    names = candidate_names(results)
    for told in (told for told in synthesis.summaries if told.candidate_id in names):
        name = names[told.candidate_id]
        facts = facts_about(told.candidate_id, results[CandidateList], results[Reviews], results[Prices])
        summary = shopping.Statement(text=told.summary, source_ids=told.source_ids)
        for said in (summary, *told.highlights, *told.caveats):
            for sentence in split_sentences(said.text):
                judge = partial(is_grounded, sentence, said.source_ids, facts, name)
                yield Assertion(f"{name}, “{sentence}”", by="language_model", is_supported=judge)


def _readers(by: Reader | None, models: LocalModels) -> list[LocalModels | None]:
    """Rules need no model. A model read the quote under the page's name for the item, so it may now be less sure."""
    return [None, models if by in ("rules", None) else Leaning(judge=models)]


def _must_have(
    name: str, need: str, status: FindingStatus, statement: str, by: Reader | None, seats: int | None
) -> Assertion:
    def settles(models: LocalModels) -> bool:
        if need.casefold().startswith(("no ", "not")) and by == "rules" and same_item(statement, name):
            return True  # A refused maker or line was settled by the name alone.
        item = Item(name=name, features=[statement])
        return any(settle(item, need, reader, seats).status == status for reader in _readers(by, models))

    return Assertion(f"{name}, {need}: {status.replace('_', ' ')}, by “{statement}”", by=by, is_supported=settles)


def _is_opinion(text: str, name: str, language: str, models: LocalModels) -> bool:
    return any(side.sentiment != "neutral" for side in sides_of([text], name, language, models) or ())


def _suits(use: shopping.Suitability, name: str, models: LocalModels) -> bool:
    statement = use.quote.statement
    item = Item(name=name, features=[statement], award=statement if abs(use.strength) == 1 else None)
    said = (suitability(item, use.use, reader) for reader in _readers(use.by, models))
    return any(each and each.strength * use.strength > 0 for each in said)


def _is_from_prose(specification: shopping.Specification) -> bool:
    """Not a row that the page labels itself. Earlier releases quoted such a row without its colon, or its label."""
    label = specification.quote.statement.rstrip(".").removesuffix(specification.value).rstrip(": ")
    return bool(label) and specification_named(label) != specification.name


def _states(specification: shopping.Specification, name: str, models: LocalModels) -> bool:
    item = Item(name=name, features=[specification.quote.statement])
    stated = specifications_in_prose(item, (), _readers(specification.by, models)[-1])
    return any(each.name == specification.name and each.value in specification.value for each in stated)
