"""From a query or a task file to a task with its mission id."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models import ParsedQuery, Task
from research_assets.kinds.shopping.phases.task import plan_task
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.money.currencies import currency_of_country
from research_assets.kinds.shopping.reading.query import parse_query
from research_assets.kinds.shopping.sample.web import QUERY as DEMO_QUERY
from research_assets.missions.assignments import assigned
from research_assets.missions.stored import task_of
from research_assets.rendering.wording import unit
from research_assets.settings import Settings, locale_region
from research_assets.store.documents import Json, as_json, digest, read_json, validated
from research_assets.store.run_dir import TASK_FILE, RunDir
from research_assets.text.folding import fold

_SLUG_CHARS = 48
_HOME_OF_CURRENCY = {"GBP": "GB", "CAD": "CA", "AUD": "AU", "NZD": "NZ", "INR": "IN", "CHF": "CH", "MXN": "MX"}


def local_today() -> date:
    return datetime.now().astimezone().date()


def task_for_query(
    query: str, settings: Settings, assignments: Sequence[str] = (), mission_id: str | None = None
) -> Task:
    return _completed({"raw_query": query}, settings, assignments, mission_id, TASK_FILE)


def task_from_file(
    path: Path, settings: Settings, assignments: Sequence[str] = (), mission_id: str | None = None
) -> Task:
    """The file need hold only `raw_query`."""
    data = read_json(path)
    task = _completed(data, settings, assignments, mission_id, path.name)
    if (run_dir := run_dir_for(task, settings)).exists():
        stored, given = assigned(as_json(task_of(run_dir)), assignments), as_json(task)
        if any(stored[part] != given[part] for part in ("parsed", "config", "searches") if part in data):
            raise BadInputError(
                f"The mission {run_dir.name} exists, and its task differs from {path.name}. "
                "Edit its own task.json and resume it, or choose another --id."
            )
    return task


def demo_task(settings: Settings) -> Task:
    return task_for_query(DEMO_QUERY, settings, ["sample_web=true", "region=en-IE"], "demo")


def run_dir_for(task: Task, settings: Settings) -> RunDir:
    """Refuses an id that holds another query."""
    run_dir = RunDir.of(settings.runs_dir, task.mission_id)
    if run_dir.exists():
        held = read_json(run_dir.path / TASK_FILE).get("raw_query")
        if _plain(str(held)) != _plain(task.raw_query):
            raise BadInputError(f"The mission {run_dir.name} holds another query, {held!r}. Choose another --id.")
    return run_dir


def _completed(
    data: Json, settings: Settings, assignments: Sequence[str], mission_id: str | None, file_name: str
) -> Task:
    given_id = mission_id if mission_id is not None else data.get("mission_id")
    if isinstance(given_id, str):
        RunDir.of(settings.runs_dir, given_id)
    by_hand = assigned({"parsed": data.get("parsed", {})}, assignments)["parsed"]
    if isinstance(query := data.get("raw_query"), str) and "parsed" not in data:
        # Bytes that were not text on the command line cannot be stored.
        query = query.encode("utf-8", "replace").decode()
        currency = settings.region and currency_of_country(settings.region[-2:])
        data = {**data, "raw_query": query, "parsed": as_json(read_query(query, currency or "EUR"))}
    task = validated({**assigned(data, assignments), "mission_id": given_id or "new"}, Task, file_name)
    if "region" not in task.config.model_fields_set:
        task.config.region = settings.region or locale_region() or _region_of_query(task)
    task.mission_id = given_id or _mission_id(task, by_hand)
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


def _mission_id(task: Task, by_hand: object) -> str:
    """A reading of the query or a search that was given by hand makes another mission, as an option does."""
    slug = "-".join(re.findall(r"[a-z0-9]+", fold(task.raw_query).replace("ß", "ss")))[:_SLUG_CHARS].strip("-")
    # Without defaults, so that a release with a new option keeps the ids.
    options = task.config.model_dump(mode="json", exclude_defaults=True)
    searches = task.searches.model_dump(exclude_defaults=True)
    identity = [_plain(task.raw_query), task.parsed.start_date, task.parsed.end_date, options, by_hand, searches]
    return f"{slug or 'mission'}-{digest(identity)[:6]}"


def _plain(query: str) -> str:
    return " ".join(query.casefold().split())
