"""Whether a candidate meets the budget and each constraint. Only firm evidence says met or not met."""

from datetime import date
from typing import Literal

from research_assets.kinds.shopping.models import Prices, PriceSeries, PriceSnapshot, ReviewSummary, Stay, Task, Verdict
from research_assets.kinds.shopping.models.base import Per
from research_assets.kinds.shopping.phases.cost import MONTHS, plan_label
from research_assets.kinds.shopping.phases.price_history import is_foreign
from research_assets.kinds.shopping.phases.votes import is_old
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.constraints.items import by_name
from research_assets.models import Quote
from research_assets.models.findings import FindingStatus
from research_assets.rendering.wording import money

BUDGET = "budget"
FAR_OVER_BUDGET = 1.2


def budget_verdict(
    task: Task, prices: Prices, series: PriceSeries | None, today: date, plan: str | None = None
) -> Verdict | None:
    """`plan` is the one that has the must-haves."""
    budget = task.parsed.budget_max
    if budget is None:
        return None
    if plan and not (series and series.current_snapshot):
        reason = f"the must-haves need {plan_label(plan)}, whose price no source gives"
        return Verdict(constraint=BUDGET, status="unknown", leaning="unlikely", reason=reason)
    snapshot = series.current_snapshot if series else None
    if series is None or snapshot is None or series.current is None:
        seen = [s for s in series.snapshots if s.state != "ended"] if series else []
        which = "for this team " if any(s.seats for s in seen) else f"in {prices.currency} " if seen else ""
        return Verdict(constraint=BUDGET, status="unknown", reason=f"no price {which}was found")
    quote = Quote(text=snapshot.quote, source_id=snapshot.source_id) if snapshot.quote and snapshot.source_id else None
    price = money(series.current, prices.currency, series.per)
    cost = cost_against_budget(task, prices, series)
    if not snapshot.amount and not plan and task.parsed.constraints and task.parsed.category == "software":
        reason = "only its free plan is priced, which may not have the must-haves"
        return Verdict(constraint=BUDGET, status="unknown", reason=reason, quote=quote)
    if cost is None:
        reason = f"{price} cannot be compared with the budget's unit"
        return Verdict(constraint=BUDGET, status="unknown", reason=reason, quote=quote)
    within = cost <= budget
    price += f" for {snapshot.seats} users" if snapshot.seats else ""
    reason = f"{price} is {'within' if within else 'over'} the budget"
    if doubt := _why_indicative(task, series, snapshot, today):
        leaning: Literal["likely", "unlikely"] = "likely" if within else "unlikely"
        return Verdict(
            constraint=BUDGET, status="unknown", leaning=leaning, reason=f"{reason}, but {doubt}", quote=quote
        )
    return Verdict(constraint=BUDGET, status="met" if within else "not_met", reason=reason, quote=quote)


def cost_against_budget(task: Task, prices: Prices, series: PriceSeries) -> float | None:
    """The current price in the budget's currency and unit, where it can be put so."""
    if series.current is None or prices.currency != task.parsed.budget_currency:
        return None
    snapshot, unit, budget = series.current_snapshot, _budget_unit(task), task.parsed.budget_max or 0
    factor = _factor(series.per, unit, task.parsed.seats, prices.stay)
    if factor is None:
        return None
    cost, is_flat = round(series.current * factor, 2), series.per in ("month", "year") and unit.startswith("seat")
    # A flat price that names no users may be for one or for all, so it counts only where both agree.
    is_open = is_flat and not (snapshot and snapshot.seats) and cost <= budget < cost * (task.parsed.seats or 1)
    return None if is_open else cost


def constraint_verdicts(task: Task, name: str, summary: ReviewSummary | None) -> list[Verdict]:
    findings = {finding.constraint: finding for finding in summary.findings} if summary else {}
    reasons = {"met": "a source confirms it", "not_met": "a source says otherwise", "unknown": "no source settles it"}
    verdicts = []
    for constraint in task.parsed.constraints:
        if by_maker := by_name(name, constraint):
            reason = "its name shows another maker" if by_maker[0] else "its name says otherwise"
            status: FindingStatus = "met" if by_maker[0] else "not_met"
            verdicts.append(Verdict(constraint=constraint, status=status, reason=reason, by="rules"))
            continue
        finding = findings.get(constraint)
        status = finding.status if finding else "unknown"
        quote = finding.quote if finding else None
        reason = reasons[status] if quote or status == "unknown" else "as you entered"
        if finding and finding.conflict:
            reason = "the sources disagree"
        elif finding and finding.plan:
            where = plan_label(finding.plan)
            reason = f"{reason}, in {where}" if status == "met" else f"only {where} has it, and no source prices that"
        read = finding.model_dump(include={"quote", "conflict", "by"}) if finding else {}
        verdicts.append(Verdict(constraint=constraint, status=status, reason=reason, **read))
    return verdicts


def _budget_unit(task: Task) -> Per:
    return task.parsed.budget_per or traits_of(task.parsed.category).units[0]


def _factor(priced_per: Per, budget_per: Per, seats: int | None, stay: Stay | None) -> float | None:
    if priced_per == budget_per:
        return 1
    if stay and (priced_per, budget_per) == ("night", "stay"):
        return stay.nights
    if priced_per in ("night", "day") and budget_per == "week":
        return 7
    if priced_per in MONTHS and budget_per in MONTHS:
        by_seat = priced_per.startswith("seat") - budget_per.startswith("seat")
        return MONTHS[budget_per] / MONTHS[priced_per] * float(seats or 1) ** by_seat
    return None


def _why_indicative(task: Task, series: PriceSeries, snapshot: PriceSnapshot, today: date) -> str | None:
    source = series.source_of(snapshot)
    if snapshot.kind == "from":
        by_stay = traits_of(task.parsed.category).priced_by_stay
        return "it is a “from” price" + ", not one for your dates and party" * by_stay
    if snapshot.kind == "mention":
        return f"it is from {'an old' if source and is_old(source, today) else 'an'} article, not an offer"
    if not task.parsed.seats and series.per.startswith("seat") != _budget_unit(task).startswith("seat"):
        return "that is for one user, and the query does not say how many there are"
    if snapshot.state == "aged":
        return f"it was last seen on {(snapshot.last_seen_at or snapshot.observed_at).date()}"
    if snapshot.in_stock is False:
        return "it is out of stock"
    if is_foreign(snapshot, task):
        return f"the offer is from another country than {task.config.region[-2:]}"
    return None
