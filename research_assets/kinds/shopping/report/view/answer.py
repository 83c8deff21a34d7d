"""The first screen: the pick and why, the alternatives, and what is unconfirmed."""

from dataclasses import dataclass

from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.dossier import CandidateView
from research_assets.kinds.shopping.report.view.figures import Figures, ShownValue, check_price_link, is_indicative
from research_assets.kinds.shopping.report.view.profiles import PART_LABELS, part_sources
from research_assets.rendering import wording
from research_assets.rendering.spans import Text, TitledList, advice, line, strong

POOR_PART = 0.25
NO_PICK = "There is too little evidence to recommend one. More sources or a broader query would help."


@dataclass(frozen=True)
class Suggestion:
    role: str
    name: str
    anchor: str
    figures: list[tuple[str, ShownValue]]
    check_price: Text
    doubts: Text


@dataclass(frozen=True)
class Recommendation:
    pick: Suggestion | None
    why: TitledList
    firmness: Text
    alternatives: list[Suggestion]
    unconfirmed: TitledList
    no_pick_title: str = "No pick"


def build_answer(inputs: ReportInputs, dossiers: list[CandidateView], figures: Figures) -> Recommendation:
    ranking = inputs.ranking
    by_id: dict[str | None, CandidateView] = {dossier.entry.candidate_id: dossier for dossier in dossiers}
    pick = by_id.get(ranking.pick)
    others = [by_id[id_] for id_ in dict.fromkeys([ranking.runner_up, ranking.budget_choice]) if id_ in by_id]
    explanation = wording.sentence(ranking.explanation) or ("" if pick else NO_PICK)
    flagged = pick and ranking.close_call and "close call" not in explanation.lower()
    return Recommendation(
        pick=_choice(pick, figures) if pick else None,
        why=TitledList("Why", _reasons(pick, figures) if pick else []),
        firmness=line(strong("A close call.") if flagged else None, advice(explanation)),
        alternatives=[_choice(other, figures) for other in others if other is not pick],
        unconfirmed=TitledList("Unconfirmed about the pick", _unconfirmed(pick, figures) if pick else []),
    )


def _choice(dossier: CandidateView, figures: Figures) -> Suggestion:
    open_points = [verdict.constraint for verdict in dossier.entry.verdicts if verdict.status == "unknown"]
    return Suggestion(
        role=dossier.role,
        name=dossier.entry.name,
        anchor=dossier.anchor,
        figures=[("Price", figures.current_price(dossier)), ("Rating", figures.average_rating(dossier))],
        check_price=check_price_link(dossier),
        doubts=line(f"Unconfirmed: {', '.join(open_points)}." if open_points else None),
    )


def _reasons(pick: CandidateView, figures: Figures) -> list[Text]:
    """A part that it scores badly on is no reason to choose it, so it comes last and says so."""
    parts = [part for part in pick.entry.parts if part.known and part.weight and part.detail]
    return [
        line(
            strong("Against it." if part.value < POOR_PART else f"{PART_LABELS[part.name]}."),
            wording.sentence(part.detail),
            _most_praised(pick) if part.name == "sentiment" else None,
            part_sources(part, pick, figures),
        )
        for part in sorted(parts, key=lambda part: part.value < POOR_PART)
    ]


def _most_praised(pick: CandidateView) -> str | None:
    praised = [topic.topic for topic in pick.reviews.topics if topic.positive - topic.negative > 1]
    return f"Liked for: {', '.join(praised[:3])}." if praised else None


def _unconfirmed(pick: CandidateView, figures: Figures) -> list[Text]:
    open_verdicts = [verdict for verdict in pick.entry.verdicts if verdict.status == "unknown"]
    doubts = [figures.verdict(verdict) for verdict in open_verdicts]
    if all(verdict.constraint != "budget" for verdict in open_verdicts):
        doubts.append(line(_price_doubt(pick)))
    if pick.stars is None:
        doubts.append(line("No rating was found."))
    return [doubt for doubt in doubts if doubt] or [line("Nothing that you asked for is left open.")]


def _price_doubt(pick: CandidateView) -> str | None:
    snapshot = pick.prices.current_snapshot
    if snapshot is None:
        return "No current price was found."
    if snapshot.in_stock is False:
        return "It was out of stock at this price."
    if snapshot.state == "aged":
        return "The price could not be checked again."
    return "The price is only indicative." if is_indicative(snapshot) else None
