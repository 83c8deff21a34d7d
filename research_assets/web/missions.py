"""A mission's page, and what can be done there."""

import json
from contextlib import suppress
from typing import Any

from starlette.responses import Response

from research_assets.engine.assignments import assignment_of
from research_assets.engine.controls import SET
from research_assets.engine.kind import Amendment
from research_assets.engine.watches import watch_of
from research_assets.errors import BadInputError, ResearchError
from research_assets.orchestration.addresses import lineage_path, runs_path
from research_assets.service.artifacts import files_of
from research_assets.service.background import Run
from research_assets.service.listing import overview_of
from research_assets.service.progress import progress_of
from research_assets.service.reading import result_so_far, results_of
from research_assets.service.running import RunOptions
from research_assets.web.visit import WAS, WebRequest, see


def follow(run: Run) -> Response:
    """The ticket lets each tab show the outcome of its own request."""
    return see(f"/missions/{run.options.run_dir.name}?run={run.options.ticket}")


def mission(visit: WebRequest) -> Response:
    run_dir = visit.run_dir
    results, state = results_of(run_dir), progress_of(run_dir, visit.runner)
    ending = visit.runner.ending_of(run_dir, visit.text("run"))
    offered: dict[str, Any] = {"forms": [], "watch": None, "result": None}
    if state.status != "running":
        with suppress(ResearchError):  # The state names an invalid file.
            offered["forms"] = results.kind.controls.forms(results)
            offered |= {"result": result_so_far(results), "watch": watch_of(run_dir, results.kind.watch_model)}
    report = results.files[0].relative_to(run_dir.path).as_posix() if results.files else None
    return visit.page(
        "mission.html",
        mission=overview_of(run_dir),
        kind=results.kind,
        progress=state,
        error=str(ending.error) if ending and ending.error else state.error,
        notices=[ending.understood, *([] if ending.awaited else ending.notices)] if ending else [],
        report=report if report in files_of(run_dir) else None,
        runs_path=runs_path(run_dir.name),
        lineage_path=lineage_path(results.kind.name, results.kind.last.name, run_dir.name),
        **offered,
    )


def progress(visit: WebRequest) -> Response:
    """No content once the mission has stopped."""
    if not visit.runner.is_busy(run_dir := visit.run_dir):
        return Response(status_code=204)
    return visit.page("progress.html", progress=progress_of(run_dir, visit.runner))


def resume(visit: WebRequest) -> Response:
    return follow(visit.runner.submit(RunOptions(visit.run_dir)))


def refresh(visit: WebRequest) -> Response:
    return follow(visit.runner.submit(RunOptions(visit.run_dir, refresh="refresh")))


def cancel(visit: WebRequest) -> Response:
    visit.runner.cancel(visit.run_dir)
    return see(f"/missions/{visit.run_dir.name}")


def amend(visit: WebRequest) -> Response:
    results, verb = results_of(run_dir := visit.run_dir), visit.path["verb"]
    if not (form := next((form for form in results.kind.controls.forms(results) if form.verb == verb), None)):
        raise BadInputError("This mission does not offer that now. Go back, and reload its page.")
    if verb == SET:
        changes = visit.changes()
        assignments = [assignment_of(field, changes[field.name]) for field in form.fields if field.name in changes]
        return follow(visit.runner.submit(RunOptions(run_dir, assignments=assignments)))
    pairs = {field.name: [visit.text(WAS + field.name), visit.text(field.name)] for field in form.fields}
    words = visit.text("words") if "words" in pairs else json.dumps(pairs)
    return follow(visit.runner.submit(RunOptions(run_dir, amendment=Amendment(verb, words))))
