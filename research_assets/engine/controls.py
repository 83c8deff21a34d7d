"""What a kind offers in the app, beyond what every mission has. It is all data: a kind writes no page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Self

from research_assets.engine.results import Results
from research_assets.engine.screening import Screening
from research_assets.models.base import Document
from research_assets.models.columns import Columns
from research_assets.rendering.spans import Span, Text
from research_assets.rendering.tables import Table
from research_assets.settings import Settings

SET = "set"
"""The verb of a form whose fields are paths in the task."""
REFINE = "refine task"
"""The amendment that `Controls.refine` makes."""
DECIDE, RESUME = "decide", "resume"
"""The verbs of forms that screen the row `item` with a `score` or else `undo` that, and that run the mission."""


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    type: Literal["text", "number", "date", "list", "lines", "hidden"] = "text"
    choices: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    """What to show for the choices that are ids."""


@dataclass(frozen=True)
class Form:
    """An amendment. Its words are the field `words`, or else JSON: each field's `[before, after]` by name."""

    verb: str
    title: str
    fields: Sequence[Field]
    hint: str = ""


UNCLEAR_COLUMNS = Field("config.columns", "How to read unclear columns", type="list")
Tables = dict[str, dict[str, list[str]]]
"""By source and table, the columns."""


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """What a person can bring to a mission, and change after its start."""

    title: str = "Sources"
    lists: Mapping[str, Callable[[str], bool]] = field(default_factory=dict)
    """The paths of the task's lists of sources, each with whether it takes a file or an address."""
    hint: str = "no sources"
    """What those take, in words."""
    without_sources: str = ""
    """Where it looks if none is brought."""
    preference: float = 0
    """Added to `suits` when a question comes with sources."""
    source_fields: Callable[[Sequence[str]], Sequence[Field]] = lambda _sources: ()
    """The options that go with those sources, and so outlast a rewording. Their values are filled in."""
    options: Sequence[Field] = ()
    tables: Callable[[Any, Settings], Tables] = lambda _task, _settings: {}
    typed: Callable[[Any], str] = lambda task: task.raw_query
    """The words that made the task."""

    def list_for(self, source: str) -> str | None:
        return next((path for path, takes in self.lists.items() if takes(source)), None)


def hidden(**values: str) -> list[Field]:
    """Fields that the page fills in. A form that has no others is one button."""
    return [Field(name, name, value, "hidden") for name, value in values.items()]


@dataclass(frozen=True)
class Cell:
    text: Text
    """Its claims are the sources that the cell opens."""
    key: float | str | None = None
    """What its row sorts by. None sorts last."""
    more: Text = ()
    """What only the side panel shows."""
    forms: Sequence[Form] = ()


@dataclass(frozen=True)
class Row:
    id: str
    """As in the mission's columns."""
    cells: Sequence[Cell]
    """The first names it."""
    role: str = ""
    """Such as "Runner-up"."""
    standing: Literal["", "chosen", "out"] = ""
    forms: Sequence[Form] = ()


@dataclass(frozen=True)
class Sheet:
    """The table on a mission's page. The mission's columns are added to it."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Row]
    forms: Sequence[Form] = ()
    """What stands beneath it, such as the way back for a row that was dropped."""
    nearest: Text = ()
    """The quote that stands in for an answer that has none."""
    takes_columns: bool = True
    columns: Sequence[str] = ()
    """The ids of the mission's columns, once they are the last of its headers."""

    @classmethod
    def of(cls, title: str, table: Table, claim: str = "") -> Self:
        """A table of plain values, which all have one source."""

        def cell(value: object) -> Cell:
            if value is None:
                return Cell(())
            return Cell((Span(str(value), claim=claim),), value if isinstance(value, int | float) else str(value))

        rows = [Row(str(number), list(map(cell, row))) for number, row in enumerate(table.rows)]
        return cls(title, table.headers, rows, takes_columns=False)


@dataclass(frozen=True)
class Need:
    """One of these subjects of the doctor must work."""

    subjects: Sequence[str]
    otherwise: str
    is_vital: bool = False


@dataclass(frozen=True)
class PriceHistory:
    name: str
    shop: str
    url: str
    points: Sequence[tuple[datetime, float]]
    """Oldest first."""
    money: Callable[[float], str]
    unit: str


@dataclass(frozen=True, kw_only=True)
class Controls:
    title: str = ""
    suits: Callable[[str], float] = lambda _query: 0
    """How much a question sounds like one for this kind, from 0 to 1. The highest is offered."""
    fields: Callable[[Any], Mapping[str, str]] = lambda _task: {}
    """By label, the paths in the task that can be corrected before launch."""
    forms: Callable[[Results], Sequence[Form]] = lambda _results: ()
    """Beside those of its table. One with the verb `add` stands beneath the table, and the others in the menu."""
    sheet: Callable[[Results, Columns], Sheet] | None = None
    """By default, the result's table."""
    refine: Callable[[Results, str], tuple[Document, str]] | None = None
    """The task as some words would change it, and how they were understood. It uses no network."""
    refine_rewords: bool = False
    """Whether those words replace the question. Words are then taken so only when the user says."""
    refinements: Callable[[Any], Sequence[str]] = lambda _task: ()
    """The words that have changed the task so far."""
    inputs: Inputs = Inputs()
    needs: Callable[[Settings], Sequence[Need]] = lambda _settings: ()
    history: Callable[[Results], Iterable[PriceHistory]] = lambda _results: ()
    screening: Callable[[Results, Settings], Screening] | None = None
    warm_up: Callable[[], object] = lambda: None
    """Loads what a run would, in a worker that waits for one."""


def probability_of(query: str, name: str) -> float:
    """That the query is of this class, by the tagger. It is imported late, as most verbs do not need numpy."""
    from research_assets.reading.tagger import tag

    return tag(query).classes[name]
