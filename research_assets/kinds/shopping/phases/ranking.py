"""Scores, verdicts and the pick. No network."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice

from research_assets.kinds.shopping.models import (
    Candidate,
    CandidateList,
    Cost,
    Prices,
    PriceSeries,
    Ranking,
    RankingEntry,
    Reviews,
    ReviewSummary,
    ScorePart,
    Task,
    Transcripts,
    Verdict,
    VideoPassage,
)
from research_assets.kinds.shopping.models.ranking import PartName
from research_assets.kinds.shopping.phases import scores
from research_assets.kinds.shopping.phases.catalogue_rows import wants_cheapest
from research_assets.kinds.shopping.phases.cost import as_needed, cost_of
from research_assets.kinds.shopping.phases.dossier import is_own_site, names_of, naming_context
from research_assets.kinds.shopping.phases.stay import check_price_url
from research_assets.kinds.shopping.phases.verdicts import (
    FAR_OVER_BUDGET,
    budget_verdict,
    constraint_verdicts,
    cost_against_budget,
)
from research_assets.kinds.shopping.phases.votes import independent_sites, votes_by_site
from research_assets.kinds.shopping.providers.sentiment import model_for, sides_of
from research_assets.kinds.shopping.reading.videos import passages_about
from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.sites import owner_of

_SLIM_LEAD = 0.02
_VOTES_THAT_STAND_ALONE = 50
_MAX_PASSAGES, _MAX_PER_VIDEO = 3, 2


@dataclass(frozen=True)
class _Case:
    """All that is known of one candidate."""

    candidate: Candidate
    summary: ReviewSummary
    series: PriceSeries | None
    votes: dict[str, float]
    sites: list[str]
    verdicts: list[Verdict]
    far_over_budget: bool
    cost: Cost | None
    row_price: float
    """Its price, where the candidates come from a catalogue. Otherwise infinite."""

    @property
    def unconfirmed(self) -> list[str]:
        """A budget that an indicative price meets is not among them."""
        return [v.constraint for v in self.verdicts if v.status == "unknown" and v.leaning != "likely"]

    @property
    def standing(self) -> tuple[bool, bool, int]:
        """What outranks the score. Lower is better."""
        return self.ruled_out, self.far_over_budget, len(self.unconfirmed)

    @property
    def ruled_out(self) -> bool:
        return any(verdict.status == "not_met" for verdict in self.verdicts)

    @property
    def well_supported(self) -> bool:
        """Two independent sites speak of it, or many people rated it on one."""
        quoted = {quote.source_id for quote in (*self.summary.pros, *self.summary.cons)}
        reviewing = (source.site for source in self.summary.sources if source.id in quoted)
        ratings = [rating for rating in self.summary.ratings if not is_own_site(self.candidate.name, rating.site)]
        others = (site for site in reviewing if not is_own_site(self.candidate.name, site))
        speaking = set(map(owner_of, (*self.sites, *others, *(rating.site for rating in ratings))))
        return len(speaking) > 1 or any((rating.count or 0) >= _VOTES_THAT_STAND_ALONE for rating in ratings)


@dataclass(frozen=True)
class _Scored:
    case: _Case
    parts: list[ScorePart]

    @property
    def score(self) -> float:
        return min(round(sum(part.value * part.weight for part in self.parts), 4), 1)


def rank(
    task: Task,
    candidates: CandidateList,
    reviews: Reviews,
    prices: Prices,
    transcripts: Transcripts,
    today: date,
    models: LocalModels | None = None,
) -> Ranking:
    """The `models` only choose what to quote of the videos."""
    cases = _cases(task, candidates, reviews, prices, today)
    sites_read = len({owner_of(source.site) for source in candidates.sources})
    order = _ordered(task, cases, sites_read)
    entries = [
        RankingEntry(
            candidate_id=scored.case.candidate.id,
            name=scored.case.candidate.name,
            rank=place,
            score=scored.score,
            parts=scored.parts,
            verdicts=scored.case.verdicts,
            cost=scored.case.cost,
            sites=scored.case.sites,
            check_price_url=check_price_url(scored.case.candidate.name, task.parsed.location, prices.stay)
            if prices.stay
            else None,
            passages=list(islice(_passages(task, scored.case.candidate, transcripts, models), _MAX_PASSAGES)),
        )
        for place, scored in enumerate(order, 1)
    ]
    if reason := _why_no_pick(order, task.mission_id):
        return Ranking(mission_id=task.mission_id, entries=entries, pick=None, explanation=reason)
    pick, *others = (scored for scored in order if not scored.case.ruled_out)
    sites = sorted({site for case in cases for site in (*case.votes, *(r.site for r in case.summary.ratings))})
    leaders = {site: _ordered(task, cases, sites_read, site)[0].case for site in sites}
    decisive = {site: leader.candidate.name for site, leader in leaders.items() if leader is not pick.case}
    slim = bool(others) and others[0].case.standing == pick.case.standing and pick.score - others[0].score < _SLIM_LEAD
    slim = slim and not (wants_cheapest(task) and pick.case.row_price < others[0].case.row_price)
    to_check = _to_check(pick.case, task.mission_id)
    return Ranking(
        mission_id=task.mission_id,
        entries=entries,
        pick=pick.case.candidate.id,
        provisional=bool(to_check),
        runner_up=others[0].case.candidate.id if others else None,
        budget_choice=_budget_choice(pick, others),
        close_call=slim or bool(decisive),
        decisive_sites=list(decisive),
        explanation=f"{to_check} {_firmness(others, decisive, slim=slim, sites=len(sites))}".strip(),
    )


def _cases(task: Task, candidates: CandidateList, reviews: Reviews, prices: Prices, today: date) -> list[_Case]:
    sources = {source.id: source for source in candidates.sources}
    summaries = {summary.candidate_id: summary for summary in reviews.summaries}
    every_series = {series.candidate_id: series for series in prices.series}
    budget, cases = task.parsed.budget_max, []
    for candidate in candidates.candidates:
        summary, series = summaries.get(candidate.id), every_series.get(candidate.id)
        needed = cost_of(task, prices, series, summary)
        series = series and as_needed(series, needed, prices.currency)
        on_budget = budget_verdict(task, prices, series, today, needed.plan if needed else None)
        cost = cost_against_budget(task, prices, series) if series else None
        case = _Case(
            candidate,
            summary or ReviewSummary(candidate_id=candidate.id),
            series,
            votes_by_site(candidate.mentions, sources, today),
            independent_sites(candidate.mentions, sources, today),
            [*filter(None, [on_budget]), *constraint_verdicts(task, candidate.name, summary)],
            far_over_budget=budget is not None and cost is not None and cost > budget * FAR_OVER_BUDGET,
            cost=needed,
            row_price=series.current if task.config.sources and series and series.current else math.inf,
        )
        cases.append(case)
    return cases


def _ordered(task: Task, cases: list[_Case], sites_read: int, without_site: str = "") -> list[_Scored]:
    """By standing, and then by score. A catalogue's prices part equals, and come first if the query says "cheap"."""
    weights = task.config.weights.model_dump(exclude=None if task.parsed.uses else {"use"})
    all_votes = [{site: vote for site, vote in case.votes.items() if site != without_site} for case in cases]
    most_votes = max((sum(votes.values()) for votes in all_votes), default=0)

    def scored(case: _Case, votes: dict[str, float]) -> _Scored:
        parts: dict[PartName, scores.Part] = {
            "agreement": scores.agreement(votes, len(case.sites), most_votes, sites_read),
            "rating": scores.rating([rating for rating in case.summary.ratings if rating.site != without_site]),
            "sentiment": scores.sentiment(case.summary.sentiment),
            "fit": scores.fit(case.verdicts),
        }
        if task.parsed.uses:
            parts["use"] = scores.use(task.parsed.uses, case.summary.uses)
        return _Scored(
            case,
            [
                ScorePart(
                    name=name,
                    value=round(part.value, 4),
                    weight=round(weights[name] / sum(weights.values()), 4),
                    known=part.known,
                    detail=part.detail,
                )
                for name, part in parts.items()
            ],
        )

    by_price = wants_cheapest(task)
    return sorted(
        map(scored, cases, all_votes),
        key=lambda s: (s.case.standing, s.case.row_price if by_price else 0, -s.score, s.case.row_price),
    )


