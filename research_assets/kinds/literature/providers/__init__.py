"""The scholarly services."""
