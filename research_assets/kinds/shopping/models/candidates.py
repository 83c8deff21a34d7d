"""candidates.json: the things to choose between."""

from typing import Annotated

from pydantic import Field, JsonValue

from research_assets.kinds.shopping.models.base import Category
from research_assets.kinds.shopping.models.task import MAX_CANDIDATES
from research_assets.models.base import Model, Name, Share
from research_assets.models.sources import Gathered, Quote, Source

Position = Annotated[int, Field(ge=1)]


class Mention(Model):
    """One page's vote for a candidate."""

    source_id: str
    """The page."""
    position: Position
    """The candidate's place in the page's list."""
    listed: Position
    """How long that list is."""
    ranked: bool = True
    """False for a list in alphabetical order, where the place means nothing."""
    editorial: bool = True
    """False for a shop's or portal's listing, which offers things without recommending them."""
    focus: Share = 1.0
    """How much of the query's topic and budget the page's title repeats."""
    own_site: bool = False
    """True when the page belongs to the candidate's maker."""
    tested: bool = False
    """True when the page says that its writers tested what they list."""
    award: str | None = None
    """What the page names it best for, verbatim."""
    for_need: bool = False
    """True when that award names one of the query's must-haves or uses."""


class Candidate(Model):
    """One thing that could be chosen. Someone adding one by hand need give only `name`."""

    id: str = ""
    """A UUID prefix, derived from the name once and then kept."""
    name: Name
    """What the report calls it."""
    aliases: list[Name] = []
    """Every spelling seen, the name as found first. Evidence attaches through the name or any of these."""
    category: Category | None = None
    """What kind of thing it is."""
    confidence: Share = 1.0
    """How sure it is that this answers the query, from the sites that list it."""
    found_rank: Position | None = None
    """Its place among the candidates as found. Null for one that the user named."""
    source_ids: list[str] = []
    """The pages that list it."""
    mentions: list[Mention] = []
    """Where it stands on each of them."""
    hints: dict[str, Quote] = {}
    """By must-have or `budget`, a list's words that suggest it without settling it."""
    researched: bool = True
    """False if the lists put it too far behind to win. It is then not searched for, and goes by what they say."""
    urls: Annotated[list[Annotated[str, Field(pattern=r"^(?i:https?)://\S+$")]], Field(max_length=20)] = []
    """Pages always to visit for its price and reviews."""
    metadata: dict[str, JsonValue] = {}
    """Free for the user's own notes."""


class CandidateList(Gathered):
    """The candidates, and the pages that name them."""

    candidates: Annotated[list[Candidate], Field(max_length=MAX_CANDIDATES)]
    """Best supported first."""
    sources: list[Source] = []
    """The round-ups and listings that were read."""
    unread: list[Source] = []
    """Pages whose title promised a list for this query, and that gave no names."""
    broadened_to: Name | None = None
    """The topic that was searched for, when the query's own found nothing."""
    comparisons: list[Quote] = []
    """For "A vs B": the sentences that compare them."""
