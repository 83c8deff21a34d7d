"""What can be done on a mission's page."""

import json
from collections.abc import Iterator
from typing import Final
from urllib.parse import urlencode

from starlette.responses import JSONResponse, Response

from research_assets.engine.column_changes import VERB
from research_assets.engine.controls import DECIDE, RESUME, SET, Form
from research_assets.engine.kind import Amendment, MissionResults
from research_assets.engine.screening import Decision
from research_assets.engine.stored import follow_ups_of
from research_assets.engine.undoing import EDIT
from research_assets.errors import BadInputError, ResearchError
from research_assets.rendering.wording import listed
from research_assets.service import deleting, inputs
from research_assets.service.background import Run
from research_assets.service.columns import column_change
from research_assets.service.going_on import understand
from research_assets.service.listing import overview_of, set_title, source_name
from research_assets.service.running import RunOptions
from research_assets.service.screening import screening_of
from research_assets.service.sheets import sheet_of
from research_assets.web.forms import assignments_in, changes_in_words, in_form_words, sources_in
from research_assets.web.visit import WAS, WebRequest, follow, see

_NOT_OFFERED = "This mission does not offer that now."
_COLUMN_ACTIONS: Final = ("remove", "correct", "undo")


def resume(visit: WebRequest) -> Response:
    """With the option that a remedy's button sends."""
    how, _, name = visit.text("option").partition("=")
    config = visit.results.task.config.model_dump() if how else {}
    assignments = []
    if how == "double" and type(config.get(name)) is int:
        assignments = [f"config.{name}={max(2 * config[name], 1)}"]
    elif how == "allow" and type(config.get(name)) is bool:
        assignments = [f"config.{name}=true"]
    elif how == "column" and "columns" in config:
        assignments = [f"config.columns={json.dumps([*config['columns'], name])}"]
    elif how not in ("", "only"):
        raise BadInputError(_NOT_OFFERED)
    options = RunOptions(visit.run_dir, assignments=assignments, only=[name] if how == "only" else ())
    return follow(visit.runner.submit(options), "resume")


def refresh(visit: WebRequest) -> Response:
    return follow(visit.runner.submit(RunOptions(visit.run_dir, refresh="refresh")), "refresh")


def cancel(visit: WebRequest) -> Response:
    visit.runner.cancel(visit.run_dir)
    return see(visit.here, "Stopped. What was finished is kept.")


def read(visit: WebRequest) -> Response:
    """How the words in the box would be understood."""
    words = visit.text("words")
    understood = understand(visit.results, words, visit.text("way"), visit.settings)
    return visit.mission_page("understanding.html", understood=understood, words=words)


def go_on(visit: WebRequest) -> Response:
    """Acts only on words whose understanding has been shown."""
    words = visit.text("words")
    understood = understand(visit.results, words, visit.text("way"), visit.settings)
    if understood.action is None or visit.text("read") != f"{understood.way} {words}":
        return read(visit)
    if isinstance(understood.action, RunOptions):
        return follow(visit.runner.submit(understood.action), "amend")
    asked = visit.runner.start(understood.action).options.run_dir
    return see(f"/missions/{overview_of(asked)['follows']}?{urlencode({'asked': asked.name})}#{asked.name}")


def amend(visit: WebRequest) -> Response:
    verb = visit.path["verb"]
    if verb in (RESUME, DECIDE):
        return resume(visit) if verb == RESUME else _decide(visit)
    if verb == VERB and (action := next((each for each in _COLUMN_ACTIONS if each == visit.text("action")), None)):
        options = column_change(visit.run_dir, action, visit.text("column"), visit.text("row"), visit.text("value"))
        return follow(visit.runner.submit(options), "amend")
    return follow(_change(visit, verb), "amend")


def undo(visit: WebRequest) -> Response:
    if not ((ending := visit.runner.ending_of(visit.run_dir, visit.text("run"))) and ending.undo):
        raise BadInputError("The app has been restarted since, so that can be undone only on its row or cell.")
    return follow(visit.runner.submit(RunOptions(visit.run_dir, amendment=ending.undo, retries_gaps=False)), "undo")


def upload(visit: WebRequest) -> Response:
    """Answers with the source that names the file."""
    return JSONResponse(str(inputs.upload(visit.text("name"), visit.body, visit.settings)))


def change_inputs(visit: WebRequest) -> Response:
    results = visit.results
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
    return follow(visit.runner.submit(RunOptions(visit.run_dir, assignments=changes), meaning), "amend")


def tables(visit: WebRequest) -> Response:
    """Asked for only when the form is opened, since a large table takes a while."""
    found = visit.results.kind.controls.inputs.tables(visit.results.task, visit.settings)
    return visit.page("tables.html", sources=[(source_name(source), each) for source, each in found.items()])


def rename(visit: WebRequest) -> Response:
    set_title(visit.run_dir, visit.text("title"))
    return see(visit.here, f"It is now called “{overview_of(visit.run_dir)['title']}”.")


def delete(visit: WebRequest) -> Response:
    """With its follow-ups, which quote what it held."""
    thread = [*follow_ups_of(visit.run_dir.name, visit.settings.runs_dir), visit.run_dir]
    if any(map(visit.runner.is_busy, thread)):
        raise ResearchError("It is still running. Cancel it, and then delete it.")
    title = overview_of(visit.run_dir)["title"]
    for run_dir in thread:
        deleting.delete(run_dir.name, visit.settings)
    return see("/missions", f"Deleted “{title}”.")


def _change(visit: WebRequest, verb: str) -> Run:
    """Whether its row is still there is for the amendment to say, which runs under the lease."""
    fields = {field.name: field for form in _forms(visit.results) if form.verb == verb for field in form.fields}
    if verb == SET:
        if not (assignments := assignments_in(visit, offered := list(fields.values()))):
            raise BadInputError("Nothing was changed.")
        options = RunOptions(visit.run_dir, assignments=assignments, retries_gaps=False)
        return visit.runner.submit(options, " ".join(changes_in_words(visit, offered)))
    if verb == VERB or not (fields or (verb in (EDIT, *visit.results.kind.amendments) and "words" in visit.values)):
        raise BadInputError(_NOT_OFFERED)
    pairs = {name: [visit.text(WAS + name), visit.text(name)] for name in fields}
    words = json.dumps(pairs) if pairs and "words" not in pairs else visit.text("words")
    return visit.runner.submit(RunOptions(visit.run_dir, amendment=Amendment(verb, words), retries_gaps=False))


def _forms(results: MissionResults) -> Iterator[Form]:
    yield from results.kind.controls.forms(results)
    for row in sheet.rows if (sheet := sheet_of(results)) else ():
        yield from (*row.forms, *(form for cell in row.cells for form in cell.forms))


def _decide(visit: WebRequest) -> Response:
    screening, score = screening_of(visit.run_dir, visit.settings), visit.number("score")
    if item := visit.text("undo"):
        screening.undo(item)
        return see(visit.here, "Undone.")
    screening.decide(item := visit.text("item"), Decision(-1 if score is None else score))
    return see(f"{visit.here}?{urlencode({'decided': item})}")
