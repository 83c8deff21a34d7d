"""Writes tables to files that spreadsheets open."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from research_assets.engine.kind import MissionResults
from research_assets.errors import BadInputError, ResearchError
from research_assets.models.task import BaseTask
from research_assets.rendering.tables import Table, csv_text, workbook
from research_assets.service.reading import results_of
from research_assets.store.atomic import write_atomically
from research_assets.store.run_dir import TASK_FILE, RunDir, all_missions


def check_target(path: Path, runs_dir: Path, tasks: Iterable[BaseTask]) -> None:
    """Refuses to write over what these tasks read, a file that any mission names, or a mission's own file."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise BadInputError(f"This writes CSV or Excel's .xlsx. Name the file {path.stem}.csv or {path.stem}.xlsx.")
    target = path.resolve()
    mission = next((folder for folder in target.parents if "raw_query" in _task_data(folder)), None)
    if mission and (target.parent != mission or _is_own_name(target.name, mission)):
        raise BadInputError(f"{path.name} would replace a file of the mission {mission.name}. Name another file.")
    if not target.is_file():
        return
    own = [source for task in tasks for source in _sources(task.model_dump(mode="json"))]
    others = [source for run_dir in all_missions(runs_dir) for source in _sources(_task_data(run_dir.path))]
    is_source = any(map(target.samefile, own + others)) or any(map(target.is_relative_to, own))
    if is_source or target.suffix.lower() in (".md", ".yaml", ".yml") or target.name == ".env":
        raise BadInputError(f"{path.name} is a source, and would be overwritten. Name another file.")


def _is_own_name(name: str, mission: Path) -> bool:
    try:
        phases = results_of(RunDir(mission)).kind.phases
    except ResearchError:
        return True
    return name.lower().endswith((".json", ".jsonl", ".md")) or any(name.lower() in p.file_names for p in phases)


def _task_data(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / TASK_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _sources(task: dict[str, Any]) -> list[Path]:
    """The files and folders that a task of any kind names, in its options or its graph."""
    texts = _texts([task.get("config"), yaml.safe_load(task.get("graph") or "")])
    paths = []
    for text in filter(None, texts):
        # Most are no path, and some are too long to be one.
        with suppress(OSError, ValueError, RuntimeError):
            paths.append(Path(task.get("graph_folder", ""), Path(text).expanduser()).resolve(strict=True))
    return paths


def _texts(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [text for part in (value.values() if isinstance(value, dict) else value) for text in _texts(part)]
    return [value.removeprefix("sqlite:///").removeprefix("duckdb:///")] if isinstance(value, str) else []


def export_to(path: Path, results: MissionResults) -> None:
    """In the format that the file's suffix names."""
    check_target(path, results.run_dir.path.parent, [results.task])
    write_atomically(path, exported(results, path.suffix.lower()))


def exported(results: MissionResults, suffix: str) -> bytes:
    own = results.kind.formats.get(suffix)
    return own(results).encode("utf-8", "replace") if own else _table_file(results.table(), suffix)


def write_table(path: Path, table: Table) -> None:
    write_atomically(path, _table_file(table, path.suffix.lower()))


def _table_file(table: Table, suffix: str) -> bytes:
    # Without the byte order mark, Excel takes UTF-8 for a legacy code page.
    return workbook(table) if suffix == ".xlsx" else csv_text([table.headers, *table.rows]).encode("utf-8-sig")
