"""An item's specifications as named values with units, from its lists and from its prose."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints.items import statements_of
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import SURE, chances_of, marked
from research_assets.text.folding import fold
from research_assets.text.quantities import quantities_in
from research_assets.text.terms import terms_of

_LONGEST_VALUE = 60
_MAX_LABEL_WORDS = 3
# The specifications that are looked for in prose: the dimension, what the judge is asked, and words to find them by.
_IN_PROSE = {
    "Weight": ("mass", "weight", "weighs weight"),
    "Battery": ("time", "battery life", "battery playtime playback runtime"),
    "Memory": ("data", "RAM", "ram memory"),
    "Storage": ("data", "storage", "storage ssd"),
    "Screen": ("length", "screen size", "screen display"),
    "Width": ("length", "width", "wide width"),
    "Capacity": ("volume", "capacity", "capacity holds"),
}
_MAX_JUDGED = 3


@dataclass(frozen=True)
class Stated:
    name: str
    value: str
    statement: str
    number: float | None = None
    unit: str | None = None


def listed_specifications(item: Item) -> Iterator[Stated]:
    """The rows that the page itself labels. A name may come more than once."""
    for feature in item.features:
        label, colon, value = (part.strip() for part in feature.partition(":"))
        if colon and 0 < len(value) <= _LONGEST_VALUE and (name := specification_named(label)):
            first = next((each for each in quantities_in(value) if each.unit), None)
            yield Stated(name, value.rstrip("."), feature, *((first.number, first.unit) if first else ()))
    if item.address and len(item.address) <= _LONGEST_VALUE:
        yield Stated("Address", item.address, item.address)


def specifications_in_prose(item: Item, known: Collection[str], models: LocalModels | None) -> Iterator[Stated]:
    """Of the specifications not yet known, each for which the judge finds one figure to be the item's own."""
    statements = [text for text in statements_of(item) if any(map(str.isdigit, text))]
    for name, (dimension, claim, cues) in _IN_PROSE.items():
        about = [text for text in statements if name not in known and set(terms_of(cues)) & set(terms_of(text))]
        figures = [(text, each) for text in about for each in quantities_in(text) if each.dimension == dimension]
        figures = [(text, each) for text, each in figures if each.low == each.high][:_MAX_JUDGED]
        chances = chances_of([(marked(*figure), claim) for figure in figures], item.name, models) or ()
        own = [figure for figure, (_, supported) in zip(figures, chances, strict=False) if supported >= SURE]
        if len({each.low for _, each in own}) == 1:
            text, figure = own[0]
            yield Stated(name, text[figure.start : figure.end], text, figure.number, figure.unit)


def specification_named(label: str) -> str | None:
    """One name for all the labels of a thing. None for a label that opens a remark."""
    key = " ".join(re.sub(r"\(.*\)", "", fold(label)).split())
    if key in _usual_names():
        return _usual_names()[key]
    is_remark = key.startswith(tuple(words("specifications", "remarks"))) or any(map(str.isdigit, key))
    return None if is_remark or not 0 < len(key.split()) <= _MAX_LABEL_WORDS else key.capitalize()


def is_asked_about(name: str, requirement: str) -> bool:
    """ "Weight" is, by "under 7 kg", and "Memory" by "16GB RAM"."""
    dimension, *wordings = _IN_PROSE.get(name, ("", name))
    is_weight = dimension == "mass" and any(each.dimension == "mass" for each in quantities_in(requirement))
    return is_weight or any(set() < set(terms_of(each)) <= set(terms_of(requirement)) for each in (name, *wordings[:1]))


@cache
def _usual_names() -> dict[str, str]:
    rows = [[word.replace("_", " ") for word in entry.split()] for entry in words("specifications", "names")]
    return {fold(spelling): row[0] for row in rows for spelling in row}