def _why_no_pick(order: list[_Scored], mission_id: str) -> str | None:
    add = f"`research add {mission_id} NAME_OR_URL`"
    refine = f"Change the budget or a must-have with `research refine {mission_id} 'forget the budget'`."
    if not order:
        return f"There are no candidates. Add one with {add}."
    leader, second = order[0], next(iter(order[1:]), None)
    if leader.case.ruled_out:
        return f"Every candidate breaks a requirement. {refine}"
    if leader.case.far_over_budget:
        return f"Every candidate that could fit seems to cost far more than the budget. {refine}"
    is_level = second and (second.case.standing, second.score) == (leader.case.standing, leader.score)
    if is_level and leader.case.row_price == math.inf and not leader.case.well_supported:
        return f"Nothing in the sources sets the first candidates apart. Add a review's address with {add}."
    return None


def _to_check(pick: _Case, mission_id: str) -> str:
    """Why the pick is only provisional, if it is."""
    doubts = [f"Check before you decide: {', '.join(pick.unconfirmed)}."] * bool(pick.unconfirmed)
    if not pick.well_supported:
        doubts.append(f"No two independent sites speak of it; add a review with `research add {mission_id} URL`.")
    return " ".join(doubts)


def _firmness(others: list[_Scored], decisive: dict[str, str], *, slim: bool, sites: int) -> str:
    if not others:
        return "It is the only candidate that breaks no requirement."
    if sites < 2:
        return "It rests on the votes and ratings of one site alone." if sites else ""
    if decisive:
        return f"A close call: without {' or '.join(decisive)}, {' or '.join(dict.fromkeys(decisive.values()))} leads."
    if slim:
        return f"A close call: {others[0].case.candidate.name} scores almost the same."
    return "It stays the pick when any one site's votes and ratings are dropped."


