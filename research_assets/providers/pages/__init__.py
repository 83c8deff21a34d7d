"""Fetches the pages that searches point to: politely, once per round, and never passing off an error page as content."""

from research_assets.providers.pages.fetch import fetch_page

__all__ = ["fetch_page"]
