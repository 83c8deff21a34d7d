"""findings.json and evidence.json: the verified reading list."""

from typing import Annotated

from pydantic import Field, RootModel

from research_assets.models.base import Count, Model
from research_assets.models.findings import Reader
from research_assets.models.sources import Gathered, Source


class Verification(Model):
    """What a second service says of a paper. Nothing is corrected."""

    verified: bool = False
    """True when its DOI is registered with this title, year and first author."""
    retracted: bool = False
    """True when any source says that it was retracted, withdrawn or removed."""
    by: str | None = None
    """Who was asked. Null when nobody could be."""
    mismatches: list[str] = []
    """What differs, or why it could not be checked."""
    notices: list[str] = []
    """Crossref's other warnings, such as `Withdrawn` or `Expression of concern`."""

    @property
    def warning(self) -> str:
        """What a reader must be told beside its title, or nothing."""
        is_plain = self.retracted and not {"Withdrawn", "Removed"} & set(self.notices)
        return "; ".join(["Retracted", *self.notices] if is_plain else self.notices)


class Packet(Model):
    """One paper of the reading list."""

    rank: Count
    """1 is best."""
    paper_id: str
    """Its id in the pools."""
    title: str
    """Its title."""
    openalex_id: str | None
    """Its id at OpenAlex."""
    doi: str | None
    """Its DOI."""
    authors: list[str]
    """Its authors."""
    year: int | None
    """Its year."""
    venue: str | None
    """Its journal or conference."""
    url: str | None
    """A free copy, or else its DOI's or its record's address."""
    relation: str
    """`direct`, `partial` or `background`."""
    key_finding: str | None
    """A verbatim sentence of its abstract."""
    key_finding_by: Reader | None = None
    """Who chose that sentence."""
    method: str | None
    """The study design that its abstract names."""
    why: str
    """Why it was chosen."""
    why_by: Reader | None = None
    """Who wrote that."""
    limitations: Annotated[list[str], Field(min_length=1)]
    """What to keep in mind."""
    verification: Verification
    """Its check."""
    source_id: str | None = None
    """The reply that holds its abstract, in findings.json."""


class Packets(RootModel[list[Packet]]):
    """evidence.json: an array of the packets of findings.json, best first."""


class Flow(Model):
    """The counts of a PRISMA-style flow."""

    records: Count = 0
    """Records from searches, seeds and imports."""
    expansion_records: Count = 0
    """Records from citations, similar papers and the gap round."""
    duplicates: Count = 0
    """Records merged into another."""
    screened: Count = 0
    """Papers scored."""
    excluded: Count = 0
    """Papers that scored under 2."""
    shortlisted: Count = 0
    """Papers reranked."""
    included: Count = 0
    """Papers in the reading list."""


class Findings(Gathered):
    """The reading list with its sources. evidence.json and the report are made from this."""

    packets: list[Packet] = []
    """Best first."""
    flow: Flow = Field(default_factory=Flow)
    """How many papers each step left."""
    sources: list[Source] = []
    """The replies behind the packets."""
