"""F2: ratings, sentiment, topics, pros and cons, and what the pages say of each constraint."""

from dataclasses import replace
from itertools import chain
from statistics import mean
from urllib.parse import urlsplit

from research_assets.engine.sources import page_source
from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import CandidateList, Reviews, ReviewSummary, SiteRating, Task
from research_assets.kinds.shopping.phases import drawbacks, findings
from research_assets.kinds.shopping.phases.dossier import Dossier, Sighting, for_each_dossier
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.opinions import judge_reviews, remarks, sentiment_counts, topics_of
from research_assets.kinds.shopping.phases.task import as_searched
from research_assets.kinds.shopping.reading.ratings.quotes import states_rating
from research_assets.models.sources import Source
from research_assets.providers.http.addresses import is_local_host
from research_assets.providers.pages.pictures import fetch_picture
from research_assets.text.sites import owner_of, site_of

_COMMON_SCALE = 5.0


def collect_reviews(task: Task, candidates: CandidateList, step: Step, earlier: Reviews | None = None) -> Reviews:
    fetcher = PageFetcher(as_searched(task, candidates.broadened_to), step)
    judge, sentiment_models = step.models("Must-haves"), set[str]()

    def is_answered(known: Dossier) -> bool:
        known.revisit(candidates, earlier.of(known.candidate.id).sources if earlier else [])
        known.ask_google(shops=False)
        return known.is_well_reviewed and (bool(earlier) or known.is_on_offer)

    def gather(known: Dossier) -> tuple[ReviewSummary, list[Sighting]]:
        candidate, parsed = known.candidate, task.parsed
        # A whole page comes before a snippet, and a page about it alone before a list.
        sightings = sorted(known.sightings, key=lambda each: (each.source.depth == "snippet", not each.is_subject))
        # Of one that cannot win, the judge reads only the needs and what the pages list.
        read = sightings if candidate.researched else list(map(_without_prose, sightings))
        judged = judge_reviews(task, step, candidate, read)
        sentiment_models.update(one.model for one in judged if one.model)
        summary = ReviewSummary(
            candidate_id=candidate.id,
            total_reviews=len({one.review for one in judged} - {None}),
            ratings=_site_ratings(sightings),
            sentiment=sentiment_counts(judged),
            topics=topics_of(judged),
            pros=remarks(judged, "positive"),
            cons=drawbacks.most_serious_first(remarks(judged, "negative"), candidate.name, parsed, step.models()),
            extras=drawbacks.own_extras(read, candidate.name, parsed, step.models()),
            findings=[findings.finding_on(need, sightings, parsed.seats, judge) for need in parsed.constraints],
            uses=list(filter(None, (findings.suitability_for(step, use, sightings) for use in parsed.uses))),
            specifications=findings.specifications_in(step, read),
            link=_link(sightings),
            picture=_picture(step, sightings) if candidate.researched else None,
            sources=list({sighting.source.id: sighting.source for sighting in sightings}.values()),
        )
        return with_average(summary), sightings

    gathered = for_each_dossier(fetcher, candidates.candidates, task.searches.reviews, is_answered, gather)
    summaries = [summary for summary, _ in gathered]
    findings.add_second_opinions(fetcher, summaries, [sightings for _, sightings in gathered])
    pages = [sighting.reading for _, sightings in gathered for sighting in sightings]
    return Reviews(
        mission_id=task.mission_id,
        summaries=summaries,
        extras=drawbacks.general_extras(pages, task.parsed, step.models()),
        also_needed=drawbacks.also_needed(pages, task.parsed),
        usual_cost=drawbacks.usual_cost(pages, task.parsed, step.models()),
        sentiment_models=sorted(sentiment_models),
        **step.completeness(),
    )


def with_average(summary: ReviewSummary) -> ReviewSummary:
    scales = {rating.scale for rating in summary.ratings}
    scale = None if not scales else scales.pop() if len(scales) == 1 else _COMMON_SCALE
    average = scale and round(mean(rating.value / rating.scale * scale for rating in summary.ratings), 2)
    return summary.model_copy(update={"average_rating": average, "rating_scale": scale})


def _without_prose(sighting: Sighting) -> Sighting:
    return replace(sighting, item=sighting.item.model_copy(update={"passages": [], "reviews": []}))


def _site_ratings(sightings: list[Sighting]) -> list[SiteRating]:
    """One for each site. Several sites that repeat one rating and its count give it once."""
    by_owner: dict[str, SiteRating] = {}
    for page, each in ((one, rating) for one in sightings for rating in one.item.ratings[:1]):
        is_proven = page.reading.text.holds(each.quote) and states_rating(each.quote, each.value, each.scale)
        counted = {(r.value, r.scale, r.count) for r in by_owner.values() if r.count}
        if is_proven and 0 < each.value <= each.scale and (each.value, each.scale, each.count) not in counted:
            rating = SiteRating(site=page.source.site, source_id=page.source.id, **each.model_dump())
            by_owner.setdefault(owner_of(rating.site), rating)
    return sorted(by_owner.values(), key=lambda rating: (-(rating.count or 0), rating.site))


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


def _picture(step: Step, sightings: list[Sighting]) -> Source | None:
    """Kept as evidence, so that opening a report contacts no one. It gets one try, and a failure is no gap."""
    for sighting in sightings:
        url, host = sighting.item.image, urlsplit(sighting.source.url).hostname or ""
        # Reading a page on one's own network sends nothing outside it.
        if url and (not is_local_host(host) or url.startswith((f"http://{host}", f"https://{host}"))):
            entry = fetch_picture(step.access, url)
            return page_source(url, entry) if entry and entry.sha256 else None
    return None
