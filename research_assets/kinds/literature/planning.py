"""From a question or a brief to a task. No network."""

from research_assets.engine.creation import TaskDraft
from research_assets.errors import BadInputError
from research_assets.kinds.literature.models import ScanTask
from research_assets.kinds.literature.reading.brief import read_brief
from research_assets.kinds.literature.reading.imports import read_imports
from research_assets.models.task import MAX_QUERY_CHARS
from research_assets.store.documents import as_json


def plan(draft: TaskDraft[ScanTask]) -> ScanTask:
    """A query of several lines is a brief."""
    text = str(draft.data.get("brief") or draft.query).strip()
    brief = read_brief(text)
    if len(brief.question) > MAX_QUERY_CHARS:
        raise BadInputError(
            f"The question has over {MAX_QUERY_CHARS:,} characters. Put the details on lines of their own."
        )
    draft = draft.with_data(raw_query=brief.question, brief=text)
    task = draft.task(criteria=list(map(as_json, brief.criteria)))
    task.config.seeds = list(dict.fromkeys([*task.config.seeds, *brief.seeds]))[:100]
    task.imported = read_imports(task.config.imports) if task.config.imports else task.imported
    options = task.config.model_dump(mode="json", exclude_defaults=True, exclude={"pause"})
    task.mission_id = draft.mission_id(
        "literature", " ".join(text.casefold().split()), options, [p.id for p in task.imported]
    )
    return task
