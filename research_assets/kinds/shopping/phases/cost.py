"""What a candidate costs for this need: the plan or variant with the must-haves, and all seats' or nights' total."""

from research_assets.kinds.shopping.models import Cost, Finding, Prices, PriceSeries, PriceSnapshot, ReviewSummary, Task
from research_assets.kinds.shopping.models.base import Per
from research_assets.rendering.wording import counted

MONTHS: dict[Per, int] = {"month": 1, "seat_month": 1, "year": 12, "seat_year": 12}


def cost_of(task: Task, prices: Prices, series: PriceSeries, summary: ReviewSummary) -> Cost | None:
    """None where the current price says it all."""
    team = task.parsed.seats or 0
    plan, snapshot = _needed(task, series, summary, prices.currency)
    cost = Cost(plan=plan, snapshot_id=snapshot.id if snapshot else None)
    if snapshot and (amount := snapshot.amount_in(prices.currency)) is not None:
        by_seat = snapshot.per.startswith("seat")
        if team > 1 and (by_seat or snapshot.seats) and (amount or plan):
            period = f" a {snapshot.per.removeprefix('seat_')}" if snapshot.per in MONTHS else ""
            cost.total, cost.total_for = round(amount * (team if by_seat else 1), 2), counted(team, "seat") + period
        elif snapshot.per == "night" and amount and prices.stay and (nights := prices.stay.nights) > 1:
            cost.total, cost.total_for = round(amount * nights, 2), counted(nights, "night")
    return cost if plan or cost.total_for or cost.snapshot_id != series.current_snapshot_id else None


def as_needed(series: PriceSeries, cost: Cost | None, currency: str) -> PriceSeries:
    """The series with the price that this need would pay as its current one."""
    return series.priced_by(cost.snapshot_id, currency) if cost else series


def plan_label(plan: str) -> str:
    return f"the {plan} {'version' if plan[0].isdigit() else 'plan'}"


def _needed(
    task: Task, series: PriceSeries, summary: ReviewSummary, currency: str
) -> tuple[str | None, PriceSnapshot | None]:
    """The plan or variant that the must-haves call for, if any, and the price to go by."""
    team, current = task.parsed.seats or 1, series.current_snapshot
    met = [each for each in summary.findings if each.status == "met" and each.constraint in task.parsed.constraints]
    usable = [
        s
        for s in series.snapshots
        if s.state != "ended" and not s.unconfirmed and s.amount_in(currency) is not None
        if not isinstance(s.seats, int) or s.seats >= team
    ]

    def outlay(s: PriceSnapshot) -> float:
        return (s.amount_in(currency) or 0) * (team if s.per.startswith("seat") else 1) / MONTHS.get(s.per, 1)

    def cheapest(some: list[PriceSnapshot]) -> PriceSnapshot | None:
        """A shop's before an article's. A flat price that names no users may be for one, so it comes last."""
        return min(
            some,
            key=lambda s: (s.in_stock is False, s.kind == "mention", s.per != series.per and not s.seats, outlay(s)),
            default=None,
        )

    def price_of(finding: Finding) -> PriceSnapshot | None:
        """A variant costs what the page that describes it says."""
        plan = (finding.plan or "").casefold()
        page = finding.quote.source_id if finding.quote and plan[0].isdigit() else ""
        return cheapest([s for s in usable if plan in (s.plan or "").casefold().split(", ") or s.source_id == page])

    if paid := [(f.plan, price_of(f)) for f in met if f.plan and f.plan.casefold() != "free"]:
        # A dearer plan has what the cheaper ones have. One with no price is taken to be the dearest.
        return max(paid, key=lambda each: outlay(each[1]) if each[1] else float("inf"))
    is_free_enough = task.parsed.seats and sum(bool(f.plan) for f in met) == len(task.parsed.constraints)
    if is_free_enough and (free := cheapest([s for s in usable if s.seats and not s.amount])):
        return free.plan, free
    if current is None or (current in usable and (current.kind == "user" or not task.parsed.seats)):
        return None, current
    rivals = [s for s in usable if s.amount and (s is current or s.seats or current not in usable)]
    return None, cheapest(rivals) or (current if current in usable else None)
