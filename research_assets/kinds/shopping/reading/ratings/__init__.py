"""Finds scores in text, in markup and in structured data, and checks a score against its quote."""

from research_assets.kinds.shopping.reading.ratings.quotes import entity_ratings, states_rating
from research_assets.kinds.shopping.reading.ratings.weighing import figures_in, overall_ratings, sub_scores

__all__ = ["entity_ratings", "figures_in", "overall_ratings", "states_rating", "sub_scores"]
