"""delete."""

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import say, say_json
from research_assets.service.deleting import delete


def delete_mission(wanted: str, as_json: bool) -> None:
    run_dir = delete(wanted, settings_for_dagster())
    if as_json:
        say_json({"mission_id": run_dir.name, "deleted": True})
    else:
        say(f"Deleted {run_dir.name}.")
