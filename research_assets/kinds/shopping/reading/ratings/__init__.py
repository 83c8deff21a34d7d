"""Finds scores in text, in markup and in structured data, and checks a score against its quote."""

from research_assets.kinds.shopping.reading.ratings.entities import entity_ratings
from research_assets.kinds.shopping.reading.ratings.proof import states_rating
from research_assets.kinds.shopping.reading.ratings.weighing import ratings_in_nodes, ratings_in_text

__all__ = ["entity_ratings", "ratings_in_nodes", "ratings_in_text", "states_rating"]
