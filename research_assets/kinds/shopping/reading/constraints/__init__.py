"""Checks a requirement, such as "free parking" or "under 7 kg", against what pages say about one candidate."""

from research_assets.kinds.shopping.reading.constraints.check import ConstraintMatch, check_constraint
from research_assets.kinds.shopping.reading.constraints.items import Settled, settle

__all__ = ["ConstraintMatch", "Settled", "check_constraint", "settle"]
