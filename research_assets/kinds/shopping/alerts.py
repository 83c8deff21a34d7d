"""What a watched shopping mission tells and shows: a new pick, an offer under the limit, and how prices moved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import inf

from research_assets.engine.controls import PriceHistory
from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models import CandidateList, Cost, Prices, PriceSeries, Ranking, Task
from research_assets.kinds.shopping.models.watch import PriceWatch
from research_assets.kinds.shopping.phases.cost import as_needed
from research_assets.kinds.shopping.phases.price_history import is_foreign, line_of
from research_assets.kinds.shopping.phases.verdicts import cost_against_budget
from research_assets.kinds.shopping.providers.exchange_rates import converted
from research_assets.kinds.shopping.reading.query.amounts import read_budget
from research_assets.kinds.shopping.result import candidate_names
from research_assets.rendering.wording import money, unit
from research_assets.store.documents import digest

# A further drop of less than this is no news.
_WORTH_TELLING = 0.98
_NO_CURRENCY = "XXX"


@dataclass(frozen=True)
class _Offer:
    key: str
    """Its candidate and its shop."""
    amount: float
    low: bool
    text: str


def read_amount(text: str, results: Results) -> tuple[float, str]:
    """The amount in the mission's currency, and that currency. Read as a budget is: "1.200", "$1,200", "150 euros"."""
    currency = prices.currency if (prices := results.get(Prices)) else results[Task].parsed.budget_currency
    is_amount = re.fullmatch(r"[^\d-]{0,4}\d[^-]{0,20}", text)
    # Any other word or sign may be a currency that the reader does not know, and must not pass for the mission's.
    is_plain, code = re.fullmatch(r"[\d\s.,'$]+k?", text), re.search(r"\b[A-Z]{3}\b", text)
    unstated = currency if is_plain else code[0] if code else _NO_CURRENCY
    read = read_budget(text, unstated, []) if is_amount else {}
    given = read["budget_currency"] if "budget_max" in read else _NO_CURRENCY
    if given == _NO_CURRENCY:
        raise BadInputError("The amount to alert below must be a number above 0, such as 400, €400 or 400 EUR.")
    if (amount := converted(read["budget_max"], given, currency)) is None:
        raise BadInputError(f"There is no rate from {given} to {currency}. Give the amount in {currency}.")
    return amount, currency


def price_and_pick_news(results: Results, watch: PriceWatch) -> tuple[list[str], PriceWatch]:
    """What the user does not know yet, and the watch as it stands once they do."""
    task, prices, ranking = results[Task], results[Prices], results[Ranking]
    told, news = watch.model_copy(deep=True), []
    known = told.alerted_prices
    # Without a rate, no offer is under it.
    below = watch.below and (converted(watch.below, watch.currency or prices.currency, prices.currency) or 0)
    for entry in ranking.entries:
        series = prices.of(entry.candidate_id)
        offers = sorted(_real_offers(task, prices, series, entry.cost, below), key=lambda offer: offer.amount)
        # A watch from an earlier release knows one price for all of a candidate's shops.
        if (for_all := known.pop(entry.candidate_id, None)) is not None:
            known |= {offer.key: for_all for offer in offers}
        low = [offer for offer in offers if offer.low]
        # Only a shop that is seen above the limit or sold out starts afresh, not one that could not be read.
        for key in {offer.key for offer in offers} - {offer.key for offer in low}:
            known.pop(key, None)
        best_known = min((known[offer.key] for offer in low if offer.key in known), default=inf)
        is_news = bool(low) and low[0].amount < best_known * _WORTH_TELLING
        if is_news:
            news.append(f"{entry.name} is {low[0].text}")
            known[low[0].key] = low[0].amount
        for offer in low:
            known.setdefault(offer.key, offer.amount)
    told.alerted_pick = ranking.pick or ""
    if watch.alerted_pick is None:
        return (news if watch.below is not None else []), told
    if told.alerted_pick != watch.alerted_pick:
        news.insert(0, _about_the_pick(results, ranking))
    return news, told


def why_no_price_was_checked(results: Results) -> str | None:
    prices = results[Prices]
    states = {snapshot.state for series in prices.series for snapshot in series.snapshots if snapshot.source_id}
    if prices.gaps and "live" not in states and ("aged" in states or any(gap.retryable for gap in prices.gaps)):
        gap = prices.gaps[0]
        return f"no price could be checked ({gap.reason}). {gap.url or ''}".strip()
    offers = {snapshot.state for series in prices.series for snapshot in series.snapshots if snapshot.kind == "offer"}
    if offers == {"ended"}:
        return "every shop's page is gone or shows no price. Add one with `research add`."
    return None


def price_histories(results: Results) -> Iterator[PriceHistory]:
    """Of one offer for each candidate, since a line through several would show moves that never were."""
    if not (prices := results.get(Prices)):
        return
    names, in_money = candidate_names(results), partial(money, currency=prices.currency)
    for series in (each for each in prices.series if each.candidate_id in names and each.offers):
        current = next((s for s in series.offers if s.id == series.current_snapshot_id), series.offers[-1])
        source = series.source_of(current)
        points = {
            (when, amount)
            for s in series.offers
            if line_of(s, series.source_of(s)) == line_of(current, source)
            if (amount := s.amount_in(prices.currency)) is not None
            for when in (s.observed_at, s.last_seen_at or s.observed_at)
        }
        if points:
            shop, url = current.seller or (source.site if source else ""), source.url if source else ""
            yield PriceHistory(names[series.candidate_id], shop, url, sorted(points), in_money, unit(current.per))


def _real_offers(
    task: Task, prices: Prices, series: PriceSeries, needed: Cost | None, below: float | None
) -> Iterator[_Offer]:
    """What shops ask now, for the plan or variant that has the must-haves."""
    series, limit = as_needed(series, needed, prices.currency), task.parsed.budget_max if below is None else below
    wanted = series.current_snapshot
    for snapshot in series.offers:
        is_wanted = snapshot is wanted or (wanted and wanted.plan and snapshot.plan == wanted.plan)
        if needed and needed.plan and not is_wanted:
            continue
        amount, source = snapshot.amount_in(prices.currency), series.source_of(snapshot)
        is_standing = snapshot.state == "live" and snapshot.per == series.per and not is_foreign(snapshot, task)
        priced = series.priced_by(snapshot.id, prices.currency)
        cost = cost_against_budget(task, prices, priced) if below is None else amount
        if is_standing and amount and source and cost is not None and limit is not None:
            price, under = money(snapshot.amount, snapshot.currency, snapshot.per), money(limit, prices.currency)
            yield _Offer(
                f"{series.candidate_id}:{digest([source.url, snapshot.seller])[:8]}",
                amount,
                cost < limit and snapshot.in_stock is not False,
                f"{price} at {snapshot.seller or source.site}, under {under}: {source.url}",
            )


def _about_the_pick(results: Results, ranking: Ranking) -> str:
    if ranking.picked is None:
        return f"There is no longer a pick. {ranking.explanation}"
    listing = results[CandidateList]
    series = results[Prices].of(ranking.pick)
    offer = series.source_of(series.current_snapshot) if series.current_snapshot else None
    lists = [s for c in listing.candidates if c.id == ranking.pick for s in listing.sources if s.id in c.source_ids]
    link = next((f": {source.url}" for source in (offer, *lists) if source), ".")
    return f"The pick is now {ranking.picked.name}{link}"
