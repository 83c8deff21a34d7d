"""Weighs the statements about a candidate into one finding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from research_assets.kinds.shopping.reading.constraints.features import read_feature
from research_assets.kinds.shopping.reading.constraints.figures import read_figure
from research_assets.kinds.shopping.reading.constraints.limits import read_limit
from research_assets.kinds.shopping.reading.constraints.terms import main_clause, plain


@dataclass(frozen=True)
class ConstraintMatch:
    status: Literal["met", "not_met", "unknown"]
    index: int | None = None
    """The statement that decides; None if the status is unknown."""


def check_constraint(constraint: str, statements: Sequence[str]) -> ConstraintMatch:
    """`statements` come most reliable first. If they disagree, or none is clear, the status is unknown."""
    requirement = read_limit(plain(constraint)) or read_figure(plain(constraint)) or read_feature(plain(constraint))
    first_to_say: dict[str, int] = {}
    for index, statement in enumerate(statements):
        for verdict in requirement.verdicts(plain(main_clause(statement))):
            first_to_say.setdefault(verdict, index)
    if first_to_say.keys() == {"met"}:
        return ConstraintMatch("met", first_to_say["met"])
    if first_to_say.keys() - {"disputed"} == {"not_met"}:
        return ConstraintMatch("not_met", first_to_say["not_met"])
    return ConstraintMatch("unknown")
