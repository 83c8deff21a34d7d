"""The former name of `Step`, until `asking` has moved."""

from research_assets.engine.step import Step as Tools

__all__ = ["Tools"]
