"""The public data models."""
