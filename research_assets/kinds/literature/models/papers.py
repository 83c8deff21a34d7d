"""candidates.json and expanded.json: the papers to screen."""

from datetime import date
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
    pmid: str | None = None
    """Its number in PubMed."""
    authors: list[str] = []
    """As the source writes them. Those of an import have the family name first."""
    group_authors: list[str] = []
    """Those of `authors` that an import marks as bodies, not people."""
    editors: list[str] = []
    """Of the book or the proceedings."""
    year: int | None = None
    """The year of publication."""
    venue: str | None = None
    """The journal or conference."""
    volume: str | None = None
    """Of the journal."""
    issue: str | None = None
    """Within the volume."""
    pages: str | None = None
    """Such as `12-19` or `e1042`."""
    publisher: str | None = None
    """Or the university of a thesis."""
    type: str | None = None
    """Such as `article`, `review`, `preprint` or `book-chapter`."""
    abstract: str | None = None
    """Plain text."""
    marked_up: list[str] = []
    """The abstract's sentences from which markup was removed. The built-in judge quotes none of them."""
    open_access_url: str | None = None
    """Where it can be read for free."""
    url: str | None = None
    """The link that it was imported with."""
    tags: list[str] = []
    """The keywords and tags that it was imported with."""
    notes: list[str] = []
    """The notes that it was imported with."""
    cited_by: Count | None = None
    """How often it is cited."""
    retracted: bool = False
    """Whether a source marks it so. findings.json has Crossref's word too."""
    notices: list[str] = []
    """Crossref's other warnings, such as `Withdrawn` or `Expression of concern`."""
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

    @property
    def link(self) -> str | None:
        """A free copy, or else its DOI's or its record's address."""
        doi = self.doi and f"https://doi.org/{self.doi}"
        pubmed = self.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/"
        openalex = self.openalex_id and f"https://openalex.org/{self.openalex_id}"
        return self.open_access_url or doi or self.url or pubmed or openalex


class Search(Model):
    """One line of the search log."""

    source: str
    """The service, or the imported file."""
    way: Way
    """As in a paper's origins."""
    query: str
    """What was searched for, or whose citations were followed."""
    searched_on: date
    """In UTC."""
    records: Count
    """How many it gave within the years asked for, duplicates included."""
    failed: bool = False
    """Whether a request of it went unanswered."""


class Pool(Gathered):
    """The papers that the queries, the seeds and the imports gave."""

    papers: list[Paper] = []
    """In the order found."""
    records: Count = 0
    """How many records there were before duplicates were merged."""
    searches: list[Search] = []
    """The searches that gave them."""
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
    superseded: list[str] = []
    """The candidates that are another record of a paper here that a reviewer has scored. They are not screened."""
