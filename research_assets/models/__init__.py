"""The data models that every kind of mission shares."""

from research_assets.models.base import SCHEMA_VERSION
from research_assets.models.sources import Gap, Quote, Source
from research_assets.models.state import (
    Decision,
    Edit,
    Edits,
    Failure,
    Manifest,
    PhaseRecord,
    Phases,
    SearchRecord,
    Usage,
    Watch,
)

__all__ = [
    "SCHEMA_VERSION",
    "Decision",
    "Edit",
    "Edits",
    "Failure",
    "Gap",
    "Manifest",
    "PhaseRecord",
    "Phases",
    "Quote",
    "SearchRecord",
    "Source",
    "Usage",
    "Watch",
]
