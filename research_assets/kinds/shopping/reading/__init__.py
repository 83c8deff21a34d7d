"""Pure functions from text and markup to facts. Word lists live in `data/`, by language."""
