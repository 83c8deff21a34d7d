"""Fetches result pages once per round. Obeys robots.txt, paces each host and recognises error pages."""

from research_assets.providers.pages.fetch import fetch_page

__all__ = ["fetch_page"]
