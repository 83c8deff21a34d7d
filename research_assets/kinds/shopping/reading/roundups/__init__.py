"""Reads the picks of a round-up, a listing or an article: blocks, then names, then sections, then facts."""

from research_assets.kinds.shopping.reading.roundups.choice import Hints
from research_assets.kinds.shopping.reading.roundups.reader import PickList, find_list

__all__ = ["Hints", "PickList", "find_list"]
