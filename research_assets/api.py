"""The public Python API. These are the very functions that a mission's phases call."""

from research_assets.kinds.answers.direct import find_answer
from research_assets.kinds.shopping.providers.local_model import check_requirement, read_page
from research_assets.kinds.shopping.providers.sentiment import judge_sentences
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.reading.query import parse_query
from research_assets.schema import Item, Opinion, Page, ParsedQuery
from research_assets.service.checking import supports
from research_assets.service.reading import load_mission

__all__ = [
    "Item",
    "Opinion",
    "Page",
    "ParsedQuery",
    "check_requirement",
    "find_answer",
    "judge_sentences",
    "load_mission",
    "parse_query",
    "read_page",
    "same_item",
    "supports",
]
