"""The first screen: the pick, why and its catch, when to choose another, and what is unconfirmed."""

from dataclasses import dataclass

from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view import reasons
from research_assets.kinds.shopping.report.view.dossier import CandidateView
from research_assets.kinds.shopping.report.view.figures import Figures, ShownValue, buy_link, is_indicative
from research_assets.rendering import wording
from research_assets.rendering.spans import Text, TitledList, advice, line, strong

NO_PICK = "There is too little evidence to recommend one. More sources or a broader query would help."


@dataclass(frozen=True)
class Suggestion:
    role: str
    name: str
    anchor: str
    figures: list[tuple[str, ShownValue]]
    buy: Text
    picture: str | None
    """A data URI."""
    choose_if: Text
    doubts: Text


@dataclass(frozen=True)
class Recommendation:
    pick: Suggestion | None
    why: TitledList
    catch: TitledList
    firmness: Text
    alternatives: list[Suggestion]
    head_to_head: TitledList
    unconfirmed: TitledList
    no_pick_title: str = "No pick"


def build_answer(inputs: ReportInputs, dossiers: list[CandidateView], figures: Figures) -> Recommendation:
    ranking = inputs.ranking
    by_id: dict[str | None, CandidateView] = {dossier.entry.candidate_id: dossier for dossier in dossiers}
    pick = by_id.get(ranking.pick)
    others = [by_id[id_] for id_ in dict.fromkeys([ranking.runner_up, ranking.budget_choice]) if id_ in by_id]
    explanation = wording.sentence(ranking.explanation) or ("" if pick else NO_PICK)
    flagged = pick and ranking.close_call and "close call" not in explanation.lower()
    broadened = inputs.candidates.broadened_to
    return Recommendation(
        pick=_choice(pick, None, inputs, figures) if pick else None,
        why=TitledList("Why", reasons.why(pick, figures.about(pick)) if pick else []),
        catch=TitledList("The catch", reasons.catch(pick, figures.about(pick)) if pick else []),
        firmness=line(
            strong("A close call.") if flagged else None,
            advice(explanation),
            f"Your words found nothing, so the search was broadened to “{broadened}”." if broadened else None,
        ),
        alternatives=[_choice(other, pick, inputs, figures) for other in others if other is not pick],
        head_to_head=TitledList("Head to head", reasons.head_to_head(inputs, figures)),
        unconfirmed=TitledList("Unconfirmed about the pick", _unconfirmed(pick, figures) if pick else []),
    )


def _choice(dossier: CandidateView, pick: CandidateView | None, inputs: ReportInputs, figures: Figures) -> Suggestion:
    open_points = [verdict.constraint for verdict in dossier.entry.verdicts if verdict.status == "unknown"]
    return Suggestion(
        role=dossier.role,
        name=dossier.entry.name,
        anchor=dossier.anchor,
        figures=[("Price", figures.current_price(dossier)), ("Rating", figures.average_rating(dossier))],
        buy=buy_link(dossier, inputs),
        picture=inputs.pictures.get(dossier.entry.candidate_id),
        choose_if=reasons.choose_if(dossier, pick, inputs, figures.about(dossier)) if pick else (),
        doubts=line(f"Unconfirmed: {', '.join(open_points)}." if open_points else None),
    )


def _unconfirmed(pick: CandidateView, figures: Figures) -> list[Text]:
    open_verdicts = [verdict for verdict in pick.entry.verdicts if verdict.status == "unknown"]
    doubts = [figures.about(pick).verdict(verdict) for verdict in open_verdicts]
    if all(verdict.constraint != "budget" for verdict in open_verdicts):
        doubts.append(line(_price_doubt(pick)))
    if pick.stars is None:
        doubts.append(line("No rating was found."))
    return [doubt for doubt in doubts if doubt]


def _price_doubt(pick: CandidateView) -> str | None:
    snapshot = pick.prices.current_snapshot
    if snapshot is None:
        return "No current price was found."
    if snapshot.in_stock is False:
        return "It was out of stock at this price."
    if snapshot.state == "aged":
        return "The price could not be checked again."
    return "The price is only indicative." if is_indicative(snapshot) else None
