"""The verbs that read a mission's results: diff, verify and export."""

import csv
import io
import sys
from dataclasses import asdict
from pathlib import Path

from research_assets.cli.output import say, say_json
from research_assets.engine.changes import changes_between, changes_since_last_revision, describe_changes
from research_assets.engine.claims import verify
from research_assets.engine.mission_results import MissionResults
from research_assets.errors import BadInputError, ResearchError
from research_assets.rendering.tables import csv_text
from research_assets.rendering.wording import counted
from research_assets.service.exporting import export_to
from research_assets.service.reading import results_of
from research_assets.service.screening import only_kept
from research_assets.settings import load_settings
from research_assets.store.run_dir import find_mission


def show_changes(wanted: str, other: str | None, as_json: bool) -> None:
    results = _find(wanted)
    changes = changes_between(results, _find(other)) if other else changes_since_last_revision(results)
    if as_json:
        say_json([change.model_dump() for change in changes or ()])
    elif changes is None:
        say(f"{results.run_dir.name} has only one revision so far.")
    else:
        say(describe_changes(results, changes))


def show_why_not(wanted: str, name: str, as_json: bool) -> None:
    results = _find(wanted)
    if results.kind.why_not is None:
        raise BadInputError(f"{results.run_dir.name} has no pick to explain. `why-not` is for shopping missions.")
    answers = results.kind.why_not(results, name)
    say_json(answers) if as_json else say("\n".join(f"{each}: {answer}" for each, answer in answers.items()))


def verify_mission(wanted: str, as_json: bool) -> None:
    results = _find(wanted)
    name, found = results.run_dir.name, verify(results, support=True)
    if as_json:
        say_json({"mission_id": name, "status": "failed" if found.faults else "verified", **asdict(found)})
    else:
        total, judged = found.confirmed + len(found.failed), found.supported + len(found.unsupported)
        say(f"Confirmed {found.confirmed} of {total} {results.kind.claims_noun} against the evidence.")
        for line in (
            *(f"Entered by you: {claim}" for claim in found.entered),
            *(f"Failed: {claim}" for claim in found.failed),
            *[f"The words support {found.supported} of {counted(judged, 'finding')} checked."] * bool(judged),
            *(f"Unsupported: {claim}" for claim in found.unsupported),
            *found.advice,
        ):
            say(line)
    if found.faults:
        raise ResearchError(
            f"{found.faults} could not be confirmed. If you corrected one, `research resume` makes it yours."
        )


def export_mission(wanted: str, out: Path | None, as_json: bool, *, kept: bool = False) -> None:
    results = only_kept(_find(wanted)) if kept else _find(wanted)
    table = results.table()
    text = csv_text([table.headers, *table.rows])
    if out:
        export_to(out, results)
    if as_json:
        say_json(list(csv.DictReader(io.StringIO(text))))
    elif out:
        say(f"Wrote {out}")
    else:
        sys.stdout.buffer.write(text.encode())


def _find(wanted: str) -> MissionResults:
    return results_of(find_mission(load_settings().runs_dir, wanted))
