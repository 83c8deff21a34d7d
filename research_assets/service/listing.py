"""The missions that there are. This loads no kind."""

import json
from typing import Any

from research_assets.engine.status import overall
from research_assets.engine.watches import due_at, watch_of
from research_assets.errors import BadInputError
from research_assets.models.base import DEFAULT_KIND, now
from research_assets.settings import Settings
from research_assets.store.documents import read_json
from research_assets.store.lease import is_leased
from research_assets.store.ledger import PHASE_FILE, WATCH_FILE
from research_assets.store.run_dir import TASK_FILE, RunDir, all_missions
from research_assets.text.folding import fold


def overviews(settings: Settings, search: str = "") -> list[dict[str, Any]]:
    """Of those that have every word of `search`, the most recently changed first."""
    words, keys = fold(search).split(), ("query", "mission_id", "kind", "status")
    missions = map(overview_of, all_missions(settings.runs_dir))
    found = (m for m in missions if all(word in fold(" ".join(m[key] for key in keys)) for word in words))
    return sorted(found, key=lambda m: m["updated_at"], reverse=True)


def overview_of(run_dir: RunDir) -> dict[str, Any]:
    """From the ledger alone and without validation, so that thousands of missions list at once."""
    overview: dict[str, Any] = {
        "mission_id": run_dir.name,
        "run_dir": str(run_dir.path),
        "kind": DEFAULT_KIND,
        "query": "",
        "status": "pending",
        "updated_at": "",
        "watch": None,
    }
    try:
        task = _peek(run_dir, TASK_FILE)
        overview |= {
            "kind": str(task.get("kind", DEFAULT_KIND)),
            "query": str(task["raw_query"]),
            "updated_at": str(task.get("created_at", "")),
        }
        if ledger := _peek(run_dir, PHASE_FILE):
            status = overall(record["state"] for record in ledger["phases"].values())
            if status == "running" and not is_leased(run_dir):
                status = "failed"
            overview |= {"status": status, "updated_at": str(ledger["created_at"])}
        if (run_dir.path / WATCH_FILE).exists() and (watch := watch_of(run_dir)):
            due = due_at(watch)
            overview["watch"] = {"every": watch.every, "due_at": due.isoformat(), "overdue": due <= now()}
    except (BadInputError, KeyError, TypeError, AttributeError):
        overview["status"] = "invalid"
    return overview


def _peek(run_dir: RunDir, file_name: str) -> dict[str, Any]:
    path = run_dir.path / file_name
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, OSError, RecursionError):
        return read_json(path)
