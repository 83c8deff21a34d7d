"""task.json: the question, its sub-criteria and the scan's options."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from research_assets.kinds.literature.models.papers import Paper
from research_assets.models.base import Model
from research_assets.models.sources import Gap
from research_assets.models.task import BaseTask, Options

MAX_BRIEF_CHARS = 20_000
MAX_CRITERIA = 100
MAX_CRITERION_CHARS = 1000
MAX_SEEDS = 100
Year = Annotated[int, Field(ge=1500, le=2200)]
Doi = Annotated[str, Field(pattern=r"10\.\d{4,9}/\S+")]


class Criterion(Model):
    """One thing that a paper must be or must not be."""

    id: Annotated[str, Field(pattern=r"^\w{1,20}$")]
    """Such as `c1`."""
    text: Annotated[str, Field(pattern=r"\S", max_length=MAX_CRITERION_CHARS)]
    """In the brief's words."""
    excludes: bool = False
    """True when it says what to leave out."""


class ScanOptions(Options):
    """The options of one scan."""

    year_from: Year | None = None
    """The earliest year of publication."""
    year_to: Year | None = None
    """The latest."""
    top: Annotated[int, Field(ge=1, le=200)] = 20
    """How many papers the evidence holds, unless a reviewer has kept more."""
    profile: Literal["quick", "standard", "deep"] = "standard"
    """How much is searched: at most about 100, 250 or 900 OpenAlex credits."""
    pause: bool = False
    """Stop before each file that a judge writes, so that a person or an agent can write it."""
    seeds: Annotated[list[Doi], Field(max_length=MAX_SEEDS)] = []
    """DOIs of papers known to belong."""
    excluded: list[Doi] = []
    """DOIs of papers to leave out."""
    imports: list[str] = []
    """Reference files to screen with the rest. They are read when this is set."""
    pdfs: list[str] = []
    """Your own PDFs of papers, or folders of them."""

    @model_validator(mode="after")
    def _years_run_forwards(self) -> Self:
        if self.year_from and self.year_to and self.year_to < self.year_from:
            raise ValueError("year_to is before year_from")
        return self


class ScanTask(BaseTask):
    """The question, and how it was read."""

    brief: Annotated[str, Field(max_length=MAX_BRIEF_CHARS)] = ""
    """The whole brief, which brief.md repeats."""
    criteria: Annotated[list[Criterion], Field(max_length=MAX_CRITERIA)] = []
    """The brief's criteria or, without any, the question's concepts."""
    unused: list[str] = []
    """The brief's statements that the scan does not act on."""
    config: ScanOptions = Field(default_factory=ScanOptions)
    """The scan's options."""
    imported: list[Paper] = []
    """What the files of `config.imports` held."""
    import_gaps: list[Gap] = []
    """The records of those files that could not be read."""
    pdf_files: dict[str, int] = {}
    """The size of each file of `config.pdfs`, by its address. Each run looks for new ones."""
