"""The comparison table."""

from dataclasses import dataclass
from itertools import pairwise

from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.dossier import CandidateView
from research_assets.kinds.shopping.report.view.figures import Figures, ShownValue, is_indicative, status
from research_assets.kinds.shopping.report.view.profiles import PART_LABELS
from research_assets.rendering import wording
from research_assets.rendering.spans import Text, advice

INDICATIVE = "An indicative price is a “from” price or one that an article mentions. It cannot confirm a budget."
DEMOTED = (
    "Whatever the score, confirmed must-haves come first, and those that break a requirement or cost far more than "
    "the budget come last."
)


@dataclass(frozen=True)
class Row:
    dossier: CandidateView
    price: ShownValue
    rating: ShownValue
    verdicts: list[Text]

    @property
    def standing(self) -> int:
        """Orders the rows by requirements: any that is broken, else how many are met."""
        entry = self.dossier.entry
        return -1 if entry.ruled_out else sum(verdict.status == "met" for verdict in entry.verdicts)


@dataclass(frozen=True)
class Comparison:
    rows: list[Row]
    notes: list[Text]
    title: str = "Comparison"

    @property
    def headers(self) -> list[str]:
        requirements = ["Requirements"] if self.has_requirements else []
        return ["#", "Candidate", "Price", "Rating", "Sites", *requirements, "Score"]

    @property
    def has_requirements(self) -> bool:
        return any(row.verdicts for row in self.rows)


def build_comparison(inputs: ReportInputs, dossiers: list[CandidateView], figures: Figures) -> Comparison:
    rows = [
        Row(d, figures.current_price(d), figures.average_rating(d), [status(v) for v in d.entry.verdicts])
        for d in dossiers
    ]
    indicative = any(is_indicative(price) for d in dossiers if (price := d.prices.current_snapshot))
    notes = [
        _key(dossiers[0]) if dossiers else "There are no candidates to compare.",
        INDICATIVE if indicative else "",
        DEMOTED if any(a.points < b.points for a, b in pairwise(dossiers)) else "",
        _unranked(inputs),
    ]
    return Comparison(rows, [advice(remark) for remark in notes if remark])


def _key(dossier: CandidateView) -> str:
    weights = ", ".join(f"{PART_LABELS[part.name].lower()} {part.weight:.0%}" for part in dossier.entry.parts)
    return (
        f"The score is out of 100{': ' if weights else ''}{weights}. “Sites” counts the independent sites that list a "
        "candidate. Ratings are averaged across sites, out of 5."
    )


def _unranked(inputs: ReportInputs) -> str:
    ranked = {entry.candidate_id for entry in inputs.ranking.entries}
    names = [candidate.name for candidate in inputs.candidates.candidates if candidate.id not in ranked]
    if not names:
        return ""
    return f"Not ranked yet: {wording.listed(names, 10)}. Run `research resume {inputs.task.mission_id}`."
