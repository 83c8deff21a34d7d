"""The Dagster code location."""

import dagster as dg

from research_assets.orchestration.assets import ASSETS
from research_assets.orchestration.automation import refresh_watched, sync_missions
from research_assets.orchestration.executor import mission_executor
from research_assets.orchestration.jobs import JOBS
from research_assets.orchestration.launcher import new_mission
from research_assets.orchestration.resources import RESOURCES

__all__ = ["defs"]

defs = dg.Definitions(
    assets=ASSETS,
    jobs=[new_mission, *JOBS.values()],
    schedules=[refresh_watched],
    sensors=[sync_missions],
    resources=RESOURCES,
    executor=mission_executor,
)
