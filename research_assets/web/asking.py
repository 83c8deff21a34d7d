"""The front page: one box, its sources, how the question was read, and the examples."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from starlette.responses import Response

from research_assets.engine.controls import Field
from research_assets.engine.creation import demo_task, with_unused_id
from research_assets.errors import BadInputError
from research_assets.registry import all_kinds, kind_named
from research_assets.service.asking import Interpretation, asked_before, kind_for, read_question
from research_assets.service.inputs import changeable, source_assignments, sources_of
from research_assets.service.reading import results_of
from research_assets.web.forms import LIMITS, assignments_in, in_form_words, sources_in
from research_assets.web.lists import rows_of
from research_assets.web.visit import WAS, WebRequest, follow

_RECENT = 5


@dataclass
class _Preview:
    """The form, as far as it could be read."""

    sources: list[str]
    fields: list[Field] = field(default_factory=list)
    """With their values before any correction."""
    changes: dict[str, str] = field(default_factory=dict)
    assignments: list[str] = field(default_factory=list)
    reading: Interpretation | None = None
    earlier: dict[str, Any] | None = None
    """The mission that asked the same."""
    error: str = ""


def front(visit: WebRequest) -> Response:
    visit = _as_it_was_asked(visit) if visit.text("again") else visit
    return _page(visit, _preview(visit), rows_of(visit))


def read(visit: WebRequest) -> Response:
    """The page without its list of missions. The script takes from it what has changed."""
    return _page(visit, _preview(visit), [])


def start(visit: WebRequest) -> Response:
    """A question that was asked before starts only if it was corrected, or is wanted afresh."""
    preview = _preview(visit)
    if not preview.reading or (preview.earlier and not (visit.text("afresh") or preview.changes)):
        return _page(visit, preview, rows_of(visit))
    task = with_unused_id(preview.reading.task, visit.settings) if preview.earlier else preview.reading.task
    return follow(visit.runner.start(task, preview.assignments))


def demo(visit: WebRequest) -> Response:
    return follow(visit.runner.start(demo_task(kind_named(visit.text("kind")), visit.settings)))


def _preview(visit: WebRequest) -> _Preview:
    """A correction belongs to the query that it was made to. Sources and their fields belong to none."""
    query, sources = visit.text("query"), sources_in(visit)
    preview = _Preview(sources)
    if not query:
        return preview
    kind = kind_for(query, visit.text("kind"), sources)
    lasting = preview.fields = list(kind.controls.inputs.source_fields(sources))
    try:
        corrected = read_question(query, visit.settings, kind.name).fields
        preview.fields = [*corrected, *lasting]
        kept = preview.fields if query == visit.text("read") else lasting
        preview.changes = {each.name: visit.text(each.name) for each in kept if each.name in visit.changes()}
        preview.assignments = [*source_assignments(kind, sources), *assignments_in(visit, kept)]
        preview.reading = read_question(query, visit.settings, kind.name, preview.assignments)
        preview.earlier = asked_before(preview.reading.task, visit.settings)
    except BadInputError as error:
        preview.error = in_form_words(error, preview.fields)
    return preview


def _as_it_was_asked(visit: WebRequest) -> WebRequest:
    """The form, filled in from the mission that is to be tried again."""
    results = results_of(visit.mission_named(visit.text("again")))
    kind, task = results.kind, results.task
    query, sources = kind.controls.inputs.typed(task), sources_of(kind, task)
    values = {"query": query, "read": query, "kind": kind.name, "sources": json.dumps(sources)}
    stored = {each.name: each.value for each in (*changeable(kind, task), *Interpretation(kind, task).fields)}
    for each in _preview(replace(visit, values=values)).fields:
        values |= {WAS + each.name: each.value, each.name: stored.get(each.name, each.value)}
    return replace(visit, values=values)


def _page(visit: WebRequest, preview: _Preview, missions: list[dict[str, Any]]) -> Response:
    query = visit.text("query")
    # A rewording may pass through another kind, whose form lacks the fields that go with the sources.
    lasting = {each.name for kind in all_kinds() for each in kind.controls.inputs.source_fields(preview.sources)}
    unseen = lasting - {each.name for each in preview.fields}
    return visit.page(
        "front.html",
        400 if preview.error else 200,
        query=query,
        preview=preview,
        description=preview.reading.description if preview.reading else [],
        fields=[(replace(f, value=preview.changes.get(f.name, f.value)), f.value) for f in preview.fields],
        carried={name: text for name, text in visit.changes().items() if name in unseen},
        kinds=all_kinds(),
        chosen=visit.text("kind"),
        guess=kind_for(query, None, preview.sources) if query else None,
        limits=LIMITS,
        recent=missions[:_RECENT],
    )
