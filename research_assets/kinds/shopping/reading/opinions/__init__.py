"""What a sentence is about. `providers.sentiment` says whether it praises or complains."""

from research_assets.kinds.shopping.reading.opinions.recurring import recurring_topics
from research_assets.kinds.shopping.reading.opinions.topics import listed_topics

__all__ = ["listed_topics", "recurring_topics"]
