"""prices.json: what each candidate costs, and has cost."""

from datetime import date
from typing import Literal, Self

from pydantic import Field, model_validator

from research_assets.kinds.shopping.models.base import Billing, Currency, Per, Seats
from research_assets.models.base import Amount, Count, Model, Timestamp, now
from research_assets.models.sources import Gathered, Source

PriceKind = Literal["offer", "dated_offer", "from", "mention", "user"]


class Conversion(Model):
    """An amount in the mission's currency."""

    amount: Amount
    """The converted amount."""
    currency: Currency
    """The mission's currency."""
    rate: Amount
    """The ECB reference rate used."""
    rate_date: date
    """The day of that rate."""


class PriceSnapshot(Model):
    """One price, seen at one place. Someone adding one by hand need give only `amount` and `currency`."""

    id: str = ""
    """Identifies it within its series."""
    amount: Amount
    """As seen."""
    currency: Currency
    """As seen."""
    per: Per = "item"
    """What the amount pays for."""
    kind: PriceKind = "user"
    """A shop's offer, an offer for the stay's dates, a "from" price, a mention in an article, or the user's entry."""
    state: Literal["live", "aged", "ended"] = "live"
    """`live`: seen at the latest check. `aged`: its page could not be checked. `ended`: changed or gone."""
    unconfirmed: bool = False
    """An implausible move. It counts in no figure and no alert until a later refresh sees it again."""
    observed_at: Timestamp = Field(default_factory=now)
    """When it was first seen."""
    last_seen_at: Timestamp | None = None
    """When it was last seen unchanged."""
    source_id: str | None = None
    """Null only for a price that the user entered."""
    quote: str | None = None
    """Verbatim from the page's text or markup. Null only with `source_id`."""
    seller: str | None = None
    """Who sells at this price."""
    country: str | None = None
    """The ISO 3166 country that the page sells in, where it shows."""
    in_stock: bool | None = None
    """Null when the page does not say."""
    check_in: date | None = None
    """The stay that a dated offer is for."""
    check_out: date | None = None
    """The end of that stay."""
    plan: str | None = None
    """The plan of a piece of software, or a product's variant, such as "16GB"."""
    billing: Billing | None = None
    """Its billing term."""
    seats: Seats | None = None
    """How many users a flat price is for, where the page says."""
    converted: Conversion | None = None
    """Set when `currency` is not the mission's and the ECB has a rate."""

    @model_validator(mode="after")
    def _source_and_quote_go_together(self) -> Self:
        if (self.source_id is None) != (self.quote is None):
            raise ValueError("source_id and quote must both be set, or both be null for a price of your own")
        return self

    def amount_in(self, currency: str) -> float | None:
        if self.currency == currency:
            return self.amount
        return self.converted.amount if self.converted and self.converted.currency == currency else None


class PriceSeries(Model):
    """One candidate's prices. The figures are derived from the snapshots that share the currency and `per`."""

    candidate_id: str
    """The candidate."""
    per: Per = "item"
    """The unit of the figures."""
    current: Amount | None = None
    """The best price now, which ranking uses: the lowest of the most reliable kind."""
    current_snapshot_id: str | None = None
    """The snapshot that gives `current`."""
    min: Amount | None = None
    """The lowest ever seen."""
    max: Amount | None = None
    """The highest ever seen."""
    median: Amount | None = None
    """The median of all seen."""
    trend: Literal["up", "down", "flat", "unknown"] = "unknown"
    """One seller's latest move. It never compares two sellers."""
    snapshots: list[PriceSnapshot] = []
    """Oldest first. Appended to, never replaced."""
    sources: list[Source] = []
    """The pages behind the snapshots."""

    @property
    def current_snapshot(self) -> PriceSnapshot | None:
        return next((s for s in self.snapshots if s.id == self.current_snapshot_id), None)

    @property
    def offers(self) -> list[PriceSnapshot]:
        """The shops' own prices, which alone are watched."""
        return [s for s in self.snapshots if s.kind in ("offer", "dated_offer") and s.amount and not s.unconfirmed]

    def priced_by(self, snapshot_id: str | None, currency: str) -> "PriceSeries":
        """With that snapshot as the current price."""
        chosen = next((s for s in self.snapshots if s.id == snapshot_id), None)
        current = {"current": chosen and chosen.amount_in(currency), "current_snapshot_id": chosen and chosen.id}
        return self.model_copy(update=current | {"per": chosen.per if chosen else self.per})

    def source_of(self, snapshot: PriceSnapshot) -> Source | None:
        return next((source for source in self.sources if source.id == snapshot.source_id), None)


class Stay(Model):
    """The dates and party that a hotel is priced for."""

    check_in: date
    """Arrival."""
    check_out: date
    """Departure."""
    adults: Count
    """Adults in the party."""
    child_ages: list[Count] = []
    """One age for each child."""
    rooms: Count = 1
    """Rooms wanted."""
    assumptions: list[str] = []
    """What was assumed where the query was silent."""

    @property
    def nights(self) -> int:
        return (self.check_out - self.check_in).days


class Prices(Gathered):
    """Prices and their history."""

    currency: Currency
    """The currency of each series' figures."""
    stay: Stay | None = None
    """Set for hotels."""
    series: list[PriceSeries] = []
    """One per candidate."""
    former_series: list[PriceSeries] = []
    """The history of candidates that have left the list, kept for their return."""

    def of(self, candidate_id: str | None) -> PriceSeries:
        """That candidate's series, which is empty if it has none."""
        found = (series for series in self.series if series.candidate_id == candidate_id)
        return next(found, None) or PriceSeries(candidate_id=candidate_id or "")
