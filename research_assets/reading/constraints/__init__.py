"""Checks a requirement, such as "free parking" or "under 7 kg", against what pages say about one candidate."""

from research_assets.reading.constraints.check import Finding, check_constraint

__all__ = ["Finding", "check_constraint"]
