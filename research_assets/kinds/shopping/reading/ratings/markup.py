"""Scores in a run of elements: in their text, and in the widgets that draw stars."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.elements import ancestors, holding, hooks_of
from research_assets.kinds.shopping.reading.ratings.attributes import (
    class_name_rating,
    data_attribute_rating,
    icon_row_rating,
    style_rating,
)
from research_assets.kinds.shopping.reading.ratings.figures import (
    NUMBER,
    count_after,
    distinct,
    make_rating,
    to_number,
    usual_scale,
)
from research_assets.kinds.shopping.reading.ratings.text import is_own_label, names_an_aspect, ratings_in_text
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.markup import HEADINGS

_MAX_WIDGETS = 300
_LONGEST_ICON_ROW = 700
_LABELS = ("aria-label", "title", "alt")
_IN_CLASS = ("rating", "star", "score", "bubble", "rated", "wertung")
_IN_LABEL = ("star", "out of", "rat", "ster", "stel", "stj", "toile", "estrel")
_HINT = re.compile("|".join(_IN_CLASS + _IN_LABEL))
"""Whatever `_WIDGETS` selects has one of these in an attribute's name or value."""
_WIDGETS = ":is({})".format(
    ",".join(
        [
            holding("class", *_IN_CLASS),
            *(holding(label, *_IN_LABEL) for label in _LABELS),
            holding("data-testid", "rating", "score"),
            "[data-rating],[data-score],[data-stars],[data-average-rating],[data-rateit-value],img[src*=star i]",
            "[id*=rating i],[itemprop=ratingValue]",
        ]
    )
)
_RATING_NAME = re.compile(
    r"(?<!ope)(?<!ne)(?<!st)(?<!co)(?<!eg)rating|(?<!under)score|star(?![tkcl])|wertung|bubble_", re.I
)
_OTHER_NAME = re.compile(
    r"count|total-?(?:rev|rat|vot)|num-?(?:rev|rat|of)|votes|histogram|progress|breakdown|distribution|filter|facet"
    r"|(?<![a-z])(?:bar|bars|rank|position|input|picker|select|best|max|worst)(?![a-z])"
    r"|(?:hotel|property)[-_]?(?:stars?|class)|star[-_]?class|classification|seller|energy",
    re.IGNORECASE,
)
_SCALE_NAME = re.compile(r"max|best|out-?of|scale")
_FIGURE = re.compile(r"\d[\d.,]{0,20}")
_SCALES = ("5", "10", "20", "100")
_BARE_FRACTION = re.compile(r"(?:[3-9]|10) ?/ ?(?:5|10)")
_CONTROLS = frozenset({"input", "label", "option", "select", "form", "body", "html"})


class Widget(NamedTuple):
    """An element that shows a score."""

    element: LexborNode
    rating: Rating
    is_drawn: bool
    """Stars round a score, so a figure in words is the better witness."""


def ratings_in_nodes(nodes: Sequence[LexborNode], lines: Sequence[HtmlBlock]) -> list[Rating]:
    """The overall scores in consecutive nodes, whose blocks are `lines`. Those in words come first."""
    text = "\n".join(line.text for line in lines)
    written = ratings_in_text(text) or emphasized_fractions(lines)
    widgets = without_hotel_class(widgets_in(nodes), written, text)
    stated = written + [widget.rating for widget in widgets if not widget.is_drawn]
    drawn = [widget.rating for widget in widgets if widget.is_drawn]
    return distinct(stated + [rating for rating in drawn if not any(is_rounded(rating, other) for other in stated)])


def emphasized_fractions(lines: Sequence[HtmlBlock]) -> list[Rating]:
    """A "9/10" with no word beside it, if it is set in bold or as a heading. A gallery's counter is not."""
    bare = [line for line in lines if _BARE_FRACTION.fullmatch(line.text)]
    if len(bare) != 1 or not (bare[0].node.tag in HEADINGS or bare[0].node.css_first("strong, b")):
        return []
    return (
        [] if re.search("count|slide|gallery", hooks_of(bare[0].node)) else ratings_in_text(bare[0].text, trusted=True)
    )


