"""What each plan on a pricing page includes."""

from collections.abc import Sequence

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.subject.regions import Regions

_MAX_FEATURES = 150
_LONGEST_FEATURE = 120
_LONGEST_PLAN_NAME = 24


def plan_features(regions: Regions, prices: Sequence[Price]) -> list[str]:
    """Such as "Business plan: Single sign-on". A plan without a price is known by a title like the others'."""
    priced = {price.plan for price in prices}
    titles = {(block.box.tag, block.box.classes) for block in regions.own_blocks if block.text in priced}
    plan, found = None, []
    for block in regions.own_blocks:
        if (block.box.tag, block.box.classes) in titles and len(block.text) <= _LONGEST_PLAN_NAME:
            plan = block.text
        elif block.box.level:
            plan = None
        elif plan and len(block.text) <= _LONGEST_FEATURE and any(box.tag == "li" for box in block.box.lineage(3)):
            found.append(f"{plan} plan: {block.text}")
    return found[:_MAX_FEATURES]
