"""findings.json, full_texts.json, summary.json and evidence.json: the reading list, and what it says."""

from typing import Literal

from pydantic import Field, RootModel

from research_assets.kinds.literature.models.judgements import Judge
from research_assets.models.base import Count, Model
from research_assets.models.findings import BaseFinding, Reader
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


class TableCell(Model):
    """One known cell of a paper's row in the evidence table."""

    column: str
    """Its heading."""
    value: str
    """In the paper's words, or a verdict."""
    quotes: list[str] = []
    """The words that give it. None for a value that you entered."""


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
    """The study's design, in the paper's own words."""
    why: str
    """Why it was chosen."""
    why_by: Reader | None = None
    """Who wrote that."""
    limitations: list[str] = []
    """That it is retracted or a preprint and, in evidence.json, those that its authors state."""
    verification: Verification
    """Its check."""
    source_id: str | None = None
    """The reply that holds its abstract, in findings.json."""
    read: Literal["title", "abstract", "full text"] | None = None
    """How much of it the evidence table is from. Only evidence.json has this and `table`."""
    table: list[TableCell] = []
    """Its row of the evidence table."""


class Packets(RootModel[list[Packet]]):
    """evidence.json: an array of the packets of findings.json, best first."""


class Outcome(Model):
    """The papers that one kind of judge included, or excluded for one reason."""

    step: Literal["screening", "eligibility", "included"]
    """The step that excluded them, or `included`."""
    by: Judge
    """Who decided."""
    reason: str = ""
    """Why they were excluded."""
    papers: Count
    """How many."""


class Flow(Model):
    """The counts of the PRISMA 2020 flow. Each screened paper is either excluded or included."""

    records: Count = 0
    """Records from searches, seeds and imports."""
    expansion_records: Count = 0
    """Records from citations, similar papers and the gap round."""
    duplicates: Count = 0
    """Records merged into another."""
    unscreened: Count = 0
    """Papers that screen.json leaves out."""
    screened: Count = 0
    """Papers scored."""
    excluded: Count = 0
    """Those that are not in the reading list."""
    shortlisted: Count = 0
    """Those that passed screening: they score 2 or more, or are listed."""
    included: Count = 0
    """Papers in the reading list."""
    outcomes: list[Outcome] = []
    """The screened papers, by what became of them."""


class Findings(Gathered):
    """The reading list with its sources. evidence.json and the report are made from this."""

    packets: list[Packet] = []
    """Best first."""
    flow: Flow = Field(default_factory=Flow)
    """How many papers each step left."""
    sources: list[Source] = []
    """The replies behind the packets."""


class FullText(Model):
    """The full text of one listed paper, or why there is none."""

    paper_id: str
    """The paper."""
    source: Source | None = None
    """Its evidence is the plain text. Its provider is `europepmc`, `arxiv`, `web` or, for your own PDF, `import`."""
    reason: str = ""
    """Why there is none."""


class FullTexts(Gathered):
    """The full texts of the reading list."""

    papers: list[FullText] = []
    """In the list's order."""

    @property
    def sources(self) -> dict[str, Source]:
        """By paper."""
        return {each.paper_id: each.source for each in self.papers if each.source}


class Tally(Model):
    """The papers that give one answer to the question."""

    answer: str
    """`increased`, `decreased`, `no significant difference`, `yes`, `no`, `mixed results` or a value."""
    papers: list[str]
    """Their ids: randomised trials first, then the largest."""
    randomised: Count = 0
    """How many call themselves randomised."""
    reviews: Count = 0
    """How many are reviews, which may count the others again."""
    sizes: list[Count] = []
    """How many each of the other studies studied, where it says so."""


class WrittenSentence(BaseFinding):
    """A sentence by a language model, which its quote was found to support."""

    paper_id: str
    """The paper that it is about."""


class Summary(Gathered):
    """What the listed papers answer. It is a count, not a meta-analysis."""

    papers: Count = 0
    """How many were asked. A retracted one is not."""
    tallies: list[Tally] = []
    """The commonest answer first."""
    prose: list[WrittenSentence] = []
    """Empty without a language model."""
