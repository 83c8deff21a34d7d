"""The built-in kinds of mission, a folder each. They do not import one another."""
