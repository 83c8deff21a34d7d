"""Figures that differ between the variants of one model: "8-16GB", "55, 65 or 75 inches"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from research_assets.text.quantities import Quantity, limits_in, quantities_in

# The dimension in which two figures for one model are two variants, and not a disagreement.
CONFIGURABLE = "data"
_BETWEEN_OPTIONS = re.compile(r",? (?:or|and|to|oder|o|ou) |, | ?[/–-] ?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def variant_in(text: str) -> str | None:
    """The memory and storage that a title or a statement names: "16GB, 512GB"."""
    return ", ".join(_label(each) for each in quantities_in(text) if each.dimension == CONFIGURABLE) or None


def variant_for(requirement: str, text: str) -> str | None:
    """The least amount of memory or storage in the text that meets the requirement."""
    limits = [each for each in limits_in(requirement) if each.dimension == CONFIGURABLE][:1]
    sizes = [size for limit in limits for run in _runs(text, limit) for size in run if size.is_within(limit)]
    return _label(min(sizes, key=lambda size: size.high)) if sizes else None


def option_for(requirement: str, text: str) -> tuple[str, Quantity] | None:
    """Of a range or a list of options of which only some meet the requirement, the least that does, and its figure."""
    # A range of hours is how long one thing may last.
    for limit in [each for each in limits_in(requirement) if each.dimension != "time"][:1]:
        for run in _runs(text, limit):
            if 0 < len(enough := [size for size in run if size.is_within(limit)]) < len(run):
                return _label(least := min(enough, key=lambda size: size.high)), least
    return None


def _runs(text: str, limit: Quantity) -> Iterator[list[Quantity]]:
    """The figures of the limit's dimension that are listed together. A bare number has the unit of the next."""
    runs: list[list[Quantity]] = []
    for figure in quantities_in(text):
        if not (runs and _BETWEEN_OPTIONS.fullmatch(text, runs[-1][-1].end, figure.start)):
            runs.append([])
        runs[-1].append(figure)
    for run in runs:
        yield [
            replace(size, start=figure.start, end=figure.end)
            for figure in run
            for number in _NUMBER.findall(text[figure.start : figure.end])
            for size in quantities_in(f"{number} {figure.unit or run[-1].unit}")
            if size.dimension == limit.dimension
        ]


def _label(figure: Quantity) -> str:
    unit = figure.unit.upper() if figure.dimension == CONFIGURABLE else f" {figure.unit}"
    return f"{figure.number:g}{unit}".rstrip()
