"""The public Python API. These are the very functions that a mission's phases call."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from research_assets.kinds.answers.direct import find_answer
from research_assets.kinds.shopping.providers.local_model import check_requirement, read_page
from research_assets.kinds.shopping.providers.sentiment import judge_sentences
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.reading.query.parser import parse_query
from research_assets.rendering.tables import data_frame
from research_assets.schema import Item, Opinion, Page, ParsedQuery
from research_assets.service.checking import supports
from research_assets.service.reading import results_of
from research_assets.settings import load_settings
from research_assets.store.run_dir import RunDir, find_mission

if TYPE_CHECKING:
    import pandas as pd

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


@dataclass(frozen=True)
class StoredMission:
    _run_dir: RunDir

    def table(self) -> "pd.DataFrame":
        """The comparison, with the columns of `research export`."""
        return data_frame(results_of(self._run_dir).table())


def load_mission(mission: str | Path) -> StoredMission:
    """By its id, a unique prefix of one, or its run directory. Raises `ValueError` if there is none."""
    return StoredMission(find_mission(load_settings().runs_dir, str(mission)))
