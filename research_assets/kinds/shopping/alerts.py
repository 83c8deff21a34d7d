"""What a watched shopping mission tells: a new pick, and an offer under the limit."""

from collections.abc import Iterator
from dataclasses import dataclass

from research_assets.engine.results import Results
from research_assets.kinds.shopping.models import CandidateList, Prices, PriceSeries, PriceSnapshot, Ranking, Task
from research_assets.kinds.shopping.phases.price_history import is_foreign
from research_assets.kinds.shopping.phases.verdicts import cost_against_budget
from research_assets.models import Watch
from research_assets.rendering.wording import money


@dataclass(frozen=True)
class _Offer:
    amount: float
    low: bool
    text: str


def price_and_pick_news(results: Results, watch: Watch) -> tuple[list[str], Watch]:
    """What the user does not know yet, and the watch as it stands once they do."""
    task, prices, ranking = results[Task], results[Prices], results[Ranking]
    names = {entry.candidate_id: entry.name for entry in ranking.entries}
    told, news = watch.model_copy(deep=True), []
    for series in (series for series in prices.series if series.candidate_id in names):
        known = watch.alerted_prices.get(series.candidate_id)
        offer = min(_real_offers(task, prices, series, watch.below), key=lambda offer: offer.amount, default=None)
        if offer and offer.low:
            told.alerted_prices[series.candidate_id] = offer.amount
            if known is None or offer.amount < known:
                news.append(f"{names[series.candidate_id]} is {offer.text}")
        elif not any(snapshot.state == "aged" for snapshot in series.snapshots):
            told.alerted_prices.pop(series.candidate_id, None)
    told.alerted_pick = ranking.pick or ""
    if watch.alerted_pick is None:
        return (news if watch.below is not None else []), told
    if told.alerted_pick != watch.alerted_pick:
        news.insert(0, _about_the_pick(results, ranking, names))
    return news, told


def why_no_price_was_checked(results: Results) -> str | None:
    prices = results[Prices]
    states = {snapshot.state for series in prices.series for snapshot in series.snapshots if snapshot.source_id}
    if prices.gaps and "live" not in states and ("aged" in states or any(gap.retryable for gap in prices.gaps)):
        gap = prices.gaps[0]
        return f"no price could be checked ({gap.reason}). {gap.url or ''}".strip()
    return None


def _real_offers(task: Task, prices: Prices, series: PriceSeries, below: float | None) -> Iterator[_Offer]:
    for snapshot in series.snapshots:
        amount, source = snapshot.amount_in(prices.currency), series.source_of(snapshot)
        if amount and source and snapshot.per == series.per and _can_be_bought(snapshot, task):
            cost = (
                amount
                if below is not None
                else cost_against_budget(task, prices, series.model_copy(update={"current": amount}))
            )
            limit = below if below is not None else task.parsed.budget_max
            if cost is not None and limit is not None:
                price, under = money(snapshot.amount, snapshot.currency, snapshot.per), money(limit, prices.currency)
                yield _Offer(
                    amount, cost < limit, f"{price} at {snapshot.seller or source.site}, under {under}: {source.url}"
                )


def _can_be_bought(snapshot: PriceSnapshot, task: Task) -> bool:
    offered = snapshot.kind in ("offer", "dated_offer") and snapshot.state == "live"
    return offered and snapshot.in_stock is not False and not is_foreign(snapshot, task)


def _about_the_pick(results: Results, ranking: Ranking, names: dict[str, str]) -> str:
    if ranking.pick is None:
        return f"There is no longer a pick. {ranking.explanation}"
    listing = results[CandidateList]
    priced = [s for s in results[Prices].series if s.candidate_id == ranking.pick]
    offers = [series.source_of(series.current_snapshot) for series in priced if series.current_snapshot]
    lists = [s for c in listing.candidates if c.id == ranking.pick for s in listing.sources if s.id in c.source_ids]
    link = next((f": {source.url}" for source in (*offers, *lists) if source), ".")
    return f"The pick is now {names.get(ranking.pick, ranking.pick)}{link}"
