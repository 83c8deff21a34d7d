"""Adds a round's observations to a series, and derives its figures. Snapshots are appended, never replaced."""

from collections import Counter
from collections.abc import Collection, Hashable
from datetime import date
from statistics import median

from research_assets.kinds.shopping.models import PriceSeries, PriceSnapshot, Stay, Task
from research_assets.kinds.shopping.phases.votes import is_old
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.models.sources import Source
from research_assets.store.documents import digest

FIRM_KINDS = ("offer", "dated_offer", "user")
# A move by more than this factor is more often a glitch than a sale.
_LEAP = 5


def extended(
    series: PriceSeries,
    seen: list[tuple[PriceSnapshot, Source]],
    checked_urls: Collection[str],
    stay: Stay | None = None,
) -> PriceSeries:
    """An unchanged price extends its snapshot. One that was not seen has ended if its page was checked, else aged."""
    series = series.model_copy(deep=True)
    for snapshot in series.snapshots:
        if snapshot.check_in and (snapshot.check_in, snapshot.check_out) != (stay and (stay.check_in, stay.check_out)):
            snapshot.state = "ended"  # An offer for other dates no longer applies.
    sources = {source.id: source for source in series.sources}
    lines = [(line_of(s, sources.get(s.source_id or "")), s) for s in series.snapshots]
    latest = {line: s for line, s in lines if not s.unconfirmed}
    doubted = {line: s for line, s in lines if s.unconfirmed and s.state != "ended"}
    for snapshot in doubted.values():
        snapshot.state = "ended"
    held = set()
    for snapshot in latest.values():
        if snapshot.source_id and snapshot.state != "ended":
            snapshot.state = "aged"
    for new, source in seen:
        line = line_of(new, source)
        old = latest.get(line)
        if old and new.state == "aged":
            continue  # A copy from an earlier round says nothing new.
        is_same = old and (old.amount, old.in_stock, old.kind) == (new.amount, new.in_stock, new.kind)
        if old and is_same and old.state != "ended":
            old.state, old.last_seen_at = "live", new.observed_at
            continue
        added = doubted.get(line)
        if added and added.amount == new.amount:
            added.state, added.last_seen_at = "live", new.observed_at
            added.unconfirmed = new.observed_at <= added.observed_at
        else:
            is_a_leap = old is not None and not old.amount / _LEAP <= new.amount <= old.amount * _LEAP
            added = new.model_copy(update={"id": snapshot_id(new, source)})
            added.unconfirmed = is_a_leap and new.kind == "offer"
            series.snapshots.append(added)
            sources.setdefault(source.id, source)
        if added.unconfirmed:
            held.add(line)
            continue
        if old:
            old.state = "ended"
        latest[line] = added
    for line, snapshot in latest.items():
        if snapshot.state == "aged" and line not in held and sources[snapshot.source_id or ""].url in checked_urls:
            snapshot.state = "ended"
    series.sources = list(sources.values())
    return series


def snapshot_id(snapshot: PriceSnapshot, source: Source | None) -> str:
    return f"p{digest([line_of(snapshot, source), snapshot.amount, snapshot.observed_at])[:9]}"


def with_figures(series: PriceSeries, currency: str, task: Task, today: date) -> PriceSeries:
    """Like with like: one currency, one unit."""
    sources = {source.id: source for source in series.sources}
    units = traits_of(task.parsed.category).units
    amounts_in = ((s, s.amount_in(currency)) for s in series.snapshots if not s.unconfirmed)
    comparable = [(s, amount) for s, amount in amounts_in if amount is not None]

    def doubt(snapshot: PriceSnapshot) -> tuple[bool, ...]:
        source = sources.get(snapshot.source_id or "")
        return (
            # A free plan is not what the product costs.
            snapshot.amount == 0,
            snapshot.in_stock is False,
            snapshot.kind not in FIRM_KINDS,
            snapshot.state == "aged",
            is_foreign(snapshot, task),
            source is not None and snapshot.kind not in FIRM_KINDS and is_old(source, today),
            snapshot.kind == "mention",
        )

    standing = [(s, amount) for s, amount in comparable if s.state != "ended"]
    least_doubt = min((doubt(s) for s, _ in standing), default=None)
    best = [(s, amount) for s, amount in standing if doubt(s) == least_doubt]
    seen = Counter(s.per for s, _ in best or comparable)
    per = next((unit for unit in units if unit in seen), seen.most_common(1)[0][0] if seen else units[0])
    current = min(((s, amount) for s, amount in best if s.per == per), key=lambda pair: pair[1], default=None)
    amounts = [amount for s, amount in comparable if s.per == per]
    figures = {
        "per": per,
        "current": current and current[1],
        "current_snapshot_id": current and current[0].id,
        "min": min(amounts, default=None),
        "max": max(amounts, default=None),
        "median": round(median(amounts), 2) if amounts else None,
        "trend": _trend(current[0], series.snapshots, sources) if current else "unknown",
    }
    return series.model_copy(update=figures)


def is_foreign(snapshot: PriceSnapshot, task: Task) -> bool:
    """An offer from a shop in another country. A place's own prices are never foreign."""
    if snapshot.kind != "offer" or traits_of(task.parsed.category).local:
        return False
    if snapshot.country:
        return snapshot.country != task.config.region[-2:]
    return snapshot.converted is not None


def line_of(snapshot: PriceSnapshot, source: Source | None) -> Hashable:
    """One seller's price for one thing: what can be compared over time."""
    terms = {"seller", "currency", "per", "plan", "billing", "seats", "check_in", "check_out"}
    return source and source.url, *snapshot.model_dump(include=terms).values()


def _trend(current: PriceSnapshot, snapshots: list[PriceSnapshot], sources: dict[str, Source]) -> str:
    if current.source_id is None or current.in_stock is False:
        return "unknown"
    line = line_of(current, sources.get(current.source_id))
    amounts = [s.amount for s in snapshots if line_of(s, sources.get(s.source_id or "")) == line and not s.unconfirmed]
    if len(amounts) > 1 and amounts[-1] != amounts[-2]:
        return "up" if amounts[-1] > amounts[-2] else "down"
    seen_again = current.last_seen_at is not None and current.last_seen_at > current.observed_at
    return "flat" if len(amounts) > 1 or seen_again else "unknown"
