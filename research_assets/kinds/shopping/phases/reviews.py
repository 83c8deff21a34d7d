"""F2: ratings, sentiment, topics, pros and cons, and what the pages say of each constraint."""

from itertools import chain
from statistics import mean

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import (
    Candidate,
    CandidateList,
    Reviews,
    ReviewSummary,
    SiteRating,
    Task,
)
from research_assets.kinds.shopping.phases import drawbacks
from research_assets.kinds.shopping.phases.dossier import Dossier, Sighting, is_fully_known, is_well_reviewed
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.findings import (
    add_second_opinions,
    finding_on,
    specifications_in,
    suitability_for,
)
from research_assets.kinds.shopping.phases.google import is_google
from research_assets.kinds.shopping.phases.opinions import judge_reviews, remarks, sentiment_counts, topics_of
from research_assets.kinds.shopping.phases.pictures import picture_of
from research_assets.kinds.shopping.phases.search_queue import SearchQueue
from research_assets.kinds.shopping.phases.task import as_searched
from research_assets.kinds.shopping.reading.ratings import states_rating
from research_assets.text.sites import owner_of, site_of

_COMMON_SCALE = 5.0


def collect_reviews(task: Task, candidates: CandidateList, step: Step, earlier: Reviews | None = None) -> Reviews:
    fetcher = PageFetcher(as_searched(task, candidates.broadened_to), step)
    queue = SearchQueue(candidates.candidates, step)
    before = {summary.candidate_id: summary for summary in earlier.summaries} if earlier else {}
    models: set[str] = set()

    def gather(candidate: Candidate) -> tuple[ReviewSummary, list[Sighting]]:
        dossier = Dossier(fetcher, candidate)
        dossier.revisit(candidates, before[candidate.id].sources if candidate.id in before else [])
        dossier.ask_google_hotels()
        dossier.search_unless(is_well_reviewed if earlier else is_fully_known, task.searches.reviews, queue)
        sightings = sorted(dossier.sightings, key=_reliability)
        # Here, so that one candidate is judged while the next one's pages arrive.
        judged = judge_reviews(task, step, candidate, sightings)
        models.update(one.model for one in judged if one.model)
        summary = ReviewSummary(
            candidate_id=candidate.id,
            total_reviews=len({one.sentence.review for one in judged} - {None}),
            ratings=_site_ratings(sightings),
            sentiment=sentiment_counts(judged),
            topics=topics_of(judged),
            pros=remarks(judged, "positive"),
            cons=drawbacks.most_serious_first(remarks(judged, "negative"), candidate.name, task.parsed, step.models()),
            extras=drawbacks.own_extras(sightings, candidate.name, task.parsed, step.models()),
            findings=[finding_on(fetcher, constraint, sightings) for constraint in task.parsed.constraints],
            uses=list(filter(None, (suitability_for(fetcher, use, sightings) for use in task.parsed.uses))),
            specifications=specifications_in(fetcher, sightings),
            link=_link(sightings),
            picture=picture_of(step, sightings),
            sources=list({sighting.source.id: sighting.source for sighting in sightings}.values()),
        )
        return with_average(_keeping_google_rating(summary, before.get(candidate.id))), sightings

    gathered = queue.for_each(gather)
    summaries = [summary for summary, _ in gathered]
    add_second_opinions(fetcher, summaries, [sightings for _, sightings in gathered])
    pages = [sighting.reading for _, sightings in gathered for sighting in sightings]
    return Reviews(
        mission_id=task.mission_id,
        summaries=summaries,
        extras=drawbacks.general_extras(pages, task.parsed, step.models()),
        usual_cost=drawbacks.usual_cost(pages, task.parsed, step.models()),
        sentiment_models=sorted(models),
        **step.completeness(),
    )


def with_average(summary: ReviewSummary) -> ReviewSummary:
    scales = {rating.scale for rating in summary.ratings}
    scale = None if not scales else scales.pop() if len(scales) == 1 else _COMMON_SCALE
    average = scale and round(mean(rating.value / rating.scale * scale for rating in summary.ratings), 2)
    return summary.model_copy(update={"average_rating": average, "rating_scale": scale})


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


def _link(sightings: list[Sighting]) -> str | None:
    """Its maker's or a shop's page, else where a list leads."""
    sold = (s.source.url for s in sightings if s.is_subject and (s.own_site or s.reading.page.kind == "shop"))
    linked = (
        url
        for s in sightings
        # An article's link within its own site leads to another article.
        if (url := s.item.url) and (s.reading.page.kind == "listing" or site_of(url) != s.source.site)
    )
    return next(chain(sold, linked), None)
