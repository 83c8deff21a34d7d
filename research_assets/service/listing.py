"""The missions that there are. This loads no kind."""

import json
import re
from pathlib import Path
from typing import Any

from research_assets.engine.status import overall
from research_assets.engine.stored import follow_ups_of
from research_assets.engine.watches import due_at, watch_of
from research_assets.models.base import DEFAULT_KIND, now
from research_assets.settings import Settings
from research_assets.store.atomic import content_of, write_atomically
from research_assets.store.documents import Json
from research_assets.store.lease import is_leased
from research_assets.store.ledger import PHASE_FILE, WATCH_FILE
from research_assets.store.run_dir import TASK_FILE, RunDir, all_missions
from research_assets.text.folding import fold

_TITLE_FILE = "title.txt"
_MAX_TITLE_CHARS = 200


def overviews(settings: Settings, search: str = "") -> list[dict[str, Any]]:
    """Of those that have every word of `search`, the most recently changed first."""
    missions = {run_dir.name: overview_of(run_dir) for run_dir in all_missions(settings.runs_dir)}
    for each in sorted((m for m in missions.values() if m["follows"] in missions), key=_when_asked):
        missions[each["follows"]]["follow_ups"].append(_in_thread(each))
    found = (m for m in missions.values() if matches(m, search))
    return sorted(found, key=lambda m: m["updated_at"], reverse=True)


def matches(overview: dict[str, Any], search: str, *more: str) -> bool:
    """Whether each word of `search` is in what describes the mission, or in `more`."""
    about = [overview[key] for key in ("title", "query", "mission_id", "kind", "status")]
    text = fold(" ".join([*about, *map(source_name, overview["sources"]), *more]))
    return all(word in text for word in fold(search).split())


def source_name(source: str) -> str:
    """An address without its scheme and login, or a path's last part."""
    return re.sub(r"^\w+://(?:[^/]*@)?|/?(?:\?.*)?$", "", source) if "://" in source else Path(source).name or source


def sources_in(task: Json) -> list[str]:
    """What was brought to a task of any built-in kind."""
    config = task.get("config", {})
    brought = [str(source) for key in ("sources", "imports", "pdfs") for source in config.get(key, ())]
    return ["invented sources"] if config.get("sample_web") else brought


def set_title(run_dir: RunDir, title: str) -> None:
    """Names the mission in lists. It is no part of the task, so nothing runs again. With none, the query names it."""
    write_atomically(run_dir.path / _TITLE_FILE, " ".join(title.split())[:_MAX_TITLE_CHARS].encode(errors="replace"))


def thread_of(run_dir: RunDir, settings: Settings) -> list[dict[str, Any]]:
    """A mission's follow-ups in the order asked, each with its answer in brief."""
    asked = map(overview_of, follow_ups_of(run_dir.name, settings.runs_dir))
    return list(map(_in_thread, sorted(asked, key=_when_asked)))


def overview_of(run_dir: RunDir) -> dict[str, Any]:
    """From the ledger alone and without validation, so that thousands of missions list at once."""
    overview = None
    try:
        task = _peek(run_dir, TASK_FILE)
        overview = _before_any_run(run_dir, task)
        ledger = _peek(run_dir, PHASE_FILE)
        if overview["follows"]:
            answer = ledger.get("phases", {}).get("answer", {})
            overview |= {
                "as_typed": task.get("as_typed") or overview["query"],
                "meanings": task.get("meanings", {}),
                "answer": answer.get("error") or answer.get("summary", "") * (answer.get("state") != "running"),
            }
        if ledger:
            status = overall(record["state"] for record in ledger["phases"].values())
            if status == "running" and not is_leased(run_dir):
                status = "failed"
            overview |= {"status": status, "updated_at": str(ledger["created_at"])}
        if (run_dir.path / WATCH_FILE).exists() and (watch := watch_of(run_dir)):
            due = due_at(watch)
            overview["watch"] = {"every": watch.every, "due_at": due.isoformat(), "overdue": due <= now()}
    except (ValueError, OSError, RecursionError, KeyError, TypeError, AttributeError):
        return (overview or _before_any_run(run_dir, {"raw_query": ""})) | {"status": "invalid"}
    return overview


def _before_any_run(run_dir: RunDir, task: Json) -> dict[str, Any]:
    return {
        "mission_id": run_dir.name,
        "run_dir": str(run_dir.path),
        "kind": str(task.get("kind", DEFAULT_KIND)),
        "query": str(task["raw_query"]),
        "title": (content_of(run_dir.path / _TITLE_FILE) or b"").decode(errors="replace") or str(task["raw_query"]),
        "sources": sources_in(task),
        "status": "pending",
        "updated_at": str(task.get("created_at", "")),
        "watch": None,
        "created_at": str(task.get("created_at", "")),
        "follows": str(task.get("follows", "")),
        "follow_ups": [],
    }


def _in_thread(overview: dict[str, Any]) -> dict[str, Any]:
    return {key: overview.get(key, "") for key in ("mission_id", "query", "as_typed", "meanings", "status", "answer")}


def _when_asked(overview: dict[str, Any]) -> tuple[str, int]:
    # The task's own time is in whole seconds.
    return overview["created_at"], Path(overview["run_dir"], TASK_FILE).stat().st_mtime_ns


def _peek(run_dir: RunDir, file_name: str) -> dict[str, Any]:
    content = content_of(run_dir.path / file_name)
    return {} if content is None else dict(json.loads(content))
