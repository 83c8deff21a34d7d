"""What `research diff` prints."""

from research_assets.models.base import Model


class Change(Model):
    """One difference between two revisions of a mission, or two missions."""

    kind: str
    """What changed: `added`, `removed`, or the name of a value."""
    name: str
    """The name of the row, such as a candidate's."""
    before: str | None
    """The earlier value, formatted."""
    after: str | None
    """The later value, formatted."""
    reason: str = ""
    """A sentence on why it changed, where that is known."""
