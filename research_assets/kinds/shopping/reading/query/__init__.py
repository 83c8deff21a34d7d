"""Reads a query as people type it, in English, German, Spanish or French."""
