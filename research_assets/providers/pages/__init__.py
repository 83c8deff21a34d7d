"""Fetches the pages that searches point to: politely, once per round, and never taking an error page for one."""

from research_assets.providers.pages.fetch import fetch_page

__all__ = ["fetch_page"]
