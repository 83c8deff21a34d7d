"""Paths in Dagster's UI. This imports no Dagster."""

from urllib.parse import quote

from research_assets.models.base import DEFAULT_KIND


def runs_path(mission_id: str) -> str:
    return f"/runs?q%5B0%5D={quote(f'tag:dagster/partition={mission_id}', safe='')}"


def lineage_path(kind_name: str, asset: str, mission_id: str) -> str:
    key = asset if kind_name == DEFAULT_KIND else f"{kind_name}/{asset}"
    return f"/assets/{key}?view=partitions&partition={mission_id}"
