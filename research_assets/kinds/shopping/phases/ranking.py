"""Scores, verdicts and the pick. No network."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from research_assets.kinds.shopping.models import CandidateList, Prices, Ranking, RankingEntry, Reviews, Task, Verdict
from research_assets.kinds.shopping.models.ranking import PartName, ScorePart
from research_assets.kinds.shopping.models.reviews import ReviewSummary
from research_assets.kinds.shopping.models.videos import Transcripts
from research_assets.kinds.shopping.phases import scores, verdicts
from research_assets.kinds.shopping.phases.catalogue_rows import wants_cheapest
from research_assets.kinds.shopping.phases.cost import as_needed, cost_of
from research_assets.kinds.shopping.phases.dossier import is_own_site
from research_assets.kinds.shopping.phases.stay import check_price_url
from research_assets.kinds.shopping.phases.videos import passages_of, with_reviewers_word
from research_assets.kinds.shopping.phases.votes import independent_sites, votes_by_site
from research_assets.kinds.shopping.standing import difference, shortfall
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.sites import owner_of

_SLIM_LEAD = 0.02
_STEP_DOWN = 0.95
_VOTES_THAT_STAND_ALONE = 50


@dataclass(frozen=True)
class _Case:
    """All that is known of one candidate."""

    entry: RankingEntry
    summary: ReviewSummary
    price: tuple[str, float] | None
    """Its unit and amount, if it is in stock."""
    votes: dict[str, float]
    far_over_budget: bool
    row_price: float
    """Its price, where the candidates come from a catalogue. Otherwise infinite."""
    deciding: list[Verdict]
    """Its verdicts, less those on needs that no source settles for anyone."""

    @property
    def unconfirmed(self) -> list[str]:
        return [verdict.constraint for verdict in self.deciding if shortfall(verdict)]

    @property
    def standing(self) -> tuple[bool, bool, float]:
        """What outranks the score. Lower is better."""
        return self.entry.ruled_out, self.far_over_budget, sum(map(shortfall, self.deciding))

    @property
    def well_supported(self) -> bool:
        """Two independent sites speak of it, or many people rated it on one."""
        quoted = {quote.source_id for quote in (*self.summary.pros, *self.summary.cons)}
        reviewing = (source.site for source in self.summary.sources if source.id in quoted)
        ratings = [rating for rating in self.summary.ratings if not is_own_site(self.entry.name, rating.site)]
        others = (site for site in reviewing if not is_own_site(self.entry.name, site))
        speaking = set(map(owner_of, (*self.entry.sites, *others, *(rating.site for rating in ratings))))
        return len(speaking) > 1 or any((rating.count or 0) >= _VOTES_THAT_STAND_ALONE for rating in ratings)


def rank(
    task: Task,
    candidates: CandidateList,
    reviews: Reviews,
    prices: Prices,
    transcripts: Transcripts,
    today: date,
    models: LocalModels | None = None,
) -> Ranking:
    """The `models` only read the videos."""
    sources, stay = {source.id: source for source in candidates.sources}, prices.stay
    cases = []
    for candidate in candidates.candidates:
        summary = reviews.of(candidate.id)
        needed = cost_of(task, prices, prices.of(candidate.id), summary)
        series = as_needed(prices.of(candidate.id), needed, prices.currency)
        on_budget = verdicts.budget_verdict(task, prices, series, today, needed.plan if needed else None)
        on_needs = verdicts.constraint_verdicts(task, candidate.name, summary)
        on_needs = with_reviewers_word(on_needs, task, candidate, transcripts, models)
        entry = RankingEntry(
            candidate_id=candidate.id,
            name=candidate.name,
            rank=1,
            score=0,
            parts=[],
            verdicts=[verdicts.with_hint(each, candidate.hints, summary) for each in (on_budget, *on_needs) if each],
            cost=needed,
            sites=independent_sites(candidate.mentions, sources, today),
            tested_by=independent_sites([each for each in candidate.mentions if each.tested], sources, today),
            check_price_url=check_price_url(candidate.name, task.parsed.location, stay) if stay else None,
            passages=passages_of(task, candidate, transcripts, models),
        )
        cost, snapshot = verdicts.cost_against_budget(task, prices, series) or 0, series.current_snapshot
        price = (series.per, series.current) if series.current and snapshot and snapshot.in_stock is not False else None
        is_far_over = cost > (task.parsed.budget_max or math.inf) * verdicts.FAR_OVER_BUDGET
        is_far_over = is_far_over or any(v.leaning == "unlikely" and v.by for v in entry.verdicts)
        row_price = series.current if task.config.sources and series.current else math.inf
        votes = votes_by_site(candidate.mentions, sources, today)
        cases.append(_Case(entry, summary, price, votes, is_far_over, row_price, entry.verdicts))
    return _decided(task, cases, len({owner_of(source.site) for source in candidates.sources}))


def _decided(task: Task, cases: list[_Case], sites_read: int) -> Ranking:
    every = [verdict for case in cases for verdict in case.deciding]
    settled = {v.constraint for v in every if v.status != "unknown" or v.leaning or v.quote}
    cases = [replace(case, deciding=[v for v in case.deciding if v.constraint in settled]) for case in cases]
    order = _ordered(task, cases, sites_read)
    ranking = Ranking(
        mission_id=task.mission_id,
        entries=list(_placed(order)),
        pick=None,
        unsettled=list(dict.fromkeys(v.constraint for v in every if v.constraint not in settled)),
        explanation=_why_no_pick(order, task.mission_id),
    )
    if ranking.explanation:
        return ranking
    pick, *others = (case for case in order if not case.entry.ruled_out)
    sites = sorted({site for case in cases for site in (*case.votes, *(r.site for r in case.summary.ratings))})
    leaders = {site: _ordered(task, cases, sites_read, site)[0].entry for site in sites}
    decisive = {site: each.name for site, each in leaders.items() if each.candidate_id != pick.entry.candidate_id}
    slim = any(o.standing == pick.standing and pick.entry.score - o.entry.score < _SLIM_LEAD for o in others[:1])
    slim = slim and not (wants_cheapest(task) and pick.row_price < others[0].row_price)
    doubts = [f"Check before you decide: {', '.join(pick.unconfirmed)}."] if pick.unconfirmed else []
    if not pick.well_supported:
        doubts.append("No two independent sites speak of it.")
    ranking.pick, ranking.provisional = pick.entry.candidate_id, bool(doubts)
    ranking.runner_up = others[0].entry.candidate_id if others else None
    ranking.budget_choice = _budget_choice(pick, others)
    ranking.close_call, ranking.decisive_sites = slim or bool(decisive), list(decisive)
    ranking.explanation = " ".join([*doubts, _firmness(others, decisive, slim=slim, sites=len(sites))]).strip()
    return ranking


def _ordered(task: Task, cases: list[_Case], sites_read: int, without_site: str = "") -> list[_Case]:
    """By standing, and then by score. A catalogue's prices part equals, and come first if the query says "cheap"."""
    weights = task.config.weights.model_dump(exclude=None if task.parsed.uses else {"use"})
    shares = {name: round(weight / sum(weights.values()), 4) for name, weight in weights.items()}
    all_votes = [{site: vote for site, vote in case.votes.items() if site != without_site} for case in cases]
    most_votes = max((sum(votes.values()) for votes in all_votes), default=0)

    def scored(case: _Case, votes: dict[str, float]) -> _Case:
        found: dict[PartName, scores.Part] = {
            "agreement": scores.agreement(votes, case.entry, most_votes, sites_read),
            "rating": scores.rating([rating for rating in case.summary.ratings if rating.site != without_site]),
            "sentiment": scores.sentiment(case.summary.sentiment),
            "fit": scores.fit(case.deciding),
            "use": scores.use(task.parsed.uses, case.summary.uses),
        }
        parts = [
            ScorePart(name=name, value=round(part.value, 4), weight=shares[name], known=part.known, detail=part.detail)
            for name, part in found.items()
            if name in shares
        ]
        score = min(round(sum(part.value * part.weight for part in parts), 4), 1)
        return replace(case, entry=case.entry.model_copy(update={"parts": parts, "score": score}))

    by_price = wants_cheapest(task)
    return sorted(
        map(scored, cases, all_votes),
        key=lambda case: (case.standing, case.row_price if by_price else 0, -case.entry.score, case.row_price),
    )


