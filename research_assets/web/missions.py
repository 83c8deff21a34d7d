"""A mission's page."""

from contextlib import suppress
from typing import Any

from starlette.responses import Response

from research_assets.engine.watches import watch_of
from research_assets.errors import ResearchError
from research_assets.orchestration.environment import lineage_path, runs_path
from research_assets.service.inputs import changeable, sources_of
from research_assets.service.listing import thread_of
from research_assets.service.reading import result_so_far, results_of
from research_assets.service.screening import screening_of
from research_assets.service.sheets import sheet_of
from research_assets.store.documents import digest
from research_assets.store.run_dir import RunDir, is_mission_id
from research_assets.web.forms import LIMITS
from research_assets.web.reports import report_of
from research_assets.web.visit import WebRequest

_DONE = {"refresh": "Refreshed.", "resume": "Brought up to date.", "amend": "Saved.", "undo": "Undone."}


def mission(visit: WebRequest) -> Response:
    run_dir, thread = visit.run_dir, thread_of(visit.run_dir, visit.settings)
    awaited = [each["mission_id"] for each in thread if visit.runner.is_busy(_beside(visit, each["mission_id"]))]
    # Taken first, so that a change while the page is made is seen at the next look.
    version = _version(visit, awaited)
    results, state = visit.results, visit.runner.state_of(run_dir)
    ending = visit.runner.ending_of(run_dir, visit.text("run"))
    offered: dict[str, Any] = {"inputs": {}, "forms": [], "watch": None, "refinements": []}
    with suppress(ResearchError):  # The state names an invalid file.
        kind, task = results.kind, results.task
        offered["inputs"] = {"sources": sources_of(kind, task), "fields": changeable(kind, task), "limits": LIMITS}
        offered |= {"forms": kind.controls.forms(results), "refinements": kind.controls.refinements(task)}
        offered["watch"] = watch_of(run_dir, kind.watch_model)
    report = report_of(results)
    return visit.mission_page(
        "mission.html",
        kind=results.kind,
        results=results,
        progress=state,
        version=version,
        awaited=awaited,
        ending=ending,
        done=_DONE.get(visit.text("did"), ""),
        ticket=visit.text("run"),
        decided=_decided(visit),
        report=report,
        result=None if report else result_so_far(results),
        sheet=sheet_of(results),
        thread=[_turn(visit, each, each["mission_id"] in awaited) for each in thread],
        runs_path=runs_path(run_dir.name),
        lineage_path=lineage_path(results.kind.name, results.kind.last.name, run_dir.name),
        **offered,
    )


def progress(visit: WebRequest) -> Response:
    """No content once the mission has stopped. The ETag changes whenever its page would."""
    version = _version(visit, visit.text("awaited").split())
    response = Response(status_code=204)
    if visit.runner.is_busy(run_dir := visit.run_dir):
        response = visit.page("progress.html", progress=visit.runner.state_of(run_dir))
    response.headers["ETag"] = version
    return response


def _version(visit: WebRequest, awaited: list[str]) -> str:
    run_dir, times = visit.run_dir, []
    for path in (visit.settings.runs_dir, *run_dir.path.glob("*.*"), *run_dir.locks.glob("turns/*")):
        with suppress(FileNotFoundError):
            times.append(path.stat().st_mtime_ns)
    missions = [run_dir, *(_beside(visit, name) for name in awaited if is_mission_id(name))]
    return f'"{digest([times, list(map(visit.runner.is_busy, missions))])}"'


def _turn(visit: WebRequest, asked: dict[str, Any], is_awaited: bool) -> dict[str, Any]:
    """A follow-up with its answer, once it has one."""
    report = sheet = None
    with suppress(ResearchError):
        if not is_awaited and (report := report_of(results := results_of(_beside(visit, asked["mission_id"])))):
            sheet = sheet_of(results)
    return asked | {"is_awaited": is_awaited, "report": report, "sheet": sheet}


def _decided(visit: WebRequest) -> dict[str, str] | None:
    """The row that this tab has just kept or dropped."""
    with suppress(ResearchError):
        if item := visit.text("decided"):
            row = screening_of(visit.run_dir, visit.settings).item(item).row
            if did := {"kept": "Kept", "excluded": "Dropped"}.get(row.standing):
                return {"id": item, "said": f"{did} “{row.title}”."}
    return None


def _beside(visit: WebRequest, name: str) -> RunDir:
    return RunDir.of(visit.settings.runs_dir, name)
