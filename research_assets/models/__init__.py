"""The data models that every kind of mission shares."""
