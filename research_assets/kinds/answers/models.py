"""The data models of a question, and of the steps that graphs are made of."""

from typing import Annotated, Literal

from pydantic import Field

from research_assets.models.base import Count, Model
from research_assets.models.findings import BaseFinding
from research_assets.models.sources import Gap, Gathered, Source
from research_assets.models.task import MAX_SOURCES, BaseTask, Options

Cell = str | int | float | bool | None


class AskOptions(Options):
    """The options of one question."""

    sources: Annotated[list[Annotated[str, Field(pattern=r"\S")]], Field(max_length=MAX_SOURCES)] = []
    """What `--in` named: sites, folders, files, databases and missions. Without any, the web is searched."""
    sql: Annotated[str, Field(max_length=20_000)] | None = None
    """The query for its databases. `:query` stands for the question."""
    passages: Annotated[int, Field(ge=1, le=20)] = 5
    """How many passages the answer holds."""
    max_pages: Annotated[int, Field(ge=1, le=10_000)] = 1000
    """The most pages of one site."""
    max_hops: Annotated[int, Field(ge=0, le=4)] = 4
    """The most searches for what a passage named."""
    max_rows: Annotated[int, Field(ge=1, le=10_000)] = 200
    """The most rows of one query."""
    columns: list[str] = []
    """How to read a table's column that is unclear, such as `amount:decimal_comma` or `code:text`."""


class AskTask(BaseTask):
    """The question and its sources."""

    config: AskOptions = Field(default_factory=AskOptions)
    """The question's options."""
    graph: str = ""
    """The mission's own copy of its graph file. Empty for `ask`."""
    graph_folder: str = ""
    """Where that file was, for its relative paths."""
    follows: str = ""
    """Of a follow-up, the id of the mission whose thread it is in."""
    meanings: dict[str, str] = {}
    """What a follow-up's words, such as "it", stand for. `raw_query` has these names in their place."""
    as_typed: str = ""
    """The question before that."""


class Listed(Model):
    """One document. Removing it here leaves it out of the answer."""

    url: str
    """Its address; `file:` for a file."""
    title: str = ""
    """Its title; for a local source, its file's name."""
    passages: Count = 0
    """How many passages it gave."""


class Corpus(Model):
    """The text of many documents, as one piece of evidence. For a local source, only the text's hashes."""

    source: Source
    """Where it is kept."""
    searched: bool = False
    """Whether a web search found them, so that a hop searches again."""
    left_out: list[str] = []
    """The addresses that the user removed."""


class Documents(Gathered):
    """What a site, a folder or a search gave."""

    documents: list[Listed] = []
    """Each that was read."""
    shelves: list[Corpus] = []
    """Their text."""
    older_versions: list[str] = []
    """The folders of a site that were left out as older versions of its manual."""


class Passage(Model):
    """Words as they stand in a document."""

    id: str
    """Derived from its words."""
    url: str
    """With the anchor of its section."""
    title: str = ""
    """The document's title."""
    date: str = ""
    """The date that the document gives itself, in ISO 8601."""
    page: Count | None = None
    """The page or slide on which it starts."""
    headings: list[str] = []
    """Those above it, outermost first."""
    about: str = ""
    """The question's names that most of the documents hold, such as a manual's product. They are taken as said."""
    table_header: str = ""
    """The header of the table that it continues."""
    text: str
    """Verbatim, and at most 200 words."""
    code: list[str] = []
    """The parts of `text` that are code blocks."""
    also_in: list[str] = []
    """The other documents that have the same words."""
    relevance: float | None = None
    """The reranker's logit. Null without that model."""
    source_id: str | None = None
    """In an answer, the stored document."""


class Hop(Model):
    """One search for something that a passage named."""

    led_by: str
    """That passage's id."""
    name: str
    """What it named."""
    search: str
    """The name, and the question's words that were still unmatched."""
    found: str
    """The id of the passage that this gave."""


class Passages(Gathered):
    """Passages for the question."""

    answered: bool = False
    """False when the sources do not seem to say."""
    passages: list[Passage] = []
    """Best first."""
    shelves: list[Corpus] = []
    """What was searched."""


class Hops(Passages):
    """The passages after following what they name."""

    hops: list[Hop] = []
    """The chain."""


class RowSet(Model):
    """One query's result."""

    database: str
    """Its path or URL, without a password."""
    sql: str | None = None
    """Null when nobody wrote a query."""
    by: Literal["user", "model"] = "user"
    """Who wrote it."""
    columns: list[str] = []
    """The names of the columns."""
    rows: list[list[Cell]] = []
    """Dates and other values are text. Text is cut at 2,000 characters, and then says so."""
    is_cut: bool = False
    """Whether the query gave more rows than these."""
    assumptions: list[str] = []
    """Each first row that was taken as a table's headings, and may be data."""
    tables: dict[str, list[str]] = {}
    """Without a query: each table's columns."""
    samples: dict[str, list[list[Cell]]] = {}
    """Without a query: a few rows of the tables that fit the question best."""
    starting_sql: str = ""
    """Without a query: one to start from. It was not run."""
    source: Source | None = None
    """The query and its rows, as stored."""


class Rows(Gathered):
    """What the databases gave."""

    results: list[RowSet] = []
    """One for each."""


class PassageFinding(BaseFinding):
    """What one passage says of the question."""

    text: str
    """The words."""
    passage: str
    """The passage's id."""
    question: str = ""
    """The part that it answers, of a question that has several."""
    table_header: str = ""
    """The names of the columns, if the quote is a table's row."""
    lead_in: str = ""
    """The words that lead to the quote: those that open its list, or those of an earlier hop."""


class Answer(Gathered):
    """The answer."""

    answered: bool = False
    """False when the sources do not say. `passages` are then only the nearest."""
    short_answer: PassageFinding | None = None
    """A value, yes or no, an effect, or the quoted steps. Where documents disagree, that of the newest."""
    disagreeing: list[PassageFinding] = []
    """What other documents answer instead, the newest first."""
    further: list[PassageFinding] = []
    """The answers to the question's other parts."""
    unanswered: list[str] = []
    """The parts that have no short answer, where another part has."""
    needs_query: bool = False
    """Whether the best passage is a table of which no single row answers, as with a sum or a ranking."""
    language: str = "en"
    """The question's. Only English gets a short answer."""
    prose: list[PassageFinding] = []
    """A language model's sentences."""
    passages: list[Passage] = []
    """Best first."""
    hops: list[Hop] = []
    """How later passages were reached from earlier ones."""
    results: list[RowSet] = []
    """The databases' rows."""
    documents: Count = 0
    """How many documents were searched."""
    unread: list[Gap] = []
    """What the sources hold that could not be searched."""
    sources: list[Source] = []
    """The passages' documents, as stored."""

    @property
    def short_answers(self) -> list[PassageFinding]:
        return [*filter(None, [self.short_answer]), *self.disagreeing, *self.further]