def _placed(order: list[_Case]) -> Iterator[RankingEntry]:
    """Where a score would rise down the list, it and all below it are scaled to stand under the one above."""
    scale = above = 1.0
    for place, case in enumerate(order, 1):
        entry, leader = case.entry, order[0].entry
        if round(entry.score * scale, 4) > above:
            scale = _STEP_DOWN * above / entry.score
        above = round(entry.score * scale, 4)
        is_dearer = case.row_price > order[0].row_price and case.standing == order[0].standing
        reason = "it costs more" if is_dearer and entry.score >= leader.score else difference(entry, leader)
        reason = "it seems to cost far too much" if case.far_over_budget > order[0].far_over_budget else reason
        why_not = f"It ranks below {leader.name} because {reason or 'it was listed later'}." if place > 1 else ""
        placed = {"rank": place, "score": above, "deduction": round(entry.score - above, 4), "why_not": why_not}
        yield entry.model_copy(update=placed)


def _why_no_pick(order: list[_Case], mission_id: str) -> str:
    add = f"`research add {mission_id} NAME_OR_URL`"
    refine = f"Change the budget or a must-have with `research refine {mission_id} 'forget the budget'`."
    if not order:
        return f"There are no candidates. Add one with {add}."
    leader = order[0]
    if leader.entry.ruled_out:
        return f"Every candidate breaks a requirement. {refine}"
    if leader.far_over_budget:
        return f"Every candidate that could fit seems to cost far more than the budget. {refine}"
    is_level = any((each.standing, each.entry.score) == (leader.standing, leader.entry.score) for each in order[1:2])
    if is_level and leader.row_price == math.inf and not leader.well_supported:
        return f"Nothing in the sources sets the first candidates apart. Add a review's address with {add}."
    return ""


def _firmness(others: list[_Case], decisive: dict[str, str], *, slim: bool, sites: int) -> str:
    if not others:
        return "It is the only candidate that breaks no requirement."
    if sites < 2:
        return "It rests on the votes and ratings of one site alone." if sites else ""
    if decisive:
        return f"A close call: without {' or '.join(decisive)}, {' or '.join(dict.fromkeys(decisive.values()))} leads."
    if slim:
        return f"A close call: {others[0].entry.name} scores almost the same."
    return "It stays the pick when any one site's votes and ratings are dropped."


def _budget_choice(pick: _Case, others: list[_Case]) -> str | None:
    cheaper = [
        (other.price, -other.entry.score, other.entry.candidate_id)
        for other in others
        if pick.price and other.price and other.price[0] == pick.price[0] and other.price < pick.price
        if set(other.unconfirmed) <= set(pick.unconfirmed) and not other.far_over_budget
    ]
    return min(cheaper)[-1] if cheaper else None
