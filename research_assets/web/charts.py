"""Lines for the app's small charts, in a box of 100 by 100."""

from collections.abc import Sequence
from itertools import accumulate

from research_assets.engine.controls import Point


def found_line(kept: Sequence[bool]) -> str:
    """Relevant items against those screened."""
    return _line(list(enumerate(accumulate(kept, initial=0))), 0)


def price_line(points: Sequence[Point]) -> str:
    """In steps, since a price holds until it is seen to change."""
    steps = [
        (point.when.timestamp(), each.amount)
        for at, point in enumerate(points)
        for each in (points[max(at - 1, 0)], point)
    ]
    return _line(steps, 50) if steps[0][0] < steps[-1][0] else "0,50 100,50"


def _line(points: Sequence[tuple[float, float]], level: float) -> str:
    """`level` is the height of a line that never moves."""

    def scaled(values: Sequence[float]) -> list[float]:
        low, span = min(values), max(values) - min(values)
        return [(value - low) / span * 100 if span else level for value in values]

    xs, ys = map(scaled, zip(*points, strict=True))
    return " ".join(f"{x:.1f},{100 - y:.1f}" for x, y in zip(xs, ys, strict=True))
