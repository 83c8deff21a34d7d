"""Web search, through a chain of providers that stand in for one another."""

from research_assets.providers.search.chain import search
from research_assets.providers.search.hits import Hit

__all__ = ["Hit", "search"]
