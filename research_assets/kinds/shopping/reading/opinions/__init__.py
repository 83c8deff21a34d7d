"""What a sentence says about a candidate, as far as word lists can tell. The model is in `providers.sentiment`."""

from research_assets.kinds.shopping.reading.opinions.lexicon import Tally, lexicon_sentiment, tally_opinion
from research_assets.kinds.shopping.reading.opinions.recurring import recurring_topics
from research_assets.kinds.shopping.reading.opinions.topics import listed_topics

__all__ = ["Tally", "lexicon_sentiment", "listed_topics", "recurring_topics", "tally_opinion"]
