"""The verb replay."""

from pathlib import Path

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import say, say_json
from research_assets.cli.progress import progress
from research_assets.service.replaying import replay
from research_assets.store.run_dir import find_mission


def replay_mission(wanted: str, out: Path, as_json: bool) -> None:
    settings = settings_for_dagster()
    done = replay(find_mission(settings.runs_dir, wanted), out, settings, progress)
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
