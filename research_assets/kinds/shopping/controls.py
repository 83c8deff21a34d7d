"""Shopping in the app."""

from research_assets.engine.assignments import field_of
from research_assets.engine.controls import SET, Field, Form, Need, probability_of
from research_assets.engine.results import Results
from research_assets.kinds.shopping.models import CandidateList, Task
from research_assets.models.findings import FindingStatus
from research_assets.providers.databases import SUFFIXES
from research_assets.settings import Settings

VERDICTS: dict[str, FindingStatus] = {"has it": "met", "lacks it": "not_met", "unknown": "unknown"}
_WEIGHTS = {
    "Sites that recommend it": "agreement",
    "Ratings": "rating",
    "What reviews say": "sentiment",
    "Budget and must-haves": "fit",
    "What it is for": "use",
}


def is_catalogue(source: str) -> bool:
    return "://" not in source and source.lower().endswith(SUFFIXES)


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
    if results.get(CandidateList) is None:
        return []
    weights = [field_of(results[Task], label, f"config.weights.{name}") for label, name in _WEIGHTS.items()]
    return [
        Form("add", "Add a candidate", [Field("words", "A name, or a page about it")]),
        Form(SET, "Change the weights", weights, "Only their proportions matter."),
    ]


def needs(settings: Settings) -> list[Need]:
    return [
        Need(settings.search_chain, "No search works, so no candidates are found.", is_vital=True),
        Need(["pages"], "No page could be read, so reports rest on search snippets."),
    ]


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
