"""task.json: what the task of every kind of mission holds."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import Field

from research_assets.models.base import DEFAULT_KIND, Count, Document, Model
from research_assets.models.columns import ColumnQuestion

MAX_QUERY_CHARS = 1000
MAX_SOURCES = 100
DEFAULT_REGION = "en-US"


class Options(Model):
    """The options that every mission has."""

    allow_partial: bool = True
    """When false, any gap fails its phase."""
    max_paid_calls: Count = 40
    """The most calls to paid providers in one run or refresh."""
    share_local: bool = False
    """Let words from your own files, tables and missions go to search providers and to a model on another machine."""
    sample_web: bool = False
    """Research the demo's invented web in place of the real one."""


class BaseTask(Document):
    """The question, and the mission's options."""

    kind: str = DEFAULT_KIND
    """The kind of mission. It cannot be changed."""
    raw_query: Annotated[str, Field(pattern=r"\S", max_length=MAX_QUERY_CHARS)]
    """The query, verbatim."""
    config: Options = Field(default_factory=Options)
    """The mission's options."""
    asked_columns: list[ColumnQuestion] = []
    """The questions that are asked of every row, with your corrections."""

    labels: ClassVar[Mapping[str, str]] = {}
    """The paths of fields that are shown under another name, which `--set` accepts too."""

    def as_planned(self) -> Self:
        """The task as a preview of its query gives it: without what a language model has added since."""
        return self
