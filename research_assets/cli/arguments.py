"""What several verbs take: arguments, and the settings."""

import os
from typing import Annotated, Any

from typer import Argument, Option

from research_assets.orchestration.environment import environment_for
from research_assets.settings import Settings, load_settings
from research_assets.store.run_dir import RunDir, find_mission


def mission_argument(about: str = "A mission's id, a unique prefix of one, or a run directory.") -> Any:
    """An argument that the verb gets as the mission's `RunDir`."""

    def found(wanted: str | None) -> RunDir | None:
        return None if wanted is None else find_mission(load_settings().runs_dir, wanted)

    # Typer would report a parser's error as a mistake in usage, without its words or its JSON.
    return Argument(parser=str, callback=found, help=about)


Mission = Annotated[RunDir, mission_argument()]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value on stdout.")]
Kind = Annotated[str | None, Option("--kind", metavar="NAME", help="The kind of mission. Default: shopping.")]
Assignments = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Set a field of the task, such as budget_max=300.")
]


def settings_for_dagster() -> Settings:
    """Dagster reads its part from the environment, which is the command's to set."""
    settings = load_settings()
    os.environ.update(environment_for(settings))
    return settings
