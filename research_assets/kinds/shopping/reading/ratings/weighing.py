"""Says which figures are overall scores, and not sub-scores, hotel classes, dates or sizes, by fitted weights."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, groupby, islice, pairwise

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.elements import ancestors, hooks_of
from research_assets.kinds.shopping.reading.ratings.figures import Figure, distinct
from research_assets.kinds.shopping.reading.ratings.markup import figure_in_widget, widgets_in
from research_assets.kinds.shopping.reading.ratings.text import CUE, MAX_LABEL, figures_in_text
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, score
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock

_MAX_FIGURES = 200
_NAMES = {
    "a_rating": r"(?<!ope)(?<!ne)(?<!st)(?<!co)(?<!eg)rating|(?<!under)score|star(?![tkcl])|wertung|bubble_",
    "a_value": r"score|value|wertung",
    "overall": r"overall|total|final|average|avg|summary|verdict|aggregate",
    "the_readers": r"user|reader|community|visitor|post-rat|kk-?star",
    "something_else": r"count|total-?(?:rev|rat|vot)|num-?(?:rev|rat|of)|votes|histogram|progress|breakdown"
    r"|filter|facet|(?<![a-z])(?:bars?|rank|position|input|picker|select|best|max|worst)(?![a-z])|slide|gallery"
    r"|(?:hotel|property)[-_]?(?:stars?|class)|star[-_]?class|classification|distribution|seller|energy",
}


@cache
def score_weights() -> dict[str, Weights]:
    """By decision. `training/fit_ratings.py` fits them."""
    source = files("research_assets.kinds.shopping.reading") / "data/score_weights.json"
    return dict(json.loads(source.read_text("utf-8")))


def ratings_in_text(text: str) -> list[Rating]:
    """The overall scores that a text states."""
    return _accepted(in_context([figure for _, figure in figures_in_text(text)], text))


def ratings_in_nodes(nodes: Sequence[LexborNode], lines: Sequence[HtmlBlock]) -> list[Rating]:
    """The overall scores in consecutive nodes, whose blocks are `lines`. Those in words come first."""
    return _accepted(figures_in(widgets_in(nodes), lines))


def figures_in(widgets: Iterable[LexborNode], lines: Sequence[HtmlBlock]) -> list[Figure]:
    """All that may be a score in these lines and elements."""
    text, starts = "\n".join(line.text for line in lines), [0, *accumulate(len(line.text) + 1 for line in lines)]
    figures = []
    for offset, figure in islice(figures_in_text(text), _MAX_FIGURES):
        line = lines[bisect_right(starts, offset) - 1]
        box, shown = line.box, text[offset : offset + 3].split()[0].split("/")[0]
        while inner := [c for c in box.children if c.start == line.index == c.end - 1 and shown in c.node.text()]:
            box = inner[0]
        figure.node, figure.signals["emphasized"] = box.node, bool(box.level) or box.tag in ("b", "strong")
        figures.append(figure)
    return in_context([*figures, *filter(None, map(figure_in_widget, islice(widgets, 3 * _MAX_FIGURES)))], text)


def in_context(figures: list[Figure], text: str) -> list[Figure]:
    """Adds what each figure's label, element and neighbours say of it."""
    labelled = {(f.rating.scale, f.label) for f in figures if label_signals(f.label)["has_its_own_label"]}
    cards = Counter(scale for scale, _ in labelled)
    is_lodging = bool(figures) and bool(word_pattern("ratings", "lodging").search(text[:300]))
    voted = (figure for figure in figures if figure.rating.scale == 10 and figure.rating.count)
    has_guest_score = any(not label_signals(figure.label)["labelled_the_readers"] for figure in voted)
    runs = [list(run) for _, run in groupby(figures, lambda figure: figure.rating.value)]
    steps = [after[0].rating.value - before[0].rating.value for before, after in pairwise(runs)]
    ladders = [at for at in range(len(steps) - 2) if set(steps[at : at + 3]) in ({1}, {-1}, {0.5}, {-0.5})]
    for at, figure in ((at, figure) for at, run in enumerate(runs) for figure in run):
        rating, around = figure.rating, ancestors(figure.node, 3) if figure.node else []
        is_whole_stars = rating.scale == 5 and not (figure.signals.get("has_decimals") or rating.value % 1)
        figure.signals |= label_signals(figure.label) | {
            "has_votes": bool(rating.count),
            "is_low": rating.value <= 0.3 * rating.scale,
            "is_full": rating.value == rating.scale,
            "out_of_100": rating.scale == 100,
            "odd_scale": rating.scale in (4, 6),
            "on_a_score_card": cards[rating.scale] >= 3 and (rating.scale, figure.label) in labelled,
            "on_a_ladder": any(first <= at <= first + 3 for first in ladders),
            "whole_stars_of_a_hotel": is_whole_stars and (has_guest_score or (is_lodging and not rating.count)),
        }
        for depth, node in enumerate(around):
            figure.signals |= {f"{'within' if depth else 'named'}_{name}": 1 for name in _named(hooks_of(node))}
    return figures


@lru_cache(maxsize=1024)
def _named(hooks: str) -> list[str]:
    return [name for name, pattern in _NAMES.items() if hooks and re.search(pattern, hooks, re.IGNORECASE)]


@lru_cache(maxsize=1024)
def label_signals(label: str) -> Signals:
    """What the words that lead up to a figure say of it."""
    is_short, is_cued = 0 < len(label) <= MAX_LABEL, bool(CUE.search(label))
    last_words, rest = " ".join(label.split()[-3:]), " ".join(CUE.sub("", label).split()[-2:])
    is_overall = bool(word_pattern("ratings", "overall").search(label))
    aspect, award = word_pattern("ratings", "aspect"), word_pattern("ratings", "not_an_aspect")
    is_aspect = (aspect.search(rest) or aspect.fullmatch(label)) and not award.search(label)
    return {
        "cue_in_label": is_cued,
        "labelled_overall": is_overall,
        "labelled_an_aspect": bool(is_aspect) and is_short and not is_overall,
        "labelled_the_readers": bool(word_pattern("ratings", "readers").search(label)),
        "labelled_no_score": any(word_pattern("ratings", p).search(last_words) for p in ("not_a_score", "seller")),
        "has_its_own_label": is_short and not (is_cued or is_overall) and label[0].isalpha() and label.count(" ") < 4,
    }


def weighed(figure: Figure) -> Signals:
    """Each signal counts once by itself and once with the form: "Rating:" says more of "4" than of "4/5"."""
    signals = {name: float(value) for name, value in figure.signals.items() if value}
    return {figure.form: 1, **signals, **{f"{figure.form}, {name}": value for name, value in signals.items()}}


def _accepted(figures: list[Figure]) -> list[Rating]:
    """Stars round a score, so a figure in words is the better witness."""
    figures = [figure for figure in figures if score(weighed(figure), score_weights()["figure"]) > 0]
    stated = [figure for figure in figures if not figure.is_drawn]
    return distinct(f.rating for f in stated + [figure for figure in figures if not any(map(figure.is_near, stated))])
