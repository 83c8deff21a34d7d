"""columns.json: questions that are asked of every row of a mission, and their answers."""

from hashlib import sha256
from typing import Self

from research_assets.models.base import Model, Name
from research_assets.models.findings import BaseFinding, FindingStatus
from research_assets.models.sources import Gathered, Quote, Source

MAX_COLUMNS = 30
VERDICTS: dict[str, FindingStatus] = {"yes": "met", "no": "not_met", "unknown": "unknown"}


class ColumnQuestion(Model):
    """A question for every row."""

    question: Name
    """As it was asked."""
    label: str = ""
    """A short heading for it."""
    corrections: dict[str, Name] = {}
    """Your own answers, by the row's id."""
    removed: bool = False
    """Whether it is left out. Adding it again brings its corrections back."""

    @property
    def id(self) -> str:
        words = self.question.casefold().strip("? ").split()
        return f"q{sha256(' '.join(words).encode()).hexdigest()[:7]}"


class QuoteReading(Model):
    """What was made of a quote, and all else that it was read with."""

    text: str
    """The answer that it gives."""
    context: str = ""
    """The headings above it, or the name of what it is about."""
    table_header: str = ""
    """The names of the columns, if it is a table's row."""
    lead_in: str = ""
    """The words that open its list."""
    question: str = ""
    """As it was put to this row, which may be with the row's own name for its subject."""


class ColumnCell(BaseFinding):
    """One row's answer to a column's question. A verdict has the `text` "yes" or "no" too."""

    id: str
    """The row's id."""
    readings: list[QuoteReading] = []
    """Of `quote`, and then of `conflict`."""

    @classmethod
    def entered(cls, row_id: str, text: str) -> Self:
        status = VERDICTS.get(text.casefold())
        return cls(id=row_id, status=status, text=None if status == "unknown" else text, by="user")

    @property
    def value(self) -> str:
        """What a table shows."""
        return (
            f"conflict: {' / '.join(each.text for each in self.readings)}" if self.conflict else self.text or "unknown"
        )

    @property
    def quotes(self) -> list[Quote]:
        return [each for each in (self.quote, self.conflict) if each]


class AnsweredColumn(Model):
    """A question with its answers."""

    id: str
    """Derived from the question."""
    question: str
    """As it was asked."""
    label: str = ""
    """A short heading for it."""
    cells: list[ColumnCell] = []
    """One for each row."""

    @property
    def heading(self) -> str:
        return self.label or self.question

    def cell(self, row_id: str) -> ColumnCell | None:
        """None for a row that has not been read."""
        return next((cell for cell in self.cells if cell.id == row_id), None)


class ColumnRow(Model):
    """What the questions are asked of: a candidate, a paper or a document."""

    id: str
    """A candidate's or a paper's own id."""
    label: str
    """Its name or title."""
    url: str | None = None
    """Its address."""


class Columns(Gathered):
    """The mission's columns. Without any, it lists no rows either."""

    rows: list[ColumnRow] = []
    """What the questions were asked of."""
    columns: list[AnsweredColumn] = []
    """The kind's own, and then yours."""
    sources: list[Source] = []
    """What the cells quote."""

    def source_of(self, quote: Quote) -> Source | None:
        return next((source for source in self.sources if source.id == quote.source_id), None)
