"""Checks a requirement, such as "free parking" or "under 7 kg", against what pages say about one candidate."""

from research_assets.kinds.shopping.reading.constraints.check import ConstraintMatch, check_constraint

__all__ = ["ConstraintMatch", "check_constraint"]