def _budget_choice(pick: _Scored, others: list[_Scored]) -> str | None:
    reference = pick.case.series
    if reference is None or reference.current is None:
        return None
    cheaper = [
        (series.current, -other.score, other.case.candidate.id)
        for other in others
        if (series := other.case.series) and series.current and series.per == reference.per
        if series.current_snapshot and series.current_snapshot.in_stock is not False
        if series.current < reference.current and set(other.case.unconfirmed) <= set(pick.case.unconfirmed)
        if not other.case.far_over_budget
    ]
    return min(cheaper)[-1] if cheaper else None


def _passages(
    task: Task, candidate: Candidate, transcripts: Transcripts, models: LocalModels | None
) -> Iterator[VideoPassage]:
    """Praise and complaints from its own videos first, and then wherever another's names it.

    Without the model, only a passage that announces a verdict is quoted.
    """
    for video in sorted(transcripts.transcripts, key=lambda video: candidate.id not in video.candidate_ids):
        dedicated, context = video.candidate_ids == [candidate.id], naming_context(task.parsed)
        found = passages_about(video.chunks, names_of(candidate), dedicated=dedicated, context=context)
        # Captions in another language than the query's are not worth a model's download.
        may_judge = found and model_for(video.language) in (JUDGE, model_for(task.parsed.language))
        sides = sides_of([each.text for each in found], candidate.name, video.language, models) if may_judge else None
        kept = [each for at, each in enumerate(found) if (sides[at].is_sure if sides else each.has_verdict)]
        for start_s, text, _ in sorted(kept[:_MAX_PER_VIDEO]):
            url = f"{video.url}{'&' if '?' in video.url else '?'}t={start_s}s"
            yield VideoPassage(
                video_id=video.video_id, start_s=start_s, url=url, text=text, by="local_model" if sides else "rules"
            )
