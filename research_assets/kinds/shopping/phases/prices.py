"""F4: offers and mentioned prices, added to each candidate's history."""

from collections import Counter
from collections.abc import Hashable
from statistics import median

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import CandidateList, Price, Prices, PriceSeries, PriceSnapshot, Stay, Task
from research_assets.kinds.shopping.phases.dossier import Dossier, Sighting, for_each_dossier
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.google import HOTELS
from research_assets.kinds.shopping.phases.price_history import extended, line_of, with_figures
from research_assets.kinds.shopping.phases.stay import stay_for
from research_assets.kinds.shopping.phases.task import as_searched
from research_assets.kinds.shopping.providers.catalogue import CATALOGUE
from research_assets.kinds.shopping.providers.exchange_rates import conversion
from research_assets.kinds.shopping.reading.constraints.items import statements_of
from research_assets.kinds.shopping.reading.constraints.variants import variant_in
from research_assets.kinds.shopping.reading.money import states_amount
from research_assets.kinds.shopping.reading.money.currencies import currency_of_country
from research_assets.kinds.shopping.reading.money.seats import free_plan
from research_assets.models.sources import Source

_MAX_PRICES_PER_ITEM = 12
# Far below what the other pages say, a price is an accessory's or a deposit.
_IMPLAUSIBLE_SHARE = 0.3

Observation = tuple[PriceSnapshot, Source]


def collect_prices(task: Task, candidates: CandidateList, step: Step, earlier: Prices | None = None) -> Prices:
    fetcher, stay = PageFetcher(as_searched(task, candidates.broadened_to), step), stay_for(task, step.today)
    history = history_of(earlier)

    def so_far(dossier: Dossier) -> PriceSeries:
        return history.get(dossier.candidate.id) or PriceSeries(candidate_id=dossier.candidate.id)

    def is_answered(dossier: Dossier) -> bool:
        dossier.revisit(candidates, _pages_to_check(so_far(dossier)))
        if any(s.source.provider == CATALOGUE and s.item.prices for s in dossier.sightings):
            return True
        dossier.ask_google(shops=True)
        # In a first round the reviews ask the same, so that both phases send the same searches in the same order.
        return dossier.is_on_offer and (bool(earlier) or dossier.is_well_reviewed)

    def collect(dossier: Dossier) -> PriceSeries:
        seen = [observation for sighting in dossier.sightings for observation in _observations(fetcher, sighting, stay)]
        checked = {r.source.url for r in dossier.readings if fetcher.is_fresh(r.source) and r.source.depth != "snippet"}
        seen = _plausible(seen, dossier.candidate.name, step)
        return extended(so_far(dossier), seen, checked | fetcher.withdrawn, stay)

    series = for_each_dossier(fetcher, candidates.candidates, task.searches.prices, is_answered, collect)
    listed = {candidate.id for candidate in candidates.candidates}
    prices = Prices(
        mission_id=task.mission_id,
        currency=_currency(task, series, earlier),
        stay=stay,
        series=series,
        former_series=[former for former in history.values() if former.candidate_id not in listed and former.snapshots],
        **step.completeness(),
    )
    return with_derived_figures(prices, task, step)


def history_of(earlier: Prices | None) -> dict[str, PriceSeries]:
    every = (*earlier.series, *earlier.former_series) if earlier else ()
    return {series.candidate_id: series for series in every if series.snapshots}


def with_derived_figures(prices: Prices, task: Task, step: Step) -> Prices:
    def derived(series: PriceSeries) -> PriceSeries:
        snapshots = [_converted(snapshot, prices.currency, step) for snapshot in series.snapshots]
        return with_figures(series.model_copy(update={"snapshots": snapshots}), prices.currency, task, step.today)

    return prices.model_copy(update={"series": list(map(derived, prices.series))})


def _pages_to_check(series: PriceSeries) -> list[Source]:
    """A shop whose offer has ended is asked too: one 404 or sold-out day says nothing of the next."""
    wanted = [s.source_id for s in series.snapshots if s.state != "ended" or s.kind == "offer"]
    by_id = {source.id: source for source in series.sources}
    return list({by_id[id_].url: by_id[id_] for id_ in wanted if id_ in by_id}.values())


