"""From a question or a brief to a task. No network."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from research_assets.engine.draft import TaskDraft
from research_assets.engine.kind import Amended
from research_assets.engine.results import Results
from research_assets.engine.stored import ledger_of
from research_assets.errors import BadInputError
from research_assets.kinds.literature.models.task import MAX_SEEDS, ScanOptions, ScanTask
from research_assets.kinds.literature.reading.brief import Brief, dois_in, read_brief
from research_assets.kinds.literature.reading.imports import read_references
from research_assets.store.documents import as_json, digest, validated
from research_assets.text_files import decode_file, read_bytes

MAX_PDFS = 2000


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


def changed_inputs(results: Results) -> Amended | None:
    """An edit to brief.md or a change among the PDFs, as an edit to the task."""
    task, path = results[ScanTask], results.run_dir.path / "brief.md"
    if path.exists() and (record := ledger_of(results.run_dir).phases.get("brief")) and record.output:
        text = decode_file(read_bytes(path), path.name)
        if digest({"brief.md": text}) != record.output and text.strip() != task.brief.strip():
            return Amended(task.model_copy(update={"brief": text.strip()}), "Read your changes to brief.md.")
    with suppress(BadInputError):  # What was read of a folder that is gone stays.
        if (files := _pdf_files(task.config.pdfs)) != task.pdf_files:
            return Amended(task.model_copy(update={"pdf_files": files}), "Took in the changes to your PDFs.")
    return None


def _list_pdfs(task: ScanTask) -> None:
    """The paths are made absolute, since a later run may start elsewhere."""
    task.config.pdfs = [str(Path(path).expanduser().absolute()) for path in task.config.pdfs]
    task.pdf_files = _pdf_files(task.config.pdfs)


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


def _pdf_files(paths: Sequence[str]) -> dict[str, int]:
    """The size of each named file, and of each PDF in or below a named folder, by its address."""
    found: list[Path] = []
    for path in map(Path, paths):
        below = (Path(root, name) for root, _, names in os.walk(path) for name in names if not name.startswith("."))
        pdfs = (file for file in below if file.suffix.lower() == ".pdf" and os.path.isfile(file))  # noqa: PTH113
        if not (os.path.isdir(path) or os.path.isfile(path)):  # noqa: PTH112, PTH113
            raise BadInputError(f"{path} is not a file or a folder that can be opened.")
        found += [path] if path.is_file() else islice(pdfs, MAX_PDFS + 1)
    if len(found) > MAX_PDFS:
        raise BadInputError(f"There are over {MAX_PDFS:,} PDFs. Name a folder with fewer.")
    return {file.as_uri(): file.stat().st_size for file in sorted(found)}
