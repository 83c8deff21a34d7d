"""What a package needs to add a kind of mission. docs/add-a-kind.md says which arguments and members are public."""

from research_assets.engine.graph_step import GraphStep
from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import Files, Phase
from research_assets.engine.results import Result, Results
from research_assets.engine.sources import Claim
from research_assets.engine.step import Step
from research_assets.models.base import Document, Model
from research_assets.models.sources import Gathered, Source
from research_assets.models.task import BaseTask
from research_assets.rendering.escaping import markdown_table
from research_assets.rendering.tables import Table

__all__ = [
    "BaseTask",
    "Claim",
    "Document",
    "Files",
    "Gathered",
    "GraphStep",
    "MissionKind",
    "Model",
    "Phase",
    "Result",
    "Results",
    "Source",
    "Step",
    "Table",
    "markdown_table",
]
