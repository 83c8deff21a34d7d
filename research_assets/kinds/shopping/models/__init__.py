"""The data models of a shopping mission."""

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
