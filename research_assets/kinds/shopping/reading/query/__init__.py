"""Reads a query as people type it, in English, German, Spanish or French."""

from research_assets.kinds.shopping.reading.query.parser import parse_query

__all__ = ["parse_query"]
