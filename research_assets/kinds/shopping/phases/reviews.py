"""F2: ratings, sentiment, topics, pros and cons, and what the pages say of each constraint."""

from collections.abc import Iterable
from itertools import chain, zip_longest
from statistics import mean

from research_assets.engine.tools import Tools
from research_assets.kinds.shopping.models import (
    Candidate,
    CandidateList,
    Finding,
    Reviews,
    ReviewSummary,
    SiteRating,
    Task,
)
from research_assets.kinds.shopping.phases.dossier import Dossier, Sighting
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.google import is_google
from research_assets.kinds.shopping.phases.opinions import judge_reviews, sentiment_counts, telling_quotes, topics_of
from research_assets.kinds.shopping.reading.constraints import check_constraint
from research_assets.kinds.shopping.reading.ratings import states_rating
from research_assets.models import Quote
from research_assets.providers.access import concurrently
from research_assets.text.sentences import split_sentences
from research_assets.text.sites import owner_of

_MAX_QUOTES = 5
_LONGEST_QUOTE = 400
_COMMON_SCALE = 5.0


def collect_reviews(task: Task, candidates: CandidateList, tools: Tools, earlier: Reviews | None = None) -> Reviews:
    fetcher = PageFetcher(task, tools)
    before = {summary.candidate_id: summary for summary in earlier.summaries} if earlier else {}

    def gather(candidate: Candidate) -> list[Sighting]:
        dossier = Dossier(fetcher, candidate)
        dossier.revisit(candidates, before[candidate.id].sources if candidate.id in before else [])
        dossier.ask_google_hotels()
        dossier.search_unless(_well_reviewed, task.searches.reviews)
        return sorted(dossier.sightings, key=_reliability)

    summaries, models = [], set()
    for candidate, sightings in zip(candidates.candidates, concurrently(gather, candidates.candidates), strict=True):
        judged = judge_reviews(task, tools, candidate, sightings)
        models |= {one.model for one in judged}
        independent = [sighting for sighting in sightings if not sighting.own_site]
        summary = ReviewSummary(
            candidate_id=candidate.id,
            total_reviews=len({one.sentence.review for one in judged}),
            ratings=_site_ratings(sightings),
            sentiment=sentiment_counts(judged),
            topics=topics_of(judged),
            pros=_quotes([_quotable(s, s.item.pros) for s in independent], telling_quotes(judged, "positive")),
            cons=_quotes([_quotable(s, s.item.cons) for s in sightings], telling_quotes(judged, "negative")),
            findings=[_finding(constraint, sightings) for constraint in task.parsed.constraints],
            sources=list({sighting.source.id: sighting.source for sighting in sightings}.values()),
        )
        summaries.append(with_average(_keeping_google_rating(summary, before.get(candidate.id))))
    return Reviews(
        mission_id=task.mission_id, summaries=summaries, sentiment_models=sorted(models), **tools.completeness()
    )


def with_average(summary: ReviewSummary) -> ReviewSummary:
    scales = {rating.scale for rating in summary.ratings}
    scale = None if not scales else scales.pop() if len(scales) == 1 else _COMMON_SCALE
    average = scale and round(mean(rating.value / rating.scale * scale for rating in summary.ratings), 2)
    return summary.model_copy(update={"average_rating": average, "rating_scale": scale})


def _well_reviewed(sightings: list[Sighting]) -> bool:
    rating_sites = {sighting.source.site for sighting in sightings if sighting.item.ratings}
    written = sum(len(s.item.reviews) + bool(s.item.pros or s.item.passages) for s in sightings)
    return len(rating_sites) >= 2 and written >= 3


def _reliability(sighting: Sighting) -> tuple[bool, bool]:
    """Lower is better: a whole page before a snippet, and a page about it alone before a list."""
    return sighting.source.depth == "snippet", not sighting.is_subject


def _site_ratings(sightings: list[Sighting]) -> list[SiteRating]:
    """One for each site. Several sites that repeat one rating and its count give it once."""
    by_owner: dict[str, SiteRating] = {}
    for sighting in sightings:
        for rating in sighting.item.ratings[:1]:
            counted = {(r.value, r.scale, r.count) for r in by_owner.values() if r.count}
            proven = sighting.reading.text.holds(rating.quote) and states_rating(
                rating.quote, rating.value, rating.scale
            )
            if (
                proven
                and 0 < rating.value <= rating.scale
                and (rating.value, rating.scale, rating.count) not in counted
            ):
                source = sighting.source
                by_owner.setdefault(
                    owner_of(source.site), SiteRating(site=source.site, source_id=source.id, **rating.model_dump())
                )
    return sorted(by_owner.values(), key=lambda rating: (-(rating.count or 0), rating.site))


def _keeping_google_rating(summary: ReviewSummary, before: ReviewSummary | None) -> ReviewSummary:
    """A page that cannot be refreshed is read again from the evidence. A provider's reply is carried over here."""
    if before is None or any(map(is_google, summary.sources)):
        return summary
    sources = {source.id: source for source in before.sources if is_google(source)}
    ratings = [rating for rating in before.ratings if rating.source_id in sources]
    return summary.model_copy(
        update={"ratings": [*summary.ratings, *ratings], "sources": [*summary.sources, *sources.values()]}
    )


def _quotable(sighting: Sighting, texts: Iterable[str]) -> list[Quote]:
    kept = (text for text in texts if len(text) <= _LONGEST_QUOTE and sighting.reading.text.holds(text))
    return [Quote(text=text, source_id=sighting.source.id) for text in kept]


def _quotes(listed: list[list[Quote]], sentences: list[Quote]) -> list[Quote]:
    """Each page's first point, then each one's second, and then reviewers' sentences."""
    in_turn = filter(None, chain.from_iterable(zip_longest(*listed)))
    distinct: list[Quote] = []
    for quote in (*in_turn, *sentences):
        if len(distinct) < _MAX_QUOTES and not any(quote.text.casefold() in kept.text.casefold() for kept in distinct):
            distinct.append(quote)
    return distinct


def _finding(constraint: str, sightings: list[Sighting]) -> Finding:
    listed = [(s, text) for s in sightings for text in (*s.item.features, *s.item.cons, *s.item.pros)]
    prose = ((s, text) for s in sightings for text in (*s.item.passages, *(r.text for r in s.item.reviews)))
    statements = [*listed, *((s, sentence) for s, text in prose for sentence in split_sentences(text))]
    quotes = [quote for sighting, text in statements for quote in _quotable(sighting, [text])]
    found = check_constraint(constraint, [quote.text for quote in quotes])
    return Finding(
        constraint=constraint, status=found.status, quote=None if found.index is None else quotes[found.index]
    )
