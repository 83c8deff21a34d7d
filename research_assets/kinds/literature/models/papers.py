"""candidates.json and expanded.json: the papers to screen."""

from typing import Annotated, Literal

from pydantic import Field

from research_assets.models.base import Count, Model
from research_assets.models.sources import Gathered, Source

Way = Literal["query", "seed", "import", "reference", "citation", "similar"]


class Origin(Model):
    """One way by which a paper was found."""

    source: str
    """The service, or the imported file."""
    way: Way = "query"
    """`reference` and `citation` follow the best papers back and forwards; `similar` searches with their words."""
    via: str = ""
    """The query or the seed."""
    rank: Count = 0
    """Its place in that reply, from 1."""
    gap_round: bool = False
    """Whether it was found for a sub-criterion that had too few papers."""


class Paper(Model):
    """One paper. Its duplicates and its preprint are the same paper. Someone adding one need give only `title`."""

    id: str = ""
    """Derived from the title and the first author."""
    title: Annotated[str, Field(pattern=r"\S")]
    """As the source has it."""
    openalex_id: Annotated[str, Field(pattern=r"^W\d+$")] | None = None
    """Bare, without its address."""
    doi: str | None = None
    """Bare, in lower case."""
    authors: list[str] = []
    """As the source writes them."""
    year: int | None = None
    """The year of publication."""
    venue: str | None = None
    """The journal or conference."""
    type: str | None = None
    """Such as `article`, `review` or `preprint`."""
    abstract: str | None = None
    """Plain text."""
    marked_up: list[str] = []
    """The abstract's sentences from which markup was removed. The built-in judge quotes none of them."""
    open_access_url: str | None = None
    """Where it can be read for free."""
    cited_by: Count | None = None
    """How often it is cited."""
    retracted: bool = False
    """Whether a source marks it so. findings.json has Crossref's word too."""
    references: list[str] = []
    """The OpenAlex ids of what it cites."""
    also_known_as: list[str] = []
    """The ids and DOIs of the records that were merged into it."""
    origins: list[Origin] = []
    """Every way by which it was found."""
    source_id: str | None = None
    """The reply that holds its abstract. Null for one that the user gave."""

    @property
    def text(self) -> str:
        return f"{self.title}. {self.abstract or ''}"


class Pool(Gathered):
    """The papers that the queries, the seeds and the imports gave."""

    papers: list[Paper] = []
    """In the order found."""
    records: Count = 0
    """How many records there were before duplicates were merged."""
    sources: list[Source] = []
    """The services' replies."""


class Expanded(Pool):
    """The papers that were found from the best ones, and in the gap round."""

    expanded_from: list[str] = []
    """The papers whose citations have been followed."""
    gap_queries: list[str] = []
    """What the gap round searched for."""
    thin_criteria: list[str] = []
    """The sub-criteria that started it."""
