"""The verbs that open, compare, check and export a mission's results."""

import csv
import io
import sys
import webbrowser
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from research_assets.cli.arguments import AsJson, Mission, mission_argument, settings_for_dagster
from research_assets.cli.output import respond, say, say_json
from research_assets.cli.progress import progress
from research_assets.engine import claims
from research_assets.engine.changes import changes_between, changes_since_last_revision, describe_changes
from research_assets.errors import BadInputError, ResearchError
from research_assets.rendering.tables import csv_text
from research_assets.rendering.wording import counted
from research_assets.service import replaying
from research_assets.service.exporting import export_to
from research_assets.service.reading import results_of
from research_assets.service.screening import only_kept
from research_assets.store.run_dir import RunDir


def open_report(mission: Mission, as_json: AsJson = False) -> None:
    if not (files := results_of(mission).files):
        raise ResearchError(f"{mission.name} has no report yet. Run `research resume {mission.name}`.")
    opened = webbrowser.open(files[0].resolve().as_uri())
    text = f"{'Opened' if opened else 'No browser could be started. The report is'} {files[0]}"
    respond(as_json, {"mission_id": mission.name, "report": str(files[0]), "opened": opened}, text)


def diff(
    mission: Mission,
    other: Annotated[RunDir | None, mission_argument("Compare with this mission.")] = None,
    as_json: AsJson = False,
) -> None:
    results = results_of(mission)
    changes = changes_between(results, results_of(other)) if other else changes_since_last_revision(results)
    text = f"{mission.name} has only one revision so far." if changes is None else describe_changes(results, changes)
    respond(as_json, [change.model_dump() for change in changes or ()], text)


def why_not(
    mission: Mission,
    name: Annotated[str, Argument(help="Any name that a source listed, or a part of it.")],
    as_json: AsJson = False,
) -> None:
    results = results_of(mission)
    if results.kind.why_not is None:
        raise BadInputError(f"{mission.name} has no pick to explain. `why-not` is for shopping missions.")
    answers = results.kind.why_not(results, name)
    respond(as_json, answers, "\n".join(f"{each}: {answer}" for each, answer in answers.items()))


def replay(
    mission: Mission,
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty directory.")],
    as_json: AsJson = False,
) -> None:
    done = replaying.replay(mission, out, settings_for_dagster(), progress)
    if as_json:
        about = {"mission_id": done.mission_id, "unrecorded": done.unrecorded, "different": done.different}
        say_json(done.ending.as_json() | about)
    elif done.different:
        say(f"Replayed into {done.ending.run_dir.path}. These differ from the original: {', '.join(done.different)}.")
        say("The original may be stale or hold edits not yet resumed, or another release may have written it.")
    else:
        say(f"Replayed into {done.ending.run_dir.path}. Every artifact matches the original.")
    if done.ending.error:
        raise done.ending.error


def verify(mission: Mission, as_json: AsJson = False) -> None:
    results = results_of(mission)
    found = claims.verify(results, support=True)
    total, judged = found.confirmed + len(found.failed), found.supported + len(found.unsupported)
    lines = [
        f"Confirmed {found.confirmed} of {total} {results.kind.claims_noun} against the evidence.",
        *(f"Entered by you: {claim}" for claim in found.entered),
        *(f"Failed: {claim}" for claim in found.failed),
        *([f"The words support {found.supported} of {counted(judged, 'finding')} checked."] if judged else []),
        *(f"Unsupported: {claim}" for claim in found.unsupported),
        *found.advice,
    ]
    status = "failed" if found.faults else "verified"
    respond(as_json, {"mission_id": mission.name, "status": status, **asdict(found)}, "\n".join(lines))
    if found.faults:
        raise ResearchError(
            f"{found.faults} could not be confirmed. If you corrected one, `research resume` makes it yours."
        )


def export(
    mission: Mission,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .csv or .xlsx file; for a scan also .bib, .ris or .json.")
    ] = None,
    kept: Annotated[bool, Option("--kept", help="For a scan, only the papers that a reviewer kept.")] = False,
    as_json: AsJson = False,
) -> None:
    results = only_kept(results_of(mission)) if kept else results_of(mission)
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
