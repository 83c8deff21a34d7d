"""A chart's scale. Positions are percentages of the plot."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float

    @classmethod
    def covering(cls, values: list[float], least_span: float, steps: int = 4, ceiling: float = math.inf) -> "Axis":
        """Round limits, with a margin round the values."""
        span = max(max(values) - min(values), least_span)
        magnitude = 10 ** math.floor(math.log10(span / steps))
        step = next(magnitude * factor for factor in (1, 2, 5, 10, 20) if magnitude * factor * steps >= span)
        low, high = min(values) - span / 20, max(values) + span / 20
        return cls(max(0, math.floor(low / step) * step), min(ceiling, math.ceil(high / step) * step), step)

    @property
    def ticks(self) -> list[float]:
        return [self.low + i * self.step for i in range(round((self.high - self.low) / self.step) + 1)]

    def x(self, value: float) -> float:
        return round((value - self.low) / (self.high - self.low) * 100, 2)

    def y(self, value: float) -> float:
        return round(100 - self.x(value), 2)
