"""Shopping in the app."""

from research_assets.engine.assignments import field_of
from research_assets.engine.controls import SET, Field, Form, Point, probability_of
from research_assets.engine.results import Results
from research_assets.kinds.shopping.models import CandidateList, Prices, Task
from research_assets.kinds.shopping.result import candidate_names
from research_assets.models.findings import FindingStatus
from research_assets.rendering.wording import money

VERDICTS: dict[str, FindingStatus] = {"has it": "met", "lacks it": "not_met", "unknown": "unknown"}
_WEIGHTS = {
    "Sites that recommend it": "agreement",
    "Ratings": "rating",
    "What reviews say": "sentiment",
    "Budget and must-haves": "fit",
    "What it is for": "use",
}


def suits(query: str) -> float:
    return 1 - probability_of(query, "scan") - probability_of(query, "question")


def fields(task: Task) -> dict[str, str]:
    query = task.parsed
    shown = {"Looking for": "topic", "Budget": "budget_max", "Currency": "budget_currency"}
    shown |= {"Must have": "constraints", "For": "uses", "Category": "category"}
    if query.named_items:
        shown["Comparing"] = "named_items"
    if query.location or query.category in ("hotel", "restaurant", "service"):
        shown["Place"] = "location"
    if query.start_date or query.category == "hotel":
        shown |= {"From": "start_date", "To": "end_date", "Adults": "adults", "Children": "children"}
    if query.category == "software":
        shown["Seats"] = "seats"
    return {label: f"parsed.{name}" for label, name in shown.items()} | {"Sites left out": "config.exclude_sites"}


def forms(results: Results) -> list[Form]:
    task, names = results[Task], candidate_names(results)
    offered = [
        Form("refine", "Refine", [Field("words", "What has changed?")], "Such as: under $300, and no manual levers"),
    ]
    if results.get(CandidateList):
        offered.append(Form("add", "Add", [Field("words", "A name, or a page about it")]))
    if names:
        weights = [field_of(task, label, f"config.weights.{name}") for label, name in _WEIGHTS.items()]
        offered.append(Form("drop", "Drop", [Field("words", "Candidate", choices=list(names), labels=names)]))
        offered.append(Form(SET, "Change weights", weights, "Only their proportions matter."))
    if names and task.parsed.constraints:
        chosen = [
            Field("candidate", "Candidate", choices=list(names), labels=names),
            Field("constraint", "Must-have", choices=task.parsed.constraints),
            Field("status", "Verdict", choices=list(VERDICTS)),
        ]
        offered.append(Form("correct", "Correct a verdict", chosen, "Your verdict is kept through every refresh."))
    return offered


def history(results: Results) -> dict[str, list[Point]]:
    """Of one shop for each candidate, since a line through several would show moves that never were."""
    names, prices, found = candidate_names(results), results.get(Prices), {}
    for series in prices.series if prices else ():
        if prices and series.candidate_id in names and series.offers:
            current = next((s for s in series.offers if s.id == series.current_snapshot_id), series.offers[-1])
            sites = {source.id: source.site for source in series.sources}
            seller = (current.seller, sites.get(current.source_id or ""), current.per, current.plan, current.kind)
            points = {
                Point(when, amount, money(amount, prices.currency, s.per))
                for s in series.offers
                if (s.seller, sites.get(s.source_id or ""), s.per, s.plan, s.kind) == seller
                if (amount := s.amount_in(prices.currency)) is not None
                for when in (s.observed_at, s.last_seen_at or s.observed_at)
            }
            title = ", ".join(filter(None, (names[series.candidate_id], current.seller or seller[1])))
            found[title] = sorted(points, key=lambda point: point.when)
    return {title: points for title, points in found.items() if points}


def warm_up() -> None:
    from research_assets.kinds.shopping.phases import candidates, prices, report, reviews  # noqa: F401
    from research_assets.kinds.shopping.providers.local_model import read_page
    from research_assets.providers.encoders.catalog import JUDGE
    from research_assets.providers.encoders.hub import is_cached
    from research_assets.providers.encoders.local_models import LocalModels

    picks = "".join(f"<h2>{n}. Vela Uno {n}00</h2><p>A quiet kettle for $4{n}, rated 4/5.</p>" for n in (1, 2, 3))
    read_page(f"<h1>The best kettles</h1>{picks}".encode(), "https://example.com/", "kettle")
    if is_cached(JUDGE):
        LocalModels().inference([("A quiet kettle.", "quiet")])
