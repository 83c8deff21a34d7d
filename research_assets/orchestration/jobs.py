"""The jobs that run a kind's missions. They differ only in the round that they use."""

from typing import Any

import dagster as dg

from research_assets.engine.kind import MissionKind
from research_assets.orchestration.naming import KIND_TAG, asset_key, prefixed
from research_assets.orchestration.runs import MISSION_DEADLINE_S

# Dagster's own limit is the backstop for a run too stuck to keep its deadline.
_MAX_RUNTIME = {"dagster/max_runtime": str(MISSION_DEADLINE_S + 120)}
_DESCRIPTIONS = {
    "mission": "Runs a mission's assets on the evidence that it has, asking only for what is missing.",
    "refresh": "Asks anew for what changes over time, such as prices and reviews.",
    "rediscover": "Researches the query afresh. Edits and history are kept.",
}


def jobs_of(kind: MissionKind[Any]) -> dict[str, Any]:
    """By their names without the kind's prefix."""
    return {
        name: dg.define_asset_job(
            prefixed(kind.name, name),
            selection=dg.AssetSelection.assets(*(asset_key(kind.name, phase) for phase in kind.graph)),
            description=description,
            run_tags={**_MAX_RUNTIME, KIND_TAG: kind.name},
        )
        for name, description in _DESCRIPTIONS.items()
    }
