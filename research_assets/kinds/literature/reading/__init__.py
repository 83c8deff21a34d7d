"""Reads briefs, abstracts and bibliographies. No network."""
