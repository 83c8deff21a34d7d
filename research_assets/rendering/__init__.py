"""Escaping, wording and tables, for every kind's reports."""
