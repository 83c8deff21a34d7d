"""Whether two names, or a name and a passage, mean the same thing. In doubt, they do not."""

from research_assets.kinds.shopping.reading.names.matching import best_spelling, group_names, is_bundle, same_item
from research_assets.kinds.shopping.reading.names.mentions import mentions
from research_assets.kinds.shopping.reading.names.words import makers_in, name_key

__all__ = ["best_spelling", "group_names", "is_bundle", "makers_in", "mentions", "name_key", "same_item"]
