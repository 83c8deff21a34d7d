"""Finds the scores that only markup shows: in labels, data attributes, class names, widths and rows of icons."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Rating
from research_assets.kinds.shopping.reading.elements import ancestors, holding
from research_assets.kinds.shopping.reading.ratings.figures import NUMBER, Figure, count_after, make_rating, to_number
from research_assets.kinds.shopping.reading.ratings.text import figures_in_text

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


def widgets_in(nodes: Iterable[LexborNode]) -> Iterator[LexborNode]:
    """The elements whose attributes hint at a score."""
    return (found for node in nodes if node.is_element_node for found in node.css(_WIDGETS))


def figure_in_widget(element: LexborNode) -> Figure | None:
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
