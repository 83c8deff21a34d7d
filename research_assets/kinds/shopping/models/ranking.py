"""ranking.json and synthesis.json: the decision, and its optional narrative."""

from typing import Literal

from research_assets.kinds.shopping.models.candidates import Position
from research_assets.models.base import Amount, Count, Document, Model, Share
from research_assets.models.findings import FindingStatus, Reader
from research_assets.models.sources import Gathered, Quote

PartName = Literal["agreement", "rating", "sentiment", "fit", "use"]


class ScorePart(Model):
    """One part of a score. The score is the sum of `value` times `weight`, less any deduction."""

    name: PartName
    """Which part."""
    value: Share
    """From 0 to 1."""
    weight: Share
    """The task's weight, scaled so that all add up to 1."""
    known: bool
    """False when there is no evidence, and `value` is the neutral default."""
    detail: str
    """How the value came about, in words."""


class VideoPassage(Model):
    """What a video says of a candidate."""

    video_id: str
    """The video."""
    start_s: Count
    """When the passage starts."""
    url: str
    """A link to that second."""
    text: str
    """Verbatim from the captions."""
    by: Reader | None = None
    """Who found an opinion in it. Null in missions of earlier releases."""


class Verdict(Model):
    """Whether a candidate meets the budget or one constraint."""

    constraint: str
    """`budget`, or the constraint as in the task."""
    status: FindingStatus
    """Only firm evidence gives `met` or `not_met`."""
    leaning: Literal["likely", "unlikely"] | None = None
    """With `unknown`: which way an indicative price points."""
    reason: str
    """Why, in words."""
    quote: Quote | None = None
    """The evidence. Its source stands in reviews.json or prices.json."""
    conflict: Quote | None = None
    """A source that says the opposite of `quote`."""
    by: Reader | None = None
    """Who read the quote."""
    video: VideoPassage | None = None
    """A reviewer's words, where they settle what no page does. `quote` is then null."""


class Cost(Model):
    """What a candidate costs for this need."""

    plan: str | None = None
    """The plan or variant that has the must-haves, where one is named."""
    snapshot_id: str | None = None
    """Its price in prices.json. Null when no source prices that plan."""
    total: Amount | None = None
    """For all the seats or nights, in the mission's currency."""
    total_for: str = ""
    """Such as "12 seats a month" or "2 nights"."""


class RankingEntry(Model):
    """One candidate's place."""

    candidate_id: str
    """The candidate."""
    name: str
    """Its name."""
    rank: Position
    """1 is best. Confirmed must-haves come first, and candidates known to break a requirement last."""
    score: Share
    """From 0 to 1. It never rises down the list."""
    parts: list[ScorePart]
    """What the score is made of."""
    deduction: Share = 0
    """Taken off the parts' sum, where a need or a price puts it behind a candidate whose sum is lower."""
    why_not: str = ""
    """A sentence on why it ranks below the leader."""
    verdicts: list[Verdict] = []
    """The budget, then each constraint."""
    cost: Cost | None = None
    """Null where the current price says it all."""
    sites: list[str] = []
    """The independent sites that list it."""
    tested_by: list[str] = []
    """Those of them that say that they tested it."""
    check_price_url: str | None = None
    """For a hotel: a search with the dates and party filled in."""
    passages: list[VideoPassage] = []
    """What videos say of it. They do not count in the score."""

    @property
    def ruled_out(self) -> bool:
        return any(verdict.status == "not_met" for verdict in self.verdicts)


class Ranking(Document):
    """The candidates in order, and the pick."""

    entries: list[RankingEntry]
    """In rank order."""
    pick: str | None
    """A candidate id, or null when none leads or all break a requirement."""
    provisional: bool = False
    """True when the pick leads, but a must-have is unconfirmed or only one site speaks of it."""
    unsettled: list[str] = []
    """The must-haves, and `budget`, that no source settles for any candidate. They decide nothing."""
    runner_up: str | None = None
    """The next best candidate that breaks no requirement."""
    budget_choice: str | None = None
    """The cheapest candidate in stock with as many must-haves confirmed, if it costs less than the pick."""
    close_call: bool = False
    """True when the lead is slim, or dropping one site changes the pick."""
    decisive_sites: list[str] = []
    """Each site without which the pick would be another."""
    explanation: str = ""
    """How firm the pick is; with no pick, what would help."""

    @property
    def picked(self) -> RankingEntry | None:
        return next((entry for entry in self.entries if entry.candidate_id == self.pick), None)


class Statement(Model):
    """A sentence by a language model, checked against the evidence that it cites."""

    text: str
    """The sentence."""
    source_ids: list[str]
    """The sources that it cites. They stand in candidates.json, reviews.json or prices.json."""


class Narrative(Model):
    """A language model's account of one candidate."""

    candidate_id: str
    """The candidate."""
    summary: str
    """A short paragraph. Empty if it failed the check."""
    source_ids: list[str] = []
    """The sources that the summary cites."""
    highlights: list[Statement] = []
    """Reasons to choose it."""
    caveats: list[Statement] = []
    """Reasons not to."""


class Synthesis(Gathered):
    """Narratives for the top candidates. The file exists only when a provider is configured."""

    summaries: list[Narrative] = []
    """In rank order."""
    model: str = ""
    """The model that wrote them."""
    tokens_used: Count = 0
    """Input and output tokens."""
    dropped_statements: Count = 0
    """Statements that did not keep to the facts that they cite."""
