"""What a kind's assets, partitions and jobs are called in Dagster. The default kind's names have no prefix."""

import dagster as dg

from research_assets.models.base import DEFAULT_KIND

KIND_TAG = "research/kind"


def prefixed(kind_name: str, name: str) -> str:
    return name if kind_name == DEFAULT_KIND else f"{kind_name}_{name}"


def partitions_name(kind_name: str) -> str:
    return prefixed(kind_name, "missions")


def asset_key(kind_name: str, phase_name: str) -> dg.AssetKey:
    return dg.AssetKey(phase_name if kind_name == DEFAULT_KIND else [kind_name, phase_name])


def kind_name_of_run(run: dg.DagsterRun) -> str:
    """A run that materializes chosen assets belongs to none of our jobs, so its assets tell."""
    prefixes = (key.path[0] for key in run.asset_selection or () if len(key.path) > 1)
    return next(prefixes, run.tags.get(KIND_TAG, DEFAULT_KIND))
