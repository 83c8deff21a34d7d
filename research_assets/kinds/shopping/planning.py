"""From what was typed to a shopping task. No network."""

from research_assets.engine.creation import local_today
from research_assets.engine.draft import TaskDraft
from research_assets.kinds.shopping.models import ParsedQuery, Task
from research_assets.kinds.shopping.models.query import CORRECTED
from research_assets.kinds.shopping.phases.task import plan_task
from research_assets.kinds.shopping.providers.catalogue import check_catalogues
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.money.currencies import currency_of_country
from research_assets.kinds.shopping.reading.query.parser import parse_query
from research_assets.rendering.wording import unit
from research_assets.settings import locale_region
from research_assets.store.documents import as_json

_HOME_OF_CURRENCY = {"GBP": "GB", "CAD": "CA", "AUD": "AU", "NZD": "NZ", "INR": "IN", "CHF": "CH", "MXN": "MX"}


def plan(draft: TaskDraft[Task]) -> Task:
    region, reading = draft.settings.region, {}
    if isinstance(draft.data.get("raw_query"), str) and "parsed" not in draft.data:
        currency = region and currency_of_country(region[-2:])
        reading["parsed"] = as_json(read_query(draft.query, currency or "EUR"))
    task = draft.task(**reading)
    if reading and draft.typed().get("parsed"):
        task.parsed.assumptions.append(CORRECTED)
    if "region" not in task.config.model_fields_set:
        task.config.region = region or locale_region() or _region_of_query(task)
    check_catalogues(task)
    # A reading of the query or a search that was given by hand makes another mission, as an option does.
    options, searches = (each.model_dump(mode="json", exclude_defaults=True) for each in (task.config, task.searches))
    dates = task.parsed.start_date, task.parsed.end_date
    task.mission_id = draft.mission_id(*dates, options, draft.typed().get("parsed", {}), searches)
    return plan_task(task)


def read_query(query: str, default_currency: str) -> ParsedQuery:
    """As `parse_query` reads it, with the unit of a budget made explicit."""
    parsed = parse_query(query, today=local_today(), default_currency=default_currency)
    usual = traits_of(parsed.category).units[0]
    # "Per user" leaves the period open.
    is_stated = parsed.budget_per is not None and (parsed.budget_per, usual) != ("seat", "seat_month")
    if parsed.budget_max is None or is_stated or usual == "item":
        return parsed
    assumptions = [*parsed.assumptions, f"The budget is taken to be {unit(usual).strip()}."]
    return parsed.model_copy(update={"budget_per": usual, "assumptions": assumptions})


def _region_of_query(task: Task) -> str:
    language = task.parsed.language
    currency = task.parsed.budget_currency if task.parsed.budget_max is not None else ""
    usual = language.upper() if language != "en" else "IE" if currency == "EUR" else "US"
    return f"{language}-{_HOME_OF_CURRENCY.get(currency, usual)}"
