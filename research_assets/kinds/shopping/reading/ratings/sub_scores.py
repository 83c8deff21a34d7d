"""Scores for one aspect of a thing, such as "Battery 8.8". They are named values, and not its rating."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from research_assets.kinds.shopping.reading.ratings.weighing import label_signals
from research_assets.reading.html_blocks import HtmlBlock

_LABELLED = re.compile(
    r"^([^\W\d][^\d:|\n]{1,30}?) ?[:–-]?\s?"
    r"((?:10|\d|\d{2,3}(?= ?/))(?:[.,]\d\d?)?(?: ?(?:/|out of) ?(?:5|100?)(?:\.0)?)?)$",
    re.MULTILINE,
)
_CARD_REACH = 70


class SubScore(NamedTuple):
    label: str
    score: str


def sub_scores(blocks: Sequence[HtmlBlock], name: str) -> list[SubScore]:
    """Those with an aspect's label; and any, if three labelled scores stand together as on a score card."""
    text = "\n".join(block.text for block in blocks).replace(" | ", "\n")
    found = [
        (row, label_signals(row[1])) for row in _LABELLED.finditer(text) if row[1] not in name and name not in row[1]
    ]
    card = [row.start() for row, signals in found if signals["has_its_own_label"]]
    return [
        SubScore(row[1], row[2])
        for row, signals in found
        if signals["labelled_an_aspect"]
        or (signals["has_its_own_label"] and sum(abs(row.start() - at) <= _CARD_REACH for at in card) >= 3)
    ]
