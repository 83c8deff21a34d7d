"""replay."""

from pathlib import Path

from research_assets.cli.output import say, say_json
from research_assets.cli.running import Ending, execute, new_run_id
from research_assets.errors import ResearchError
from research_assets.missions.graph import PHASES
from research_assets.missions.holding import hold
from research_assets.missions.replaying import copy_for_replay, differing_files
from research_assets.missions.status import overall
from research_assets.missions.stored import ledger_of
from research_assets.settings import load_settings
from research_assets.store.run_dir import find_mission


def replay_mission(wanted: str, out: Path, as_json: bool) -> None:
    settings = load_settings()
    original = find_mission(settings.runs_dir, wanted)
    run_dir = copy_for_replay(original, out)
    with hold(run_dir, settings, new_run_id(), replaying=True) as mission:
        error = execute(mission, "mission", list(PHASES))
    missing = sorted({f"{entry.kind} {entry.provider}: {entry.target}" for entry in mission.unrecorded})
    if missing:
        error = ResearchError("The evidence has no recording of these requests:\n  " + "\n  ".join(missing))
    different = differing_files(original, run_dir)
    if as_json:
        status = "failed" if error else overall(record.state for record in ledger_of(run_dir).phases.values())
        say_json(
            {
                **Ending(run_dir, status, list(PHASES), error).as_json(),
                "mission_id": mission.mission_id,
                "unrecorded": missing,
                "different": different,
            }
        )
    elif different:
        say(f"Replayed into {run_dir.path}. These differ from the original: {', '.join(different)}.")
        say("The original may be stale or hold edits not yet resumed, or another release may have written it.")
    else:
        say(f"Replayed into {run_dir.path}. Every artifact matches the original.")
    if error:
        raise error