def without_hotel_class(widgets: list[Widget], written: list[Rating], text: str) -> list[Widget]:
    """Whole stars that nobody voted for are a hotel's class: beside a hotel's name, or beside its guests' score."""
    has_guest_score = any(r.scale == 10 and r.count for r in [*written, *(widget.rating for widget in widgets)])
    if not (has_guest_score or word_pattern("subject", "lodging").search(text[:300])):
        return widgets
    return [w for w in widgets if w.rating.scale != 5 or w.rating.value % 1 or (w.rating.count and not has_guest_score)]


def is_rounded(drawn: Rating, stated: Rating) -> bool:
    return abs(drawn.value / drawn.scale - stated.value / stated.scale) <= 0.1


def widgets_in(nodes: Sequence[LexborNode], is_wanted: Callable[[LexborNode], bool] = bool) -> list[Widget]:
    """The rating widgets in document order, without sub-scores, histograms and the stars of a voting form."""
    elements = (found for node in nodes if _has_markup(node) for found in node.css(_WIDGETS))
    widgets = [
        widget for element in islice(filter(is_wanted, elements), _MAX_WIDGETS) if (widget := _read_widget(element))
    ]
    labelled = [(widget, *_surroundings(widget)) for widget in _without_pickers(widgets)]
    is_score_card = sum(map(is_own_label, {label for _, label, _ in labelled})) >= 3
    kept = []
    for widget, label, count in labelled:
        if not names_an_aspect(label) and not (is_score_card and is_own_label(label)):
            widget.rating.count = widget.rating.count or count
            kept.append(widget)
    return kept


def _has_markup(node: LexborNode) -> bool:
    """Most nodes of an article are plain paragraphs, not worth a search each."""
    return node.is_element_node and bool(next(node.iter(), None) or _HINT.search(str(node.attributes).lower()))


def short_text(element: LexborNode, limit: int) -> str | None:
    """The element's text, or None if it is longer than `limit`. Stops early in a large element."""
    pieces: list[str] = []
    length = 0
    for count, node in enumerate(element.traverse(include_text=True)):
        if node.is_text_node and (piece := (node.text_content or "").strip()):
            pieces.append(piece)
            length += len(piece)
        if length > limit or count > 150:
            return None
    return " ".join(" ".join(pieces).split())


def _read_widget(element: LexborNode) -> Widget | None:
    is_named, is_something_else = _named_as(hooks_of(element))
    if is_something_else or element.tag in _CONTROLS:
        return None
    if stated := _in_label(element, is_named) or _in_data(element) or (_in_own_text(element) if is_named else None):
        return Widget(element, stated, is_drawn=False)
    drawn = _in_class(element) or _in_style(element) or _in_icons(element) if is_named else None
    if drawn := drawn or _in_picture_name(element):
        return Widget(element, drawn, is_drawn=True)
    return None


@lru_cache(maxsize=1024)
def _named_as(hooks: str) -> tuple[bool, bool]:
    """Whether an element's names call it a rating, and whether they call it something else."""
    return bool(_RATING_NAME.search(hooks)), bool(_OTHER_NAME.search(hooks))


def _in_label(element: LexborNode, is_named: bool) -> Rating | None:
    for label in filter(None, map(element.attributes.get, _LABELS)):
        if len(label) <= 120 and (ratings := ratings_in_text(" ".join(label.split()), trusted=is_named)):
            return ratings[0]
    return None


def _in_data(element: LexborNode) -> Rating | None:
    figures = {name: value for name, value in element.attributes.items() if value and _FIGURE.fullmatch(value)}
    if not figures:
        return None
    scale = next((int(value) for name, value in figures.items() if _SCALE_NAME.search(name) and value in _SCALES), None)
    if element.tag == "meter" and scale and (value := figures.get("value")) and re.fullmatch(NUMBER, value):
        return make_rating(to_number(value), scale, f'value="{value}"')
    return next(
        filter(None, (data_attribute_rating(f'{name}="{value}"', scale) for name, value in figures.items())), None
    )


