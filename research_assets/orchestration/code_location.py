"""Builds Dagster's definitions from the kinds of mission."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from research_assets.engine.kind import MissionKind
from research_assets.orchestration.assets import RESOURCES, assets_of, jobs_of
from research_assets.orchestration.automation import schedule_of, sync_missions
from research_assets.orchestration.executor import mission_executor
from research_assets.orchestration.launcher import launcher_of


def build_definitions(kinds: Sequence[MissionKind[Any]]) -> dg.Definitions:
    jobs = {kind.name: jobs_of(kind) for kind in kinds}
    mission_jobs = [job for of_kind in jobs.values() for job in of_kind.values()]
    return dg.Definitions(
        assets=[asset for kind in kinds for asset in assets_of(kind)],
        jobs=[*map(launcher_of, kinds), *mission_jobs],
        schedules=[schedule_of(kind.name, jobs[kind.name]["refresh"]) for kind in kinds],
        sensors=[sync_missions],
        resources=RESOURCES,
        executor=mission_executor,
    )
