"""What a candidate costs for this need: the plan that has the must-haves, and the total for all seats or nights."""

from research_assets.kinds.shopping.models import Cost, Prices, PriceSeries, ReviewSummary, Task
from research_assets.rendering.wording import counted

_PERIODS = {"seat": "", "seat_month": " a month", "seat_year": " a year"}


def cost_of(task: Task, prices: Prices, series: PriceSeries | None, summary: ReviewSummary | None) -> Cost | None:
    plans = {
        f.plan for f in (summary.findings if summary else ()) if f.plan and f.constraint in task.parsed.constraints
    }
    plans = {plan for plan in plans if plan.casefold() != "free"}
    series = series or PriceSeries(candidate_id="")
    plan, snapshot_id = _dearest(plans, series, prices.currency) if plans else (None, series.current_snapshot_id)
    cost, series = Cost(plan=plan, snapshot_id=snapshot_id), series.priced_by(snapshot_id, prices.currency)
    count, seats = 0, task.parsed.seats or 0
    if series.per in _PERIODS:
        count, cost.total_for = seats, counted(seats, "seat") + _PERIODS[series.per]
    elif series.per == "night" and prices.stay:
        count, cost.total_for = prices.stay.nights, counted(prices.stay.nights, "night")
    if count > 1 and series.current:
        cost.total = round(series.current * count, 2)
    else:
        cost.total_for = ""
    return cost if plan or cost.total else None


def as_needed(series: PriceSeries, cost: Cost | None, currency: str) -> PriceSeries:
    return series.priced_by(cost.snapshot_id, currency) if cost and cost.plan else series


def _dearest(plans: set[str], series: PriceSeries, currency: str) -> tuple[str, str | None]:
    """A dearer plan has what the cheaper ones have. One with no price is taken to be the dearest."""
    cheapest = {}
    for plan in sorted(plans):
        priced = [
            (s.per != series.per, amount, s.id)
            for s in series.snapshots
            if s.state != "ended" and (s.plan or "").casefold() == plan.casefold()
            if (amount := s.amount_in(currency)) is not None
        ]
        if not priced:
            return plan, None
        cheapest[plan] = min(priced)[1:]
    plan = max(cheapest, key=cheapest.__getitem__)
    return plan, cheapest[plan][1]
