"""The geometry of a watch's price chart, in percentages of its plot."""

from dataclasses import dataclass

from research_assets.engine.controls import PriceHistory
from research_assets.rendering.axes import Axis


@dataclass(frozen=True)
class PriceChart:
    history: PriceHistory
    line: list[tuple[float, float]]
    """In steps, since a price holds until it is seen to change."""
    ticks: list[tuple[float, str]]


def price_chart(history: PriceHistory) -> PriceChart:
    times, amounts = [when.timestamp() for when, _ in history.points], [amount for _, amount in history.points]
    prices = Axis.covering(amounts, least_span=max(1, max(amounts) / 10), steps=2)
    if times[0] == times[-1]:
        times, amounts = [0, 1], amounts[-1:] * 2
    time = Axis(times[0], times[-1], 1)
    steps = [(when, each) for at, when in enumerate(times) for each in (amounts[max(at - 1, 0)], amounts[at])]
    line = [(time.x(when), prices.y(amount)) for when, amount in steps]
    return PriceChart(history, line, [(prices.y(tick), history.money(tick)) for tick in prices.ticks])
