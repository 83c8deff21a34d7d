"""The jobs that run a mission. They differ only in the round that they use."""

import dagster as dg

from research_assets.orchestration.runs import MISSION_DEADLINE_S

# Dagster's own limit is the backstop for a run too stuck to keep its deadline.
_RUN_TAGS = {"dagster/max_runtime": str(MISSION_DEADLINE_S + 120)}
_DESCRIPTIONS = {
    "mission": "Runs a mission's assets on the evidence that it has, asking only for what is missing.",
    "refresh": "Fetches new prices and reviews for the same candidates.",
    "rediscover": "Researches the query afresh, candidates included. Edits and price history are kept.",
}

JOBS = {
    name: dg.define_asset_job(name, description=description, run_tags=_RUN_TAGS)
    for name, description in _DESCRIPTIONS.items()
}
