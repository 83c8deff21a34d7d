"""An item's specifications as named values with units, from its lists and from its prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints.items import statements_of
from research_assets.kinds.shopping.reading.constraints.limits import Quantity, is_own_weight, quantities_in
from research_assets.kinds.shopping.reading.constraints.meaning import stems_of
from research_assets.kinds.shopping.reading.constraints.terms import is_doubtful, plain
from research_assets.kinds.shopping.reading.word_lists import words

_LONGEST_VALUE = 60
_MAX_LABEL_WORDS = 3
# What a figure in a sentence measures, by its dimension and the feature named beside it.
_MEASURED = {
    ("time", "battery"): "Battery",
    ("data", "ram"): "Memory",
    ("data", "storage"): "Storage",
    ("length", "screen"): "Screen",
    ("length", "width"): "Width",
    ("volume", "capacity"): "Capacity",
}


@dataclass(frozen=True)
class Stated:
    name: str
    value: str
    statement: str
    number: float | None = None
    unit: str | None = None


def specifications_of(item: Item) -> Iterator[Stated]:
    """The surest first. A name may come more than once."""
    for feature in item.features:
        label, colon, value = (part.strip() for part in feature.partition(":"))
        if colon and 0 < len(value) <= _LONGEST_VALUE and (name := specification_named(label)):
            first = next(iter(quantities_in(plain(value))), None)
            yield Stated(name, value.rstrip("."), feature, *((first.number, first.unit) if first else ()))
    if item.address and len(item.address) <= _LONGEST_VALUE:
        yield Stated("Address", item.address, item.address)
    listed, sentences = statements_of(item)
    for statement in (text for text in (*listed, *sentences) if any(map(str.isdigit, text))):
        found = [] if is_doubtful(text := plain(statement)) else quantities_in(text)
        for quantity in found:
            is_alone = sum(other.dimension == quantity.dimension for other in found) == 1
            if (is_alone or quantity.dimension == "data") and (name := _measured(quantity, text)):
                written = re.search(re.escape(quantity.written), statement, re.IGNORECASE)
                yield Stated(
                    name, written[0] if written else quantity.written, statement, quantity.number, quantity.unit
                )


def specification_named(label: str) -> str | None:
    """One name for all the labels of a thing. None for a label that opens a remark."""
    key = " ".join(re.sub(r"\(.*\)", "", plain(label)).split())
    if key in _usual_names():
        return _usual_names()[key]
    is_remark = key.startswith(tuple(words("specifications", "remarks"))) or any(map(str.isdigit, key))
    return None if is_remark or not 0 < len(key.split()) <= _MAX_LABEL_WORDS else key.capitalize()


def is_asked_about(name: str, requirement: str) -> bool:
    """ "Weight" is, by "under 7 kg", and "Memory" by "16GB RAM"."""
    is_weight = name == "Weight" and any(each.dimension == "mass" for each in quantities_in(plain(requirement)))
    return is_weight or set() < stems_of(name) <= stems_of(requirement)


def _measured(quantity: Quantity, statement: str) -> str | None:
    if quantity.dimension == "mass":
        return "Weight" if is_own_weight(quantity, statement) else None
    if quantity.dimension == "time" and re.search(r"\bcharg\w+ (?:in|for|takes)|-minute|recharg", statement):
        return None
    names = {_MEASURED.get((quantity.dimension, subject)) for subject in quantity.subjects} - {None}
    return names.pop() if len(names) == 1 else None


@cache
def _usual_names() -> dict[str, str]:
    rows = [[word.replace("_", " ") for word in entry.split()] for entry in words("specifications", "names")]
    return {plain(spelling): row[0] for row in rows for spelling in row}
