"""watch.json of a shopping mission."""

from typing import Self

from pydantic import ConfigDict

from research_assets.models.base import Amount
from research_assets.models.state import Watch


class PriceWatch(Watch):
    """How often to refresh a shopping mission, and when to alert."""

    model_config = ConfigDict(extra="forbid")

    below: Amount | None = None
    """Alert on an offer under this amount, in the mission's currency. Null means the budget."""
    currency: str | None = None
    """That currency when the amount was set. Should the mission's change, the amount is converted."""
    alerted_pick: str | None = None
    """The pick that the user knows of: empty if there was none, and null before the first report."""
    alerted_prices: dict[str, Amount] = {}
    """By candidate and shop, the low price that the user knows of."""

    @property
    def threshold(self) -> tuple[float, str | None] | None:
        return None if self.below is None else (self.below, self.currency)

    def set_threshold(self, amount: float, unit: str | None, earlier: Self | None) -> None:
        """An offer under a new amount is news, even if the offer is not new."""
        self.below, self.currency = amount, unit
        self.alerted_prices = earlier.alerted_prices if earlier and earlier.below == amount else {}
