"""From a question or a brief to a task. No network."""

from contextlib import suppress
from pathlib import Path

from research_assets.engine.draft import TaskDraft
from research_assets.errors import BadInputError
from research_assets.kinds.literature.models import ScanOptions, ScanTask
from research_assets.kinds.literature.models.task import MAX_SEEDS
from research_assets.kinds.literature.reading.brief import Brief, dois_in, read_brief
from research_assets.kinds.literature.reading.imports import read_references
from research_assets.kinds.literature.reading.pdf_files import pdf_files
from research_assets.store.documents import as_json, validated


def plan(draft: TaskDraft[ScanTask]) -> ScanTask:
    """A query of several lines is a brief."""
    text = str(draft.data.get("brief") or draft.query).strip()
    brief = read_brief(text)
    draft = draft.with_data(raw_query=brief.question, brief=text)
    task = draft.task(criteria=list(map(as_json, brief.criteria)), unused=brief.unused)
    task.config = _with_brief(task.config, brief, Brief(""))
    if task.config.imports:
        task.imported, task.import_gaps = read_references(task.config.imports)
    _list_pdfs(task)
    options = task.config.model_dump(mode="json", exclude_defaults=True, exclude={"pause"})
    task.mission_id = draft.mission_id(
        "literature", " ".join(text.casefold().split()), options, [p.id for p in task.imported]
    )
    return task


def planned_anew(task: ScanTask, before: ScanTask) -> ScanTask:
    """The edited task, with its brief and its imports read again if they changed."""
    new = old = Brief("")
    if task.brief != before.brief:
        new = read_brief(task.brief)
        task.raw_query, task.criteria, task.unused = new.question, new.criteria, new.unused
        with suppress(BadInputError):  # An earlier release may have taken what this one refuses.
            old = read_brief(before.brief)
    task.config = _with_brief(task.config, new, old)
    if task.config.imports != before.config.imports:
        task.imported, task.import_gaps = read_references(task.config.imports)
    if task.config.pdfs != before.config.pdfs:
        _list_pdfs(task)
    return task


def _list_pdfs(task: ScanTask) -> None:
    """The paths are made absolute, since a later run may start elsewhere."""
    task.config.pdfs = [str(Path(path).expanduser().absolute()) for path in task.config.pdfs]
    task.pdf_files = pdf_files(task.config.pdfs)


def _with_brief(config: ScanOptions, new: Brief, old: Brief) -> ScanOptions:
    """The options with the new brief's DOIs and years in place of the old one's. What was set by hand stays."""

    def dois(given: list[str], dropped: list[str], added: list[str]) -> list[str]:
        return list(dict.fromkeys([*(doi for doi in dois_in(" ".join(given)) if doi not in dropped), *added]))

    excluded = dois(config.excluded, [*old.excluded, *new.seeds], new.excluded)
    seeds = dois(config.seeds, [*old.seeds, *excluded], new.seeds)
    if len(seeds) > MAX_SEEDS:
        raise BadInputError(f"There are {len(seeds)} known papers. Give {MAX_SEEDS} or fewer, and import the others.")
    data = as_json(config) | {"seeds": seeds, "excluded": excluded}
    data |= {
        name: new.years.get(name) for name in ("year_from", "year_to") if data[name] in (None, old.years.get(name))
    }
    return validated(data, ScanOptions, "The brief")
