"""Finds the scores that only markup shows, and weighs all figures: an overall score is no sub-score, class or date."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, islice, pairwise

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.elements import holding, hooks_of
from research_assets.kinds.shopping.reading.ratings.text import (
    CUE,
    MAX_LABEL,
    NUMBER,
    Figure,
    count_after,
    distinct,
    figures_in_text,
    make_rating,
    to_number,
)
from research_assets.kinds.shopping.reading.scorer import Signals, score, shipped_weights
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.markup import ancestors

_LABELS = ("aria-label", "title", "alt")
_WIDGETS = ":is({},{},{},{}):not(input,label,option,select,form,body,html)".format(
    holding("class", "rat", "star", "score", "bubble", "wertung"),
    ",".join(holding(name, "star", " of ", "rat", "ster", "stel", "stj", "toile", "estrel", "/") for name in _LABELS),
    holding("data-testid", "rating", "score"),
    "[data-rating],[data-score],[data-stars],[data-average-rating],[data-rateit-value],img[src*=star i],[id*=rating i]",
)
_SPELLED = ("one", "two", "three", "four", "five")
_DATA = re.compile(
    r"(?<![\w-])(?:data-)?(?:(?:avg|average|product|reviews?|star|overall|aggregate|current|user|oke|bv)[-_]?){0,2}"
    r"(?:rating|score|stars|rateit-value|rateyo-rating|rate|average|note|(?<= )value)(?:[-_]?(?:value|average|avg))?"
    r"""=(["']?)(?P<value>\d{1,3}(?:[.,]\d{1,16})?)\1(?![\w.,%])""",
    re.IGNORECASE,
)
_SCALE = re.compile(r'(?:max|best|out-?of|scale)[\w-]*="(5|10|20|100)"')
_NUMBERED_NAME = re.compile(
    r"(?:stars?|rating|rated|bubble|score)(?:[-_]{1,2}(?:small|mini|medium|large|value|is|s))?[-_]{0,2}"
    r"(?P<digits>100|\d\d|\d(?:[-_.]\d)?)(?:[-_]?half)?(?:\.(?:svg|png|gif))?$"
    r"|(?<![\d.])(?P<leading>\d(?:[-_.]\d)?)[-_]?stars?\.(?:svg|png|gif)$"
    rf"|(?:^|[-_])(?P<word>{'|'.join(_SPELLED)})(?:[-_]?(?:and[-_]a[-_])?half)?[-_]?stars?$"
)
_STYLE = re.compile(rf"--(?:star-)?(?:rating|score|stars)(?:-value)?:\s?({NUMBER})(?![\d%a-z.])")
_WIDTH = re.compile(r"(?<![\w-])width:\s?(?:calc\()?(\d{1,3}(?:\.\d{1,16})?)%")
_ICON = re.compile(r"""class=["']([^"']{0,99}star[^"']{0,99})["']""")
_EMPTY = re.compile(
    r"empty|outline|border|blank|inactive|un[cf]|disabled|gr[ae]y|star-o\b|(?<![a-z])(?:off|far|regular)\b"
)
_LIT = re.compile(r"full|fill|(?<![a-z])(?:active|checked|selected|on|fas|solid|gold|yellow)\b")
_MAX_ICON_ROW = 700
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


def _figure_in_widget(element: LexborNode) -> Figure | None:
    """What the element states or draws, with the label of its row and the votes that are counted there."""
    if (figure := next(_readings(element), None)) is None:
        return None
    for node in ancestors(element, 4):
        if (text := _short_text(node)) is None:
            break
        rest = re.sub(rf"^[★☆ ]*(?:{NUMBER}(?= |$))?", "", text.replace(figure.rating.quote, "", 1))
        count = count_after(rest) or count_after(text)
        label = re.split(r"[\d(★☆]", rest, maxsplit=1)[0].strip(" :")
        if count or label:
            figure.label, figure.rating.count = figure.label or label, figure.rating.count or count
            break
    return figure


def drawn_rating(markup: str) -> tuple[str, Rating | None]:
    """The form and score of a piece of markup. A stored quote is checked by this rule, which found it."""
    if "<" in markup:
        return "icons", _icon_row(markup)
    if found := _DATA.search(f" {markup}"):
        value, scale = round(to_number(found["value"]), 2), _SCALE.search(markup)
        return "data", make_rating(value, int(scale[1]) if scale else None, found[0])
    if found := _STYLE.search(markup):
        return "data", make_rating(to_number(found[1]), None, found[0])
    if found := _WIDTH.search(markup):
        return "width", make_rating(round(float(found[1]) / 20, 2), 5, found[0])
    if " " in markup or not (found := _NUMBERED_NAME.search(markup[-60:].lower())):
        return "", None
    digits = found["digits"] or found["leading"] or str(_SPELLED.index(found["word"]) + 1)
    value = float(re.sub("[-_]", ".", digits)) + 0.5 * ("half" in found[0])
    return "class", make_rating(value / 20 if value > 50 else value / 10 if value > 10 else value, 5, markup)


def _readings(element: LexborNode) -> Iterator[Figure]:
    attributes = {name: value for name, value in element.attributes.items() if value}
    for label in (attributes[name] for name in _LABELS if len(attributes.get(name, "")) in range(1, 120)):
        for _, found in figures_in_text(" ".join(label.split())):
            if found.form not in ("whole", "percent"):
                yield Figure(found.rating, found.form, found.signals | {"in_a_label": 1}, found.label, element)
    numbers = (f'{name}="{value}"' for name, value in attributes.items() if value[0].isdigit())
    classes = attributes.get("class", "")
    pieces = [" ".join(numbers), *classes.split(), attributes.get("src", "").partition("?")[0].rpartition("/")[2]]
    if re.search("star|rating|score", classes, re.IGNORECASE):
        # The filled part of a strip of stars is the element itself, or a child with no name of its own.
        pieces += [part.attributes.get("style") or "" for part in (element, *islice(element.iter(), 2))]
    if "star" in classes.lower():
        rows = (row for row in ancestors(element, 3)[1:] if 2 < len(list(islice(row.iter(), 8))) < 8)
        row = next((row for row in rows if _short_text(row) is not None), None)
        pieces += [row.inner_html or ""] if row and row.css_first("[class*=star i] ~ *, * ~ * [class*=star i]") else []
    for form, rating in map(drawn_rating, filter(None, pieces)):
        if rating:
            yield Figure(rating, form, {"has_decimals": bool(rating.value % 1)}, node=element)


def _icon_row(markup: str) -> Rating | None:
    """Five icons that look the same may be a backdrop, unless the markup calls them full."""
    icons = _ICON.findall(markup.lower()) if len(markup) <= _MAX_ICON_ROW else []
    halves = [name for name in icons if re.search("half|demi|partial", name)]
    whole = [name for name in icons if name not in halves and not _EMPTY.search(name)]
    lit = list(filter(_LIT.search, whole))
    if not 3 <= len(icons) <= 5 or len(halves) > 1 or (not lit and len(whole) == 5):
        return None
    return make_rating(len(lit or whole) + 0.5 * len(halves), 5, markup)


def _short_text(element: LexborNode) -> str | None:
    """The element's text, or None if it is more than a row's. Stops early in a large element."""
    nodes = list(islice(element.traverse(include_text=True), 150))
    text = " ".join(" ".join(node.text_content or "" for node in nodes if node.is_text_node).split())
    return text if len(text) <= 80 and len(nodes) < 150 else None


def ratings_in_text(text: str) -> list[Rating]:
    """The overall scores that a text states."""
    return overall_ratings(_in_context([figure for _, figure in figures_in_text(text)], text))


def sub_scores(figures: Sequence[Figure], name: str) -> list[str]:
    """Those for one aspect of a thing, such as "Battery: 8.8". They are named values, and not its rating."""
    own = (
        f for f in figures if f.signals.get("ends_a_line") and f.signals["has_its_own_label"] and f.form != "percent"
    )
    partial = (f for f in own if f.signals["labelled_an_aspect"] or f.signals["on_a_score_card"])
    return [f"{f.label}: {f.rating.quote}" for f in partial if f.label not in name and name not in f.label]


def figures_in(
    nodes: Iterable[LexborNode], lines: Sequence[HtmlBlock], is_own: Callable[[LexborNode], bool] = bool
) -> list[Figure]:
    """All that may be a score in consecutive nodes, whose blocks are `lines`."""
    text, starts = "\n".join(line.text for line in lines), [0, *accumulate(len(line.text) + 1 for line in lines)]
    figures = []
    for offset, figure in islice(figures_in_text(text), _MAX_FIGURES):
        line = lines[bisect_right(starts, offset) - 1]
        box, shown = line.box, text[offset : offset + 3].split()[0].split("/")[0]
        while inner := [c for c in box.children if c.start == line.index == c.end - 1 and shown in c.node.text()]:
            box = inner[0]
        figure.node, figure.signals["emphasized"] = box.node, bool(box.level) or box.tag in ("b", "strong")
        figures.append(figure)
    widgets = filter(is_own, (found for node in nodes if node.is_element_node for found in node.css(_WIDGETS)))
    return _in_context([*figures, *filter(None, map(_figure_in_widget, islice(widgets, 3 * _MAX_FIGURES)))], text)


def _in_context(figures: list[Figure], text: str) -> list[Figure]:
    """Adds what each figure's label, element and neighbours say of it."""
    labelled = {(f.rating.scale, f.label) for f in figures if _label_signals(f.label)["has_its_own_label"]}
    cards = Counter(scale for scale, _ in labelled)
    is_lodging = bool(figures) and bool(word_pattern("ratings", "lodging").search(text[:300]))
    voted = (figure for figure in figures if figure.rating.scale == 10 and figure.rating.count)
    has_guest_score = any(not _label_signals(figure.label)["labelled_the_readers"] for figure in voted)
    runs = [list(run) for _, run in groupby(figures, lambda figure: figure.rating.value)]
    steps = [after[0].rating.value - before[0].rating.value for before, after in pairwise(runs)]
    ladders = [at for at in range(len(steps) - 2) if set(steps[at : at + 3]) in ({1}, {-1}, {0.5}, {-0.5})]
    for at, figure in ((at, figure) for at, run in enumerate(runs) for figure in run):
        rating, around = figure.rating, ancestors(figure.node, 3) if figure.node else []
        is_whole_stars = rating.scale == 5 and not (figure.signals.get("has_decimals") or rating.value % 1)
        figure.signals |= _label_signals(figure.label) | {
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
def _label_signals(label: str) -> Signals:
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


def overall_ratings(figures: list[Figure]) -> list[Rating]:
    """Stars round a score, so a figure in words is the better witness."""
    figures = [figure for figure in figures if score(weighed(figure), shipped_weights("score_weights")["figure"]) > 0]
    stated = [figure for figure in figures if not figure.is_drawn]
    return distinct(f.rating for f in stated + [figure for figure in figures if not any(map(figure.is_near, stated))])
