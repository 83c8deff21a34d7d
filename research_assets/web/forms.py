"""Reads the forms that set a task's sources and options, and words their errors."""

import json
import re
from collections.abc import Sequence

from research_assets.engine.assignments import assignment_of
from research_assets.engine.controls import Field
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.models.task import MAX_SOURCES
from research_assets.store.uploads import MAX_UPLOAD_MB
from research_assets.web.visit import WebRequest

LIMITS = {"megabytes": MAX_UPLOAD_MB, "sources": MAX_SOURCES}
_PROBLEM = re.compile(r"^(?:task\.json|The brief): (?:([\w.]+)\S*: |\(top level\): )?")
_SETTING = re.compile(r"`--set '?(\w+)=([^`']*)'?`")


def sources_in(visit: WebRequest, name: str = "sources") -> list[str]:
    """The list that the page's script keeps, and a source that was typed and not yet added."""
    try:
        listed = [each.strip() for each in json.loads(visit.text(name) or "[]")]
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise BadInputError("The sources did not arrive whole. Reload the page.") from None
    if len(sources := list(dict.fromkeys(filter(None, [*listed, visit.text(f"{name}:new")])))) > MAX_SOURCES:
        raise BadInputError(f"A mission takes at most {MAX_SOURCES} sources. Name their folder instead.")
    return sources


def assignments_in(visit: WebRequest, fields: Sequence[Field]) -> list[str]:
    changes = visit.changes()
    return [assignment_of(field, changes[field.name]) for field in fields if field.name in changes]


def changes_in_words(visit: WebRequest, fields: Sequence[Field]) -> list[str]:
    changes = visit.changes()
    changed = ((f, f.labels.get(changes[f.name], changes[f.name])) for f in fields if f.name in changes)
    return [
        "Your text is saved." if field.type == "lines" else f"{field.label}: “{text or 'none'}”."
        for field, text in changed
    ]


def in_form_words(error: BadInputError, fields: Sequence[Field]) -> str:
    """The error with the form's labels in place of the task's paths, a problem a line."""
    labels = {"raw_query": "The question"} | {field.name.rpartition(".")[2]: field.label for field in fields}

    def reworded(text: str) -> str:
        if found := _PROBLEM.match(text):
            rest = re.sub(r"String should match pattern.*", "This is not written as expected", text[found.end() :])
            rest = re.sub(r"\w+_\w+", lambda name: f"“{labels[name[0]]}”" if name[0] in labels else name[0], rest)
            label = labels.get((found[1] or "").rpartition(".")[2])
            text = f"{label}: {rest}." if label else f"{rest}."
        return _SETTING.sub(lambda set_: f"“{set_[2]}” under “{labels.get(set_[1], set_[1])}”", text)

    problems = error.problems if isinstance(error, InvalidArtifactError) else [str(error)]
    return "\n".join(map(reworded, problems))