def _observations(fetcher: PageFetcher, sighting: Sighting, stay: Stay | None) -> list[Observation]:
    """The main price of each seller, plan and unit that the page gives."""
    source, item, query = sighting.source, sighting.item, fetcher.task.parsed
    # A free plan has a limit, so it is a price only for a team whose size is known.
    free = free_plan(statements_of(item), item.name) if query.seats else None
    stated = [free.model_copy(update={"currency": query.budget_currency})] if free else []
    lines: dict[Hashable, Observation] = {}
    for price in (*item.prices[:_MAX_PRICES_PER_ITEM], *stated):
        if price.currency is None:
            fetcher.step.drop("price", f"{price.quote} ({source.url})", "the page does not show its currency")
        elif not (sighting.reading.text.holds(price.quote) and states_amount(price.quote, price.amount)):
            fetcher.step.drop("price", f"{price.quote} ({source.url})", "it cannot be quoted from the page")
        else:
            snapshot = _snapshot(price, price.currency, sighting, stay, fresh=fetcher.is_fresh(source))
            lines.setdefault(line_of(snapshot, source), (snapshot, source))
    return list(lines.values())


def _snapshot(price: Price, currency: str, sighting: Sighting, stay: Stay | None, *, fresh: bool) -> PriceSnapshot:
    source = sighting.source
    snapshot = PriceSnapshot(
        **price.model_dump(exclude={"currency", "seller"}),
        currency=currency,
        seller=price.seller or (source.site if price.kind == "offer" else None),
        state="live" if fresh else "aged",
        source_id=source.id,
        country=sighting.reading.page.country if price.kind == "offer" and not stay else None,
    )
    snapshot.observed_at = snapshot.last_seen_at = source.retrieved_at or snapshot.observed_at
    if price.kind == "offer" and price.per == "item":
        snapshot.plan = price.plan or variant_in(sighting.item.name)
    if stay and source.provider == HOTELS:
        snapshot.kind, snapshot.check_in, snapshot.check_out = "dated_offer", stay.check_in, stay.check_out
    elif stay:
        # Only Google was asked for these dates. Any other rate is a lower bound, and by custom for a night.
        snapshot.kind = "from" if price.kind == "offer" else price.kind
        snapshot.per = "night" if price.per == "item" and sighting.reading.page.kind != "listing" else price.per
    return snapshot


def _plausible(seen: list[Observation], name: str, step: Step) -> list[Observation]:
    kept = []
    for snapshot, source in seen:
        others = [s.amount for s, _ in seen if s is not snapshot and (s.currency, s.per) == (snapshot.currency, "item")]
        is_plan = snapshot.per != "item" or (snapshot.plan or "0")[0].isalpha()
        if not is_plan and len(others) > 1 and snapshot.amount < _IMPLAUSIBLE_SHARE * median(others):
            step.drop("price", f"{snapshot.quote} ({source.url})", f"it is far below every other for {name}")
        else:
            kept.append((snapshot, source))
    return kept


def _currency(task: Task, series: list[PriceSeries], earlier: Prices | None) -> str:
    """The budget's. Without one: as before, else the region's, unless nothing is priced in it."""
    if task.parsed.budget_max is not None:
        return task.parsed.budget_currency
    if earlier and history_of(earlier):
        return earlier.currency
    seen = Counter(snapshot.currency for one in series for snapshot in one.snapshots if snapshot.amount)
    local = currency_of_country(task.config.region[-2:]) or task.parsed.budget_currency
    return local if local in seen or not seen else seen.most_common(1)[0][0]


def _converted(snapshot: PriceSnapshot, currency: str, step: Step) -> PriceSnapshot:
    """A price keeps the rate of the day it was seen. The user's own may have changed since."""
    if snapshot.source_id and snapshot.converted and snapshot.converted.currency == currency:
        return snapshot
    is_foreign = snapshot.currency != currency
    converted = conversion(step.access, snapshot.amount, snapshot.currency, currency) if is_foreign else None
    return snapshot.model_copy(update={"converted": converted})
