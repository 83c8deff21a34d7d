"""Reads the items of a round-up ("the 10 best tents") or of a shop's or portal's listing."""

from research_assets.kinds.shopping.reading.roundups.reader import find_list

__all__ = ["find_list"]
