"""The verbs that read a mission's results: diff, verify and export."""

import csv
import io
import sys
from dataclasses import asdict
from pathlib import Path

from research_assets.cli.output import say, say_json
from research_assets.errors import BadInputError, ResearchError
from research_assets.kinds.shopping.models.ranking import Change
from research_assets.kinds.shopping.phases.changes import changes_between
from research_assets.kinds.shopping.report.comparison_csv import render_csv
from research_assets.kinds.shopping.report.descriptions import describe_change
from research_assets.missions.comparing import changes_since_last_revision, findings_of, results_of
from research_assets.missions.verifying import verify
from research_assets.settings import load_settings
from research_assets.store.atomic import write_atomically
from research_assets.store.run_dir import RunDir, find_mission


def show_changes(wanted: str, other: str | None, as_json: bool) -> None:
    run_dir = _find(wanted)
    changes: list[Change] | None
    if other:
        changes = changes_between(findings_of(run_dir), findings_of(_find(other)))
    else:
        changes = changes_since_last_revision(run_dir)
    if as_json:
        say_json([change.model_dump() for change in changes or ()])
    elif changes is None:
        say(f"{run_dir.name} has only one revision so far.")
    else:
        say("\n".join(map(describe_change, changes)) or "No change in candidates, prices, ratings or ranks.")


def verify_mission(wanted: str, as_json: bool) -> None:
    run_dir = _find(wanted)
    result = verify(run_dir, results_of(run_dir))
    total = result.confirmed + len(result.failed)
    if as_json:
        say_json({"mission_id": run_dir.name, "status": "failed" if result.failed else "verified", **asdict(result)})
    else:
        say(f"Confirmed {result.confirmed} of {total} prices, ratings and quotes against the evidence.")
        for line in (
            *(f"Entered by you: {claim}" for claim in result.entered),
            *(f"Failed: {claim}" for claim in result.failed),
        ):
            say(line)
    if result.failed:
        raise ResearchError(
            f"{len(result.failed)} could not be confirmed. If you corrected one, `research resume` makes it yours."
        )


def export_mission(wanted: str, out: Path | None, as_json: bool) -> None:
    text = render_csv(results_of(_find(wanted)))
    if out:
        write_csv(out, text)
    if as_json:
        say_json(list(csv.DictReader(io.StringIO(text))))
    elif out:
        say(f"Wrote {out}")
    else:
        sys.stdout.buffer.write(text.encode())


def write_csv(path: Path, text: str) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise BadInputError(f"This writes CSV, which spreadsheets open too. Name the file {path.stem}.csv.")
    # Without the byte order mark, Excel takes UTF-8 for a legacy code page.
    write_atomically(path, text.encode("utf-8-sig"))


def _find(wanted: str) -> RunDir:
    return find_mission(load_settings().runs_dir, wanted)
