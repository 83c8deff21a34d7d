"""list and show."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Any

from research_assets.cli.output import say, say_json, shortened, table
from research_assets.cli.results import ranked_table
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.report.descriptions import describe_query
from research_assets.missions.status import assess, overall
from research_assets.missions.stored import task_of
from research_assets.missions.watching import WATCH_FILE, due_at, watch_of
from research_assets.models.base import now
from research_assets.settings import load_settings
from research_assets.store.documents import read_json
from research_assets.store.lease import is_leased
from research_assets.store.ledger import PHASE_FILE
from research_assets.store.run_dir import TASK_FILE, RunDir, all_missions, find_mission

_QUERY_CHARS = 60


def list_missions(as_json: bool) -> None:
    settings = load_settings()
    missions = sorted(map(_overview, all_missions(settings.runs_dir)), key=lambda m: m["updated_at"], reverse=True)
    if as_json:
        say_json(missions)
    elif not missions:
        say(f'No missions in {settings.runs_dir} yet. Try `research demo`, or `research run "your query"`.')
    else:
        rows = [
            (
                m["mission_id"],
                m["status"],
                m["updated_at"][:16].replace("T", " "),
                _watch_text(m["watch"]),
                shortened(m["query"], _QUERY_CHARS),
            )
            for m in missions
        ]
        say(table(["Mission", "Status", "Updated (UTC)", "Watch", "Query"], rows))


def show_mission(wanted: str, as_json: bool) -> None:
    settings = load_settings()
    run_dir = find_mission(settings.runs_dir, wanted)
    statuses, overview = assess(run_dir, settings), _overview(run_dir)
    overview["status"] = "running" if is_leased(run_dir) else overall(status.state for status in statuses)
    if as_json:
        phases = {s.name: {"state": s.state, "note": s.note, "retryable": s.retryable} for s in statuses}
        say_json({**overview, "phases": phases})
        return
    about = [("Mission", run_dir.name), ("Status", overview["status"]), ("Directory", run_dir.path)]
    if overview["watch"]:
        about.append(("Watch", _watch_text(overview["watch"])))
    # An invalid file shows in the table of phases.
    with suppress(BadInputError):
        about += describe_query(task_of(run_dir))
    say(table(None, about))
    say("\n" + table(["Phase", "State", ""], [(s.name, s.state, s.note) for s in statuses]))
    with suppress(BadInputError):
        if ranked := ranked_table(run_dir):
            say(f"\n{ranked}")
    if (run_dir.path / "report.html").exists():
        say(f"\nReport: {run_dir.path / 'report.html'}")
    if overview["status"] != "running" and any(status.must_run for status in statuses):
        say(f"\n`research resume {run_dir.name}` runs what is missing, stale or worth another try.")


def _overview(run_dir: RunDir) -> dict[str, Any]:
    """From the ledger alone and without validation, so that thousands of missions list at once."""
    overview: dict[str, Any] = {
        "mission_id": run_dir.name,
        "run_dir": str(run_dir.path),
        "query": "",
        "status": "pending",
        "updated_at": "",
        "watch": None,
    }
    try:
        task = _peek(run_dir, TASK_FILE)
        overview |= {"query": str(task["raw_query"]), "updated_at": str(task.get("created_at", ""))}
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


def _watch_text(watch: dict[str, Any] | None) -> str:
    if watch is None:
        return ""
    when = f"{datetime.fromisoformat(watch['due_at']):%Y-%m-%d %H:%M}"
    return f"{watch['every']}, {'overdue since' if watch['overdue'] else 'next'} {when}"
