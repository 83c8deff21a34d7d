"""The demo's invented web."""
