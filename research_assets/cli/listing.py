"""list and show."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from research_assets.cli.output import say, say_json, table
from research_assets.cli.results import result_text
from research_assets.engine.alert_log import alert_line, alerts_of
from research_assets.errors import BadInputError
from research_assets.rendering.wording import shortened
from research_assets.service.listing import overview_of, overviews, thread_of
from research_assets.service.reading import result_so_far, results_of, state_of
from research_assets.settings import load_settings
from research_assets.store.documents import as_json as json_of
from research_assets.store.run_dir import find_mission

_QUERY_CHARS = 60
_ALERTS_SHOWN = 10


def list_missions(as_json: bool) -> None:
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


def show_mission(wanted: str, as_json: bool) -> None:
    settings = load_settings()
    run_dir = find_mission(settings.runs_dir, wanted)
    state, overview, results = state_of(run_dir, settings), overview_of(run_dir), results_of(run_dir)
    overview["follow_ups"], alerts = thread_of(run_dir, settings), []
    with suppress(BadInputError):
        alerts = alerts_of(run_dir)
    if as_json:
        phases = {p.name: {"state": p.state, "note": p.note, "retryable": p.retryable} for p in state.phases}
        say_json({**overview, "status": state.status, "phases": phases, "alerts": list(map(json_of, alerts))})
        return
    about = [("Mission", run_dir.name), ("Status", state.status), ("Directory", run_dir.path)]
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
        say(f"\n`research resume {run_dir.name}` runs what is missing, stale or worth another try.")


def _watch_text(watch: dict[str, Any] | None) -> str:
    if watch is None:
        return ""
    when = f"{datetime.fromisoformat(watch['due_at']):%Y-%m-%d %H:%M}"
    return f"{watch['every']}, {'overdue since' if watch['overdue'] else 'next'} {when}"
