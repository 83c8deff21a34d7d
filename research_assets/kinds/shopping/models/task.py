"""task.json: the question, and how to research it."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from research_assets.kinds.shopping.models.query import CORRECTED, ParsedQuery
from research_assets.models.base import Count, Model, Name
from research_assets.models.task import DEFAULT_REGION, MAX_QUERY_CHARS, BaseTask, Options

MAX_CANDIDATES = 200
REGION_PATTERN = r"^[a-z]{2}-[A-Z]{2}$"

Weight = Annotated[float, Field(ge=0, le=1000)]
Searches = Annotated[list[Annotated[str, Field(pattern=r"\S", max_length=MAX_QUERY_CHARS + 200)]], Field(max_length=20)]


class Weights(Model):
    """How much each part of the score counts. Only their proportions matter."""

    agreement: Weight = 0.45
    """How many independent sites recommend it, and how highly."""
    rating: Weight = 0.2
    """Its ratings."""
    sentiment: Weight = 0.1
    """What reviews say of it."""
    fit: Weight = 0.25
    """How well it meets the budget and the constraints."""
    use: Weight = 0.35
    """How well sources say that it suits the query's uses. It counts only when there are any."""

    @model_validator(mode="after")
    def _something_counts(self) -> Self:
        if not self.agreement + self.rating + self.sentiment + self.fit:
            raise ValueError("at least one weight must be above 0")
        return self


class MissionConfig(Options):
    """The options of one mission."""

    max_candidates: Annotated[int, Field(ge=1, le=MAX_CANDIDATES)] = 10
    """How many of the candidates found are researched."""
    region: Annotated[str, Field(pattern=REGION_PATTERN)] = DEFAULT_REGION
    """Where the user shops, as language-COUNTRY."""
    exclude_sites: list[Annotated[str, Field(pattern=r"\S")]] = []
    """Domains never to read, subdomains included."""
    sources: Annotated[list[str], Field(max_length=20)] = []
    """Tables that supply the candidates and their prices, in place of a search."""
    columns: list[str] = []
    """How to read their columns where that is unclear, such as `cost:price`, `price:decimal_comma` or `price:SEK`."""
    weights: Weights = Field(default_factory=Weights)
    """The ranking's weights."""
    max_synthesis_tokens: Count = 20_000
    """The most tokens that the narrative may use."""


class PlannedSearches(Model):
    """What to ask the search providers. `{name}` stands for a candidate's name."""

    candidates: Searches = []
    """Searches for round-ups and listings."""
    reviews: Searches = []
    """Searches for one candidate's reviews."""
    prices: Searches = []
    """Searches for one candidate's prices."""
    videos: Searches = []
    """YouTube searches for one candidate."""


class Task(BaseTask):
    """The question, how it was read, and the plan."""

    parsed: ParsedQuery
    """How it was read."""
    config: MissionConfig = Field(default_factory=MissionConfig)
    """The mission's options."""
    searches: PlannedSearches = Field(default_factory=PlannedSearches)
    """Planned anew when `parsed` changes, unless they were edited too."""
    refinements: list[Name] = []
    """What was said to `research refine`, oldest first. `parsed` already holds it."""
    built_in_reading: ParsedQuery | None = None
    """How it was read before a language model was asked, where that changed `parsed`."""

    labels: ClassVar[Mapping[str, str]] = {
        "looking_for": "parsed.topic",
        "comparing": "parsed.named_items",
        "leaving_out": "parsed.excluded_items",
        "place": "parsed.location",
        "budget": "parsed.budget_max",
        "must_have": "parsed.constraints",
        "for": "parsed.uses",
        "sites_left_out": "config.exclude_sites",
        "weights.reviews": "config.weights.sentiment",
    }

    @property
    def is_corrected(self) -> bool:
        return bool(self.refinements) or CORRECTED in self.parsed.assumptions

    def as_planned(self) -> Self:
        return self if self.is_corrected else self.model_copy(update={"parsed": self.built_in_reading or self.parsed})
