"""The candidates as the app's table, with the forms that correct and drop them."""

from research_assets.engine.assignments import field_of
from research_assets.engine.controls import SET, Cell, Field, Form, Row, Sheet, hidden
from research_assets.engine.results import Results
from research_assets.engine.undoing import withdrawal
from research_assets.kinds.shopping.amending import dropped_in
from research_assets.kinds.shopping.controls import VERDICTS
from research_assets.kinds.shopping.phases.verdicts import BUDGET
from research_assets.kinds.shopping.report import comparison
from research_assets.kinds.shopping.report.candidate import CandidateView, candidate_views
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.verdict import FINALISTS
from research_assets.rendering.spans import Span, joined, line
from research_assets.rendering.wording import sentence, unit


def sheet_of(results: Results, _columns: object) -> Sheet:
    inputs = ReportInputs.of(results)
    views = [view for view in candidate_views(inputs) if view.listing]
    needs = {need: comparison.need_column(need) for view in views for need in view.needs}
    attributes = comparison.attributes_of(views[:FINALISTS])[: comparison.MAX_ATTRIBUTES]

    def row(view: CandidateView) -> Row:
        entry, evidence = view.entry, (Span("All its evidence", anchor=f"candidate-{view.entry.rank}"),)
        cells = [
            Cell(line(view.name), entry.rank, line(entry.why_not, joined(" · ", view.buy_link(), evidence))),
            Cell(view.price(), view.prices.current, forms=_price_forms(view)),
            *(_need(view, need, column) for need, column in needs.items()),
            Cell(view.rating(), view.stars),
            *(Cell(column.text(view), column.key(view)) for column in map(comparison.attribute_column, attributes)),
            Cell(line(str(view.points)), view.points),
        ]
        drop = Form("drop", "Drop", hidden(words=view.id))
        return Row(view.id, cells, view.role, "out" if entry.ruled_out else "chosen" if view.is_pick else "", [drop])

    titles = ["Price", *(column.title for column in needs.values()), "Rating", *attributes, "Score"]
    dropped = dropped_in(results.run_dir, inputs.candidates)
    restoring = [Form("add", f"Bring back {each.name}", hidden(words=each.id)) for each in dropped]
    return Sheet("Candidates", ["Candidate", *titles], list(map(row, views)), restoring)


def _need(view: CandidateView, need: str, column: comparison.Column) -> Cell:
    verdict = view.needs.get(need)
    if need == BUDGET:
        budget = field_of(view.inputs.task, "Your budget", "parsed.budget_max")
        forms = [*_price_forms(view), Form(SET, "Change the budget", [budget])]
    else:
        given = next((words for words, status in VERDICTS.items() if verdict and status == verdict.status), "")
        choice = Field("status", "Your verdict", given, choices=list(VERDICTS))
        forms = [Form("correct", "Correct it", [*hidden(candidate=view.id, constraint=need), choice])]
    if verdict and verdict.by == "user":
        path = ("summaries", {"candidate_id": view.id}, "findings", {"constraint": need})
        said = f"The verdict on {view.name} is as it was read."
        forms.append(withdrawal("reviews", *path, said=said).button("Undo your correction"))
    return Cell(column.text(view), column.key(view), line(sentence(verdict.reason) if verdict else ""), forms)


def _price_forms(view: CandidateView) -> list[Form]:
    label = f"The price in {view.inputs.prices.currency} {unit(view.prices.per)}".strip()
    amount = f"{view.prices.current:.2f}".removesuffix(".00") if view.prices.current else ""
    ids = hidden(candidate=view.id, price=view.snapshot.id if view.snapshot else "")
    forms = [Form("price", "Correct the price", [*ids, Field("amount", label, amount, "number")])]
    if any(each.kind == "user" for each in view.prices.snapshots):
        said = f"The prices of {view.name} are as they were read."
        forms.append(withdrawal("prices", "series", {"candidate_id": view.id}, said=said).button("Undo your price"))
    return forms
