"""reviews.json: what people say of each candidate."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.models.base import Amount, Count, Model
from research_assets.models.findings import BaseFinding, FindingStatus, Reader
from research_assets.models.sources import Gathered, Quote, Source

Scale = Annotated[float, Field(gt=0, le=1000)]


class SiteRating(Model):
    """One site's own rating."""

    site: str
    """Who gives it."""
    value: Amount
    """The rating, on the site's scale."""
    scale: Scale
    """The best possible value."""
    count: Count | None = None
    """How many people voted, where the site says."""
    source_id: str | None = None
    """Null only for a rating that the user entered."""
    quote: str | None = None
    """Verbatim from the page's text or markup."""

    @model_validator(mode="after")
    def _within_its_scale(self) -> Self:
        if self.value > self.scale:
            raise ValueError("value is above scale")
        return self


class SentimentCounts(Model):
    """Sentences by sentiment."""

    positive: Count = 0
    """Praise."""
    neutral: Count = 0
    """No opinion."""
    negative: Count = 0
    """Complaints."""


class Remark(Quote):
    """Praise or a complaint."""

    by: Reader | None = None
    """Who read it as that. `rules`: only its page, which lists it so. Null in missions of earlier releases."""
    language: str = "en"
    """The language that it was read in."""


class Topic(Model):
    """One subject that reviews keep to."""

    topic: str
    """Its name."""
    count: Count
    """Sentences about it."""
    sentiment: Sentiment
    """Their prevailing sentiment."""
    positive: Count = 0
    """How many of them praise."""
    negative: Count = 0
    """How many of them complain."""
    quote: Remark
    """A typical one."""


class Finding(BaseFinding):
    """What the pages say of one of the query's constraints."""

    constraint: str
    """The constraint, as in the task."""
    status: FindingStatus
    """Whether the candidate meets it."""
    plan: str | None = None
    """The plan that it comes with, or the variant, such as "16GB", where not all have it."""


class Specification(Model):
    """One named value of a candidate."""

    name: str
    """Such as "Weight"."""
    value: str
    """As written."""
    number: Amount | None = None
    """Its first figure."""
    unit: str | None = None
    """That figure's unit, as written, in lower case."""
    quote: Quote
    """The words that state it."""
    by: Reader | None = None
    """Who read it."""


class Suitability(Model):
    """What the pages say of one of the query's uses."""

    use: str
    """The use, as in the task."""
    strength: Annotated[float, Field(ge=-1, le=1)]
    """1 for a source's award, less for a mention, and below 0 where a source advises against it."""
    quote: Quote
    """The words that say so."""
    by: Reader | None = None
    """Who read it."""


class ReviewSummary(Model):
    """The reviews of one candidate."""

    candidate_id: str
    """The candidate."""
    total_reviews: Count = 0
    """Reviews that were read, by users or editors. The same one seen twice counts once."""
    average_rating: Amount | None = None
    """The mean of `ratings`: on the sources' scale, or out of 5 where scales differ. Derived."""
    rating_scale: Scale | None = None
    """The scale of `average_rating`. Derived."""
    ratings: list[SiteRating] = []
    """Each site's own rating."""
    sentiment: SentimentCounts = Field(default_factory=SentimentCounts)
    """A sample of the reviews' sentences by sentiment or, without a model, the pages' pros and cons."""
    topics: list[Topic] = []
    """Most discussed first."""
    pros: list[Remark] = []
    """Praise: the pages' own pros, then reviewers' sentences."""
    cons: list[Remark] = []
    """Complaints, the most serious first."""
    extras: list[Quote] = []
    """What its pages say must be paid for besides."""
    findings: list[Finding] = []
    """One for each constraint."""
    uses: list[Suitability] = []
    """One for each use that a page speaks of."""
    specifications: list[Specification] = []
    """One for each name, from the most reliable page."""
    link: Annotated[str, Field(pattern=r"^(?i:https?)://")] | None = None
    """A page that sells it, or where a list links its name to."""
    picture: Source | None = None
    """Its picture, kept in `evidence/`."""
    sources: list[Source] = []
    """The pages behind all this."""


class Reviews(Gathered):
    """Ratings and opinions."""

    summaries: list[ReviewSummary] = []
    """One per candidate."""
    extras: list[Quote] = []
    """What the round-ups tell every buyer must be paid for besides. The sources stand in `summaries`."""
    also_needed: dict[str, list[Quote]] = {}
    """Each other thing that several sites expect a buyer to get, such as "grinder", with their words."""
    usual_cost: Quote | None = None
    """What one of them says that such things usually cost."""
    sentiment_models: list[str] = []
    """The models that judged the sentences, by their names on the hub. Earlier releases may say `lexicon`."""

    def of(self, candidate_id: str) -> ReviewSummary:
        """That candidate's summary, which is empty if it has none."""
        found = (summary for summary in self.summaries if summary.candidate_id == candidate_id)
        return next(found, None) or ReviewSummary(candidate_id=candidate_id)