def _in_picture_name(element: LexborNode) -> Rating | None:
    source = element.attributes.get("src") if element.tag == "img" else None
    name = (source or "").partition("?")[0].rpartition("/")[2]
    return class_name_rating(name) if "star" in name.lower() and len(name) < 40 else None


def _in_own_text(element: LexborNode) -> Rating | None:
    text = short_text(element, 48)
    if not text:
        return None
    if found := re.fullmatch(rf"({NUMBER}) ?(%?)", text):
        value = to_number(found[1])
        parent_text = short_text(element.parent, 48) if element.parent else None
        in_context = [r for r in ratings_in_text(parent_text or "", trusted=True) if r.value == value]
        if in_context:
            return in_context[0]
        # A whole number beside stars is the number of voters, unless the class calls it the score.
        if found[1].isdigit() and not re.search(r"score|value|wertung", hooks_of(element), re.IGNORECASE):
            return None
        is_plausible = value <= 100 and (value > 10 if found[2] else value >= 1)
        return make_rating(value, usual_scale(value), text) if is_plausible else None
    return next(iter(ratings_in_text(text, trusted=True)), None)


def _in_class(element: LexborNode) -> Rating | None:
    return next(filter(None, map(class_name_rating, (element.attributes.get("class") or "").split())), None)


def _in_style(element: LexborNode) -> Rating | None:
    """The filled part of a strip of stars is the element itself, or a child with no name of its own."""
    for part in (element, *islice(element.iter(), 2)):
        style = part.attributes.get("style") or ""
        if (rating := style_rating(style)) and not _OTHER_NAME.search(hooks_of(part)):
            around = " ".join(hooks_of(node) for node in ancestors(part, 3))
            is_strip = "star" in around.lower() or short_text(part, 0) is not None
            if (
                is_strip
                and not _OTHER_NAME.search(around)
                and (rating.value < 5 or "star" in around.lower() or part != element)
            ):
                return rating
    return None


def _in_icons(element: LexborNode) -> Rating | None:
    for row in ancestors(element, 3)[1:]:
        icons = list(islice(row.iter(), 8))
        # A short row must be of icons alone: two nested boxes with "star" in their names are not two stars.
        is_short_row = len(icons) > 2 and not any(next(icon.iter(), None) for icon in icons)
        if (5 <= len(icons) < 8 or (is_short_row and _is_row_of_twins(icons))) and short_text(row, 48) is not None:
            markup = (row.inner_html or "").strip()
            return icon_row_rating(markup) if len(markup) <= _LONGEST_ICON_ROW else None
    return None


def _is_row_of_twins(icons: list[LexborNode]) -> bool:
    return len({hooks_of(icon) for icon in icons[:-1]}) == 1 and len(icons) < 5


def _without_pickers(widgets: list[Widget]) -> Iterator[Widget]:
    """Drops runs such as "1 star, 2 stars, 3 stars": a voting form, a filter or a histogram."""
    values = [widget.rating.value for widget in widgets]
    steps = [index for index in range(len(values)) if index == 0 or values[index] != values[index - 1]]
    dropped: set[int] = set()
    for position in range(len(steps) - 3):
        run = [values[index] for index in steps[position : position + 4]]
        if {after - before for before, after in pairwise(run)} in ({1}, {-1}, {0.5}, {-0.5}):
            dropped.update(range(steps[position], steps[position + 4] if position + 4 < len(steps) else len(values)))
    return (widget for index, widget in enumerate(widgets) if index not in dropped)


def _surroundings(widget: Widget) -> tuple[str, int | None]:
    """The label of the widget's row, and the number of voters stated in it."""
    for node in ancestors(widget.element, 4):
        text = short_text(node, 80)
        if text is None:
            break
        rest = text.replace(widget.rating.quote, "", 1).strip()
        count = count_after(rest) or count_after(re.sub(rf"^{NUMBER}", "", rest))
        label = re.split(r"[\d(★☆]", rest, maxsplit=1)[0].strip(" :")
        if count or label:
            return label, count
    return "", None
