"""Checks a requirement, such as "free parking" or "under 7 kg", against what pages say about one candidate."""

from research_assets.kinds.shopping.reading.constraints.items import Settled, settle, statements_of
from research_assets.kinds.shopping.reading.constraints.variants import variant_for, variant_in

__all__ = ["Settled", "settle", "statements_of", "variant_for", "variant_in"]
