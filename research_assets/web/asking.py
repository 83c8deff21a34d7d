"""The front page: one box, how its question was read, and the examples."""

from dataclasses import replace

from starlette.responses import Response

from research_assets.engine.assignments import assignment_of
from research_assets.engine.creation import demo_task
from research_assets.errors import BadInputError
from research_assets.registry import all_kinds, kind_named
from research_assets.service.asking import kind_for, read_question
from research_assets.service.listing import overviews
from research_assets.web.missions import follow
from research_assets.web.visit import WebRequest

_RECENT = 5


def front(visit: WebRequest) -> Response:
    return _page(visit, "front.html")


def read(visit: WebRequest) -> Response:
    return _page(visit, "reading.html")


def start(visit: WebRequest) -> Response:
    """Only a question whose reading has been shown is started."""
    if not visit.text("query") or visit.text("query") != visit.text("read"):
        return front(visit)
    try:
        assignments = _corrections(visit)
        reading = read_question(visit.text("query"), visit.settings, visit.text("kind"), assignments)
        return follow(visit.runner.start(reading.task, assignments))
    except BadInputError as error:
        return _page(visit, "front.html", str(error))


def demo(visit: WebRequest) -> Response:
    return follow(visit.runner.start(demo_task(kind_named(visit.text("kind")), visit.settings)))


def _corrections(visit: WebRequest) -> list[str]:
    """Those made to another kind's reading are dropped."""
    fields, changes = read_question(visit.text("query"), visit.settings, visit.text("kind")).fields, visit.changes()
    return [assignment_of(field, changes[field.name]) for field in fields if field.name in changes]


def _page(visit: WebRequest, template: str, error: str = "") -> Response:
    query, reading, fields, shown = visit.text("query"), None, [], {}
    try:
        if query:
            reading = read_question(query, visit.settings, visit.text("kind"))
            shown, changes = {field.name: field.value for field in reading.fields}, visit.changes()
            fields = [replace(field, value=changes.get(field.name, field.value)) for field in reading.fields]
            reading = read_question(query, visit.settings, visit.text("kind"), _corrections(visit))
    except BadInputError as problem:
        error = error or str(problem)
    return visit.page(
        template,
        400 if error else 200,
        query=query,
        kinds=all_kinds(),
        chosen=visit.text("kind"),
        guess=kind_for(query),
        reading=reading,
        fields=fields,
        shown=shown,
        error=error,
        recent=overviews(visit.settings)[:_RECENT] if template == "front.html" else [],
    )
