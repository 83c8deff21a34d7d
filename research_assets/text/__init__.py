"""Pure functions on text and markup, for every kind of mission."""
