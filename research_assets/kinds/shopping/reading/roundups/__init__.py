"""Reads the picks of a round-up, a listing or an article: blocks, then names, then sections, then facts."""
