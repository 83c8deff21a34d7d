"""Bringing things into a mission, changing its options, and renaming or deleting it."""

from starlette.responses import JSONResponse, Response

from research_assets.engine.stored import follow_ups_of
from research_assets.errors import BadInputError, ResearchError
from research_assets.rendering.wording import listed
from research_assets.service import deleting, inputs
from research_assets.service.listing import overview_of, set_title, source_name
from research_assets.service.reading import results_of
from research_assets.service.running import RunOptions
from research_assets.web.forms import assignments_in, changes_in_words, in_form_words, sources_in
from research_assets.web.missions import follow
from research_assets.web.visit import WAS, WebRequest, see


def upload(visit: WebRequest) -> Response:
    """Answers with the source that names the file."""
    return JSONResponse(str(inputs.upload(visit.text("name"), visit.body, visit.settings)))


def change_inputs(visit: WebRequest) -> Response:
    results = results_of(run_dir := visit.run_dir)
    fields = inputs.changeable(results.kind, results.task)
    try:
        now, before = sources_in(visit), sources_in(visit, f"{WAS}sources")
        changes = inputs.source_assignments(results.kind, now, before)
        if not (changes := [*changes, *assignments_in(visit, fields)]):
            raise BadInputError("Nothing was changed.")
        inputs.check_change(results, changes)
    except BadInputError as error:
        raise BadInputError(in_form_words(error, fields)) from None
    said = [
        f"{did} {listed([f'“{source_name(each)}”' for each in sources], 3)}."
        for did, sources in (("Added", sorted({*now} - {*before})), ("Removed", sorted({*before} - {*now})))
        if sources
    ]
    meaning = " ".join([*said, *changes_in_words(visit, fields)])
    return follow(visit.runner.submit(RunOptions(run_dir, assignments=changes), meaning), "amend")


def tables(visit: WebRequest) -> Response:
    """Asked for only when the form is opened, since a large table takes a while."""
    results = results_of(visit.run_dir)
    found = results.kind.controls.inputs.tables(results.task, visit.settings)
    return visit.page("tables.html", sources=[(source_name(source), each) for source, each in found.items()])


def rename(visit: WebRequest) -> Response:
    set_title(visit.run_dir, visit.text("title"))
    return see(f"/missions/{visit.run_dir.name}", f"It is now called “{overview_of(visit.run_dir)['title']}”.")


def delete(visit: WebRequest) -> Response:
    """With its follow-ups, which quote what it held."""
    thread = [*follow_ups_of(visit.run_dir.name, visit.settings.runs_dir), visit.run_dir]
    if any(map(visit.runner.is_busy, thread)):
        raise ResearchError("It is still running. Cancel it, and then delete it.")
    title = overview_of(visit.run_dir)["title"]
    for run_dir in thread:
        deleting.delete(run_dir.name, visit.settings)
    return see("/missions", f"Deleted “{title}”.")
