"""Counts who a stay or a meal is for: adults, children and their ages, and rooms."""

from typing import Any

from research_assets.kinds.shopping.reading.query.lexicon import count_of, pattern
from research_assets.text.folding import fold

ADULT_AGE = 18
_COUNT = r"(\d{1,4}|<=numbers>)"


def head_count(typed: str) -> int | None:
    """Of "a team of 12" or "me and my wife"."""
    if counts := pattern(rf"(?!<articles>){_COUNT}").findall(fold(typed)):
        return count_of(counts[0])
    return 2 if pattern("<couple>").search(fold(typed)) else 1 if pattern("<solo>").search(fold(typed)) else None


def read_party(typed: str, assumptions: list[str]) -> dict[str, Any]:
    rest, fields = fold(typed), dict[str, Any]()
    for field in ("rooms", "adults", "children"):
        counted = pattern(rf"{_COUNT}[ -]?<{field}>")
        if counts := counted.findall(rest):
            fields[field] = sum(map(count_of, counts))
            rest = counted.sub(" kids " if field == "children" else " ", rest)
    # Figures that follow the children, or that come with years or months, are ages.
    if aged := pattern(r"<children>.*|\d+(?:\W+(?:<to> )?\d+)*[ -]?(?:<years>|<months_old>).*").search(rest):
        figures = pattern(r"(\d+)[ -]?(<months_old>)?").findall(aged[0])
        if ages := [age for figure, months in figures if (age := int(figure) // (12 if months else 1)) < ADULT_AGE]:
            fields.update(children=max(fields.get("children", 0), len(ages)), child_ages=ages)
        rest = rest[: aged.start()]
    if "adults" not in fields and (heads := head_count(rest)):
        children = fields.get("children", 0)
        fields["adults"] = heads - children if heads > max(children, 2) else heads
        if heads > 2 and not children:
            assumptions.append(f"No children were counted, so all {heads} people are taken to be adults.")
    return fields
