"""Reads sources for every kind: source, document, passages, finding."""
