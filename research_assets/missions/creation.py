"""From a query or a task file to a task with its mission id."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.missions.assignments import assigned
from research_assets.phases.task import plan_task
from research_assets.reading.categories import traits_of
from research_assets.reading.folding import fold
from research_assets.reading.money.currencies import currency_of_country
from research_assets.reading.query import parse_query
from research_assets.reporting.wording import unit
from research_assets.sample.web import QUERY as DEMO_QUERY
from research_assets.schema import MissionConfig, ParsedQuery, Task
from research_assets.settings import Settings, locale_region
from research_assets.store.documents import Json, as_json, digest, read_json, validated
from research_assets.store.run_dir import TASK_FILE, RunDir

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
    return _completed(read_json(path), settings, assignments, mission_id, path.name)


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
    if isinstance(query := data.get("raw_query"), str) and "parsed" not in data:
        # Bytes that were not text on the command line cannot be stored.
        query = query.encode("utf-8", "replace").decode()
        currency = settings.region and currency_of_country(settings.region[-2:])
        parsed = parse_query(query, today=local_today(), default_currency=currency or "EUR")
        data = {**data, "raw_query": query, "parsed": as_json(_with_budget_unit(parsed))}
    task = validated({**assigned(data, assignments), "mission_id": given_id or "new"}, Task, file_name)
    if "region" not in task.config.model_fields_set:
        task.config.region = settings.region or locale_region() or _region_of_query(task)
    task.mission_id = given_id or _mission_id(task, _by_hand(task, assignments))
    return plan_task(task)


def _with_budget_unit(parsed: ParsedQuery) -> ParsedQuery:
    usual = traits_of(parsed.category).units[0]
    if parsed.budget_max is None or parsed.budget_per or usual == "item":
        return parsed
    assumptions = [*parsed.assumptions, f"The budget is taken to be {unit(usual).strip()}."]
    return parsed.model_copy(update={"budget_per": usual, "assumptions": assumptions})


def _region_of_query(task: Task) -> str:
    language = task.parsed.language
    if country := task.parsed.budget_max is not None and _HOME_OF_CURRENCY.get(task.parsed.budget_currency):
        return f"{language}-{country}"
    return MissionConfig().region if language == "en" else f"{language}-{language.upper()}"


def _by_hand(task: Task, assignments: Sequence[str]) -> Json:
    """What `--set` changed in the reading of the query or the plan. It makes another mission, as an option does."""
    changed = assigned({}, assignments)
    return {"parsed": changed.get("parsed"), "searches": task.searches.model_dump(exclude_defaults=True)}


def _mission_id(task: Task, by_hand: Json) -> str:
    slug = "-".join(re.findall(r"[a-z0-9]+", fold(task.raw_query).replace("ß", "ss")))[:_SLUG_CHARS].strip("-")
    # Without defaults, so that a release with a new option keeps the ids.
    options = task.config.model_dump(mode="json", exclude_defaults=True)
    identity = [_plain(task.raw_query), task.parsed.start_date, task.parsed.end_date, options, by_hand]
    return f"{slug or 'mission'}-{digest(identity)[:6]}"


def _plain(query: str) -> str:
    return " ".join(query.casefold().split())
