"""The data models of a literature scan."""
