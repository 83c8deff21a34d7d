"""The data models that every kind of mission shares."""

from research_assets.models.sources import Gap, Quote, Source
from research_assets.models.state import Edit, Edits, Manifest, PhaseRecord, Watch

__all__ = ["Edit", "Edits", "Gap", "Manifest", "PhaseRecord", "Quote", "Source", "Watch"]
