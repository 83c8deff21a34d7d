"""The Dagster code location."""

from research_assets.orchestration.code_location import build_definitions
from research_assets.registry import all_kinds

__all__ = ["defs"]

defs = build_definitions(all_kinds())
