"""Google's hotels and shopping, through SerpApi. Every call is a paid one."""

from research_assets.kinds.shopping.providers.google.hotels import hotel_offers
from research_assets.kinds.shopping.providers.google.shopping import shopping_offers

__all__ = ["hotel_offers", "shopping_offers"]
