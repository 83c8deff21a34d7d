"""The services that only shopping asks, and its sentiment model."""
