"""Scores for one aspect of a thing, such as "Battery 8.8". They are named values, and not its rating."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.ratings.figures import NUMBER, to_number
from research_assets.kinds.shopping.reading.ratings.text import names_an_aspect
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock

_LABEL = r"[^\W\d][^\d:|]{1,30}?"
_SCORE = rf"(?P<score>(?P<value>{NUMBER})(?: ?(?:/|out of) ?(?:5|10|100)(?:\.0)?)?)"
_LABELLED = re.compile(rf"(?P<label>{_LABEL})(?: ?[:–-] ?| |(?=\d)){_SCORE}")
_BARE_LABEL = re.compile(rf"{_LABEL}:?")
_BARE_SCORE = re.compile(_SCORE)
_FEWEST = 3


class SubScore(NamedTuple):
    label: str
    score: str
    value: float


def sub_scores(blocks: Sequence[HtmlBlock], name: str) -> list[SubScore]:
    """Those with an aspect's label; and any, if several labelled scores stand together as on a score card."""
    texts = [part for block in blocks for part in block.text.split(" | ")]
    found = []
    for at, (text, following) in enumerate(pairwise([*texts, ""])):
        if inline := _LABELLED.fullmatch(text):
            found.append((at, inline["label"], inline))
        elif _BARE_LABEL.fullmatch(text) and (below := _BARE_SCORE.fullmatch(following)):
            found.append((at, text.rstrip(":"), below))
    scores = [
        (at, SubScore(label, match["score"], value))
        for at, label, match in found
        if ((value := to_number(match["value"])) <= 10 or "/" in match[0]) and _is_partial(label, name)
    ]
    return [
        score
        for at, score in scores
        if names_an_aspect(score.label) or sum(abs(at - other) <= 2 * (_FEWEST - 1) for other, _ in scores) >= _FEWEST
    ]


def without_sub_scores(
    ratings: Sequence[Rating], scores: Sequence[SubScore], blocks: Sequence[HtmlBlock]
) -> list[Rating]:
    """A rating that equals a sub-score stays only if the figure stands once more than the sub-scores explain."""

    def is_own(rating: Rating) -> bool:
        same = [score for score in scores if score.value == rating.value]
        figure = (
            re.compile(rf"(?<![\d.,/]){re.escape(same[0].score.split('/')[0].split()[0])}(?![\d.,])") if same else None
        )
        return figure is None or sum(len(figure.findall(block.text)) for block in blocks) > len(same)

    return [rating for rating in ratings if rating.count or is_own(rating)]


def _is_partial(label: str, name: str) -> bool:
    if any(word_pattern("ratings", purpose).search(label) for purpose in ("overall", "platform")):
        return False
    rest = word_pattern("ratings", "cue").sub("", label).strip()
    return names_an_aspect(label) or (rest == label and rest not in name and name not in rest)
