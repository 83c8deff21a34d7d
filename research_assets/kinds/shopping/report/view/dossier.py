"""Joins the artifacts by candidate. Any of them may lack a candidate that the ranking has."""

from collections import defaultdict
from dataclasses import dataclass

from research_assets.kinds.shopping.models import Mention, Narrative, PriceSeries, RankingEntry, ReviewSummary, Video
from research_assets.kinds.shopping.phases.cost import as_needed
from research_assets.kinds.shopping.report.inputs import ReportInputs


@dataclass(frozen=True)
class CandidateView:
    """All that is known of one ranked candidate."""

    entry: RankingEntry
    role: str
    """Such as "Runner-up". Empty for most."""
    mentions: list[Mention]
    reviews: ReviewSummary
    prices: PriceSeries
    videos: list[Video]
    narrative: Narrative | None

    @property
    def anchor(self) -> str:
        return f"candidate-{self.entry.rank}"

    @property
    def points(self) -> int:
        return round(self.entry.score * 100)

    @property
    def stars(self) -> float | None:
        """The average rating out of 5, so that candidates rated on different scales compare."""
        average, scale = self.reviews.average_rating, self.reviews.rating_scale
        return average / scale * 5 if average is not None and scale else None


def gather_dossiers(inputs: ReportInputs) -> list[CandidateView]:
    """In rank order."""
    mentions = {candidate.id: candidate.mentions for candidate in inputs.candidates.candidates}
    reviews = {summary.candidate_id: summary for summary in inputs.reviews.summaries}
    prices = {series.candidate_id: series for series in inputs.prices.series}
    narratives = {told.candidate_id: told for told in (inputs.synthesis.summaries if inputs.synthesis else [])}
    videos = defaultdict(list)
    for video in inputs.videos.results:
        videos[video.candidate_id].append(video)
    return [
        CandidateView(
            entry=entry,
            role=_role(entry, inputs),
            mentions=mentions.get(entry.candidate_id, []),
            reviews=reviews.get(entry.candidate_id) or ReviewSummary(candidate_id=entry.candidate_id),
            prices=as_needed(
                prices.get(entry.candidate_id) or PriceSeries(candidate_id=entry.candidate_id),
                entry.cost,
                inputs.prices.currency,
            ),
            videos=videos[entry.candidate_id],
            narrative=narratives.get(entry.candidate_id),
        )
        for entry in inputs.ranking.entries
    ]


def _role(entry: RankingEntry, inputs: ReportInputs) -> str:
    ranking = inputs.ranking
    if entry.candidate_id == ranking.pick:
        return "Provisional pick" if ranking.provisional else "The pick"
    if entry.candidate_id == ranking.runner_up:
        return "Runner-up and budget choice" if ranking.runner_up == ranking.budget_choice else "Runner-up"
    if entry.candidate_id == ranking.budget_choice:
        return "Budget choice"
    return "Ruled out" if entry.ruled_out else ""
