"""Google's search, hotels and shopping, through SerpApi. Every call is a paid one."""

from research_assets.providers.serpapi.client import ask_serpapi
from research_assets.providers.serpapi.hotels import hotel_offers
from research_assets.providers.serpapi.shopping import shopping_offers

__all__ = ["ask_serpapi", "hotel_offers", "shopping_offers"]
