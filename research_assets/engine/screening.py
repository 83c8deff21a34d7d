"""What a kind gives the app, so that its items can be screened one at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from research_assets.store.documents import digest

Standing = Literal["unscreened", "kept", "excluded", "conflict"]


@dataclass(frozen=True)
class Decision:
    score: int
    reason: str = ""
    """One of the screening's `reasons`, by its key."""
    note: str = ""


@dataclass(frozen=True)
class Row:
    id: str
    title: str
    about: str
    standing: Standing
    decided: Sequence[str]
    """Who gave which score, and why."""


@dataclass(frozen=True)
class Check:
    """A criterion, and what was found of it."""

    text: str
    verdict: str = ""
    style: str = ""
    quote: str = ""


@dataclass(frozen=True)
class Item:
    row: Row
    url: str | None
    sections: Sequence[tuple[str, Sequence[tuple[str, Sequence[int]]]]]
    """Each heading with its runs of text, and each run with the numbers of the checks that quote it."""
    checks: Sequence[Check]
    decisions: Mapping[str, Decision]
    """By reviewer. The agreed one has no name."""
    is_read: bool
    """Whether the checks have their verdicts."""

    def revision(self, reviewer: str) -> str:
        """Changes with the decisions that one of this reviewer's would overrule."""
        return digest([[name, repr(each)] for name, each in sorted(self.decisions.items()) if reviewer in ("", name)])


@dataclass(frozen=True)
class Progress:
    rows: Sequence[Row]
    """Those that were decided, latest first, and then the others, most promising first."""
    next: str | None
    """The id of the item that this reviewer is to see."""
    last: Row | None
    """That of this reviewer's latest decision, if it can be undone."""
    found: Sequence[bool]
    """Whether each decision kept its item, oldest first."""
    figures: Sequence[tuple[str, str, str]]
    """Each one's name, what it says, and what that assumes."""
    reviewers: Sequence[str]
    unnamed: int
    """Decisions that no named reviewer has a vote on."""
    pending: int
    """Items whose decision the report does not have yet."""


class Screening(Protocol):
    reasons: Mapping[str, str]
    """The reasons for which an item can be excluded, by key."""

    def progress(self, reviewer: str = "", search: str = "") -> Progress:
        """`search` narrows the rows."""

    def item(self, item_id: str, *, read: bool = False) -> Item:
        """`read` takes the time to read it against the checks, if no run has."""

    def decide(self, item_id: str, decision: Decision, reviewer: str = "", seen: str | None = None) -> None:
        """Refuses if the item's revision is no longer the one `seen`."""

    def undo(self, item_id: str, reviewer: str = "") -> None: ...

    def claim(self, reviewer: str) -> None:
        """Gives this reviewer the decisions that were made without a name."""
