"""The verbs that must start at once, and so import nothing that a run needs."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any

from typer import Argument, Option

from research_assets.cli.arguments import AsJson, Kind, Mission
from research_assets.cli.output import WIDTH, respond, say, say_json, table
from research_assets.engine.contracts import json_schema, markdown
from research_assets.engine.results import Result
from research_assets.engine.watches import alert_line, alerts_of
from research_assets.errors import BadInputError
from research_assets.models.base import DEFAULT_KIND
from research_assets.registry import kind_named
from research_assets.rendering.wording import shortened
from research_assets.service.listing import overview_of, overviews, thread_of
from research_assets.service.reading import result_so_far, results_of, state_of, validate_file, validate_mission
from research_assets.settings import load_settings
from research_assets.store.documents import as_json as json_of
from research_assets.store.run_dir import find_mission

_QUERY_CHARS = 60
_ALERTS_SHOWN = 10


def list_missions(as_json: AsJson = False) -> None:
    settings = load_settings()
    missions = overviews(settings)
    if as_json:
        say_json(missions)
    elif not missions:
        say(f'No missions in {settings.runs_dir} yet. Try `research demo`, or `research run "your query"`.')
    else:
        by_id = {m["mission_id"]: m for m in missions}
        rows = [row for m in missions if m["follows"] not in by_id for row in _rows(m, by_id)]
        say(table(["Mission", "Status", "Updated (UTC)", "Watch", "Query"], rows))


def _rows(mission: dict[str, Any], by_id: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    """The mission's, and beneath it those of its follow-ups."""
    mark, when = "↳ " * (mission["follows"] in by_id), mission["updated_at"][:16].replace("T", " ")
    words = " → ".join(shortened(each, _QUERY_CHARS) for each in (mission["query"], mission.get("answer")) if each)
    yield mission["mission_id"], mission["status"], when, _watch_text(mission["watch"]), mark + words
    for each in mission["follow_ups"]:
        yield from _rows(by_id[each["mission_id"]], by_id)


def show(mission: Mission, as_json: AsJson = False) -> None:
    settings = load_settings()
    state, overview, results = state_of(mission, settings), overview_of(mission), results_of(mission)
    overview["follow_ups"], alerts = thread_of(mission, settings), []
    with suppress(BadInputError):
        alerts = alerts_of(mission)
    if as_json:
        phases = {p.name: {"state": p.state, "note": p.note, "retryable": p.retryable} for p in state.phases}
        say_json({**overview, "status": state.status, "phases": phases, "alerts": list(map(json_of, alerts))})
        return
    about = [("Mission", mission.name), ("Status", state.status), ("Directory", mission.path)]
    if overview["watch"]:
        about.append(("Watch", _watch_text(overview["watch"])))
    # An invalid file shows in the table of phases.
    with suppress(BadInputError):
        about += results.kind.describe(results.task)
    say(table(None, about))
    say("\n" + table(["Phase", "State", ""], [(p.name, p.state, p.note) for p in state.phases]))
    if result := result_so_far(results):
        say(f"\n{result_text(result)}")
    if thread := overview["follow_ups"]:
        asked = (f"  {each['query']} ({each['mission_id']})\n    {each['answer'] or each['status']}" for each in thread)
        say("\nFollow-ups\n" + "\n".join(asked))
    if alerts:
        say("\nAlerts\n" + "\n".join(f"  {alert_line(alert)}" for alert in alerts[-_ALERTS_SHOWN:]))
    if results.files:
        say(f"\nReport: {results.files[0]}")
    if state.status != "running" and any(phase.must_run for phase in state.phases):
        say(f"\n`research resume {mission.name}` runs what is missing, stale or worth another try.")


def _watch_text(watch: dict[str, Any] | None) -> str:
    if watch is None:
        return ""
    when = f"{datetime.fromisoformat(watch['due_at']):%Y-%m-%d %H:%M}"
    return f"{watch['every']}, {'overdue since' if watch['overdue'] else 'next'} {when}"


def result_text(result: Result) -> str:
    lines = (fill(text, WIDTH, break_long_words=False, break_on_hyphens=False) for text in result.headline.split("\n"))
    return "\n".join([table(*result.table), "", *lines])


def validate(
    mission_or_file: Annotated[str, Argument(help="A mission, or one of its files.")], as_json: AsJson = False
) -> None:
    if mission_or_file.lower().endswith((".json", ".yaml", ".yml")) or Path(mission_or_file[:200]).is_file():
        validate_file(Path(mission_or_file))
        files = [mission_or_file]
    else:
        files = validate_mission(find_mission(load_settings().runs_dir, mission_or_file))
    respond(as_json, {"status": "valid", "files": files, "problems": []}, f"Valid: {', '.join(files)}")


def schema(
    name: Annotated[str | None, Option(metavar="MODEL", help="One model or file. Default: all.")] = None,
    kind: Kind = None,
    md: Annotated[bool, Option("--md", help="Markdown in place of JSON Schema.")] = False,
    as_json: Annotated[bool, Option("--json", help="JSON Schema, which is the default.")] = False,
) -> None:
    if md and not as_json:
        kinds = [kind] if kind else [DEFAULT_KIND, "literature", "answers"]
        say(markdown(list(map(kind_named, kinds)), name).rstrip())
    else:
        say_json(json_schema(kind_named(kind or DEFAULT_KIND), name))
