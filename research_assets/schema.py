"""The public data models: the one source of validation, JSON Schema and the contract page."""

from research_assets.kinds.answers.models import Answer, Rows, RowSet
from research_assets.kinds.shopping.models.candidates import Candidate, CandidateList, Mention
from research_assets.kinds.shopping.models.page import Item, Opinion, Page, Price, Rating, UserReview
from research_assets.kinds.shopping.models.prices import Conversion, Prices, PriceSeries, PriceSnapshot, Stay
from research_assets.kinds.shopping.models.query import ParsedQuery
from research_assets.kinds.shopping.models.ranking import (
    Cost,
    Narrative,
    Ranking,
    RankingEntry,
    ScorePart,
    Statement,
    Synthesis,
    Verdict,
    VideoPassage,
)
from research_assets.kinds.shopping.models.reviews import (
    Finding,
    Remark,
    Reviews,
    ReviewSummary,
    SentimentCounts,
    SiteRating,
    Specification,
    Suitability,
    Topic,
)
from research_assets.kinds.shopping.models.task import MissionConfig, PlannedSearches, Task, Weights
from research_assets.kinds.shopping.models.videos import Chunk, Transcript, Transcripts, Video, VideoResults
from research_assets.kinds.shopping.models.watch import PriceWatch as Watch
from research_assets.models.base import SCHEMA_VERSION
from research_assets.models.sources import Gap, Quote, Source
from research_assets.models.state import (
    Decision,
    Edit,
    Edits,
    Failure,
    Manifest,
    PhaseRecord,
    Phases,
    SearchRecord,
    Usage,
)

__all__ = [
    "SCHEMA_VERSION",
    "Answer",
    "Candidate",
    "CandidateList",
    "Chunk",
    "Conversion",
    "Cost",
    "Decision",
    "Edit",
    "Edits",
    "Failure",
    "Finding",
    "Gap",
    "Item",
    "Manifest",
    "Mention",
    "MissionConfig",
    "Narrative",
    "Opinion",
    "Page",
    "ParsedQuery",
    "PhaseRecord",
    "Phases",
    "PlannedSearches",
    "Price",
    "PriceSeries",
    "PriceSnapshot",
    "Prices",
    "Quote",
    "Ranking",
    "RankingEntry",
    "Rating",
    "Remark",
    "ReviewSummary",
    "Reviews",
    "RowSet",
    "Rows",
    "ScorePart",
    "SearchRecord",
    "SentimentCounts",
    "SiteRating",
    "Source",
    "Specification",
    "Statement",
    "Stay",
    "Suitability",
    "Synthesis",
    "Task",
    "Topic",
    "Transcript",
    "Transcripts",
    "Usage",
    "UserReview",
    "Verdict",
    "Video",
    "VideoPassage",
    "VideoResults",
    "Watch",
    "Weights",
]
