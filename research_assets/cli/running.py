"""The verbs that run assets: run, demo and resume; and cancel."""

from collections.abc import Sequence
from pathlib import Path

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import say, say_json, tell
from research_assets.cli.progress import introduced_progress, progress
from research_assets.cli.results import result_text
from research_assets.engine.creation import demo_task, task_for_query, task_from_file
from research_assets.models.base import DEFAULT_KIND
from research_assets.registry import kind_in_file, kind_named, remember_graph
from research_assets.service.reading import result_so_far, results_of
from research_assets.service.running import Ending, RunOptions, cancel, create, how_to_continue, run, status_of
from research_assets.store.documents import read_json
from research_assets.store.run_dir import find_mission
from research_assets.text_files import decode_file, read_bytes

_MAX_BRIEF_BYTES = 2**20


def run_one(
    kind_or_graph: str | Path | None,
    query: str | None,
    task_file: Path | None,
    assignments: list[str],
    mission_id: str | None,
    as_json: bool,
    sources: Sequence[str] = (),
) -> None:
    settings = settings_for_dagster().knowing(sources)
    if isinstance(kind_or_graph, Path):
        task = task_for_query(kind_in_file(kind_or_graph), query or "", settings, assignments, mission_id)
        remember_graph(kind_or_graph, settings)
    elif task_file:
        kind = kind_named(kind_or_graph or str(read_json(task_file).get("kind", DEFAULT_KIND)))
        task = task_from_file(kind, task_file, settings, assignments, mission_id)
    else:
        task = task_for_query(kind_named(kind_or_graph or DEFAULT_KIND), query or "", settings, assignments, mission_id)
    # A mission that is named may exist with other options, and then takes these as an edit.
    options = create(task, settings, assignments if mission_id or task_file else ())
    conclude(run(options, settings, introduced_progress), as_json)


def run_scan(
    question: str | None, brief: Path | None, assignments: list[str], mission_id: str | None, as_json: bool
) -> None:
    text = decode_file(read_bytes(brief, _MAX_BRIEF_BYTES), brief.name) if brief else question
    run_one("literature", text, None, assignments, mission_id, as_json)


def run_demo(kind_name: str | None, as_json: bool) -> None:
    settings, kind = settings_for_dagster(), kind_named(kind_name or DEFAULT_KIND)
    task = demo_task(kind, settings)
    tell(kind.demo.notice if kind.demo else "")
    conclude(run(create(task, settings), settings, introduced_progress), as_json)


def resume_mission(wanted: str, only: list[str], skip: list[str], assignments: list[str], as_json: bool) -> None:
    settings = settings_for_dagster()
    options = RunOptions(find_mission(settings.runs_dir, wanted), only=only, skip=skip, assignments=assignments)
    conclude(run(options, settings, progress), as_json)


def cancel_mission(wanted: str, as_json: bool) -> None:
    settings = settings_for_dagster()
    run_dir = find_mission(settings.runs_dir, wanted)
    cancelled = cancel(run_dir, settings)
    if as_json:
        say_json({**Ending(run_dir, status_of(run_dir, settings)).as_json(), "cancelled": cancelled.phases})
    elif cancelled.phases or cancelled.queued_runs:
        say(f"Cancelled {', '.join(cancelled.phases) or 'its queued run'}. {how_to_continue(run_dir)}")
    else:
        say(f"{run_dir.name} is finished; there is nothing to cancel.")


def conclude(ending: Ending, as_json: bool) -> None:
    run_dir = ending.run_dir
    for notice in ending.notices:
        tell(notice)
    if not (ending.ran or ending.awaited):
        tell(f"Nothing to do: {run_dir.name} is up to date. `research refresh` asks its sources again.")
    if as_json:
        say_json(ending.as_json())
    elif ending.ran and not (ending.error or ending.awaited):
        if ending.status in ("done", "partial"):
            _say_result(ending)
        else:
            say(f"Ran {', '.join(ending.ran)}. `research resume {run_dir.name}` runs what is now out of date.")
    if ending.error:
        raise ending.error


def _say_result(ending: Ending) -> None:
    results = results_of(ending.run_dir)
    if result := result_so_far(results):
        say(f"\n{result_text(result)}\n")
    if ending.status == "partial":
        say("Some evidence is missing; the report says what, and why.")
    if results.files:
        say("Report: " + "\n        ".join(map(str, results.files)))
