"""Whether a candidate meets the budget and each constraint. Only firm evidence says met or not met."""

from datetime import date
from functools import partial

from research_assets.kinds.shopping import models
from research_assets.kinds.shopping.models import Prices, PriceSeries, PriceSnapshot, Task, Verdict
from research_assets.kinds.shopping.models.base import Per
from research_assets.kinds.shopping.phases.cost import MONTHS, plan_label
from research_assets.kinds.shopping.phases.price_history import is_foreign
from research_assets.kinds.shopping.phases.votes import is_old
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.constraints.figures import is_top_of_range
from research_assets.kinds.shopping.reading.constraints.items import by_name
from research_assets.models.sources import Quote
from research_assets.rendering.wording import money

BUDGET = "budget"
FAR_OVER_BUDGET = 1.2
_REASONS = {"met": "a source confirms it", "not_met": "a source says otherwise", "unknown": "no source settles it"}


def budget_verdict(task: Task, prices: Prices, series: PriceSeries, today: date, plan: str | None) -> Verdict | None:
    """`plan` is the one that has the must-haves."""
    if (budget := task.parsed.budget_max) is None:
        return None
    snapshot = series.current_snapshot
    unknown = partial(Verdict, constraint=BUDGET, status="unknown")
    if plan and not snapshot:
        reason = f"the must-haves need {plan_label(plan)}, whose price no source gives"
        return unknown(leaning="unlikely", reason=reason)
    if snapshot is None or series.current is None:
        seen = [s for s in series.snapshots if s.state != "ended"]
        which = "for this team " if any(s.seats for s in seen) else f"in {prices.currency} " if seen else ""
        return unknown(reason=f"no price {which}was found")
    quote = Quote(text=snapshot.quote, source_id=snapshot.source_id) if snapshot.quote and snapshot.source_id else None
    price = money(series.current, prices.currency, series.per)
    if not snapshot.amount and not plan and task.parsed.constraints and task.parsed.category == "software":
        return unknown(reason="only its free plan is priced, which may not have the must-haves", quote=quote)
    if (cost := cost_against_budget(task, prices, series)) is None:
        return unknown(reason=f"{price} cannot be compared with the budget's unit", quote=quote)
    within = cost <= budget
    price += f" for {snapshot.seats} users" if snapshot.seats else ""
    reason = f"{price} is {'within' if within else 'over'} the budget"
    if doubt := _why_indicative(task, series, snapshot, today):
        return unknown(leaning="likely" if within else "unlikely", reason=f"{reason}, but {doubt}", quote=quote)
    return Verdict(constraint=BUDGET, status="met" if within else "not_met", reason=reason, quote=quote)


def cost_against_budget(task: Task, prices: Prices, series: PriceSeries) -> float | None:
    """The current price in the budget's currency and unit, where it can be put so."""
    if series.current is None or prices.currency != task.parsed.budget_currency:
        return None
    snapshot, unit, budget = series.current_snapshot, budget_unit(task.parsed), task.parsed.budget_max or 0
    factor = _factor(series.per, unit, task.parsed.seats, prices.stay)
    if factor is None:
        return None
    cost, is_flat = round(series.current * factor, 2), series.per in ("month", "year") and unit.startswith("seat")
    # A flat price that names no users may be for one or for all, so it counts only where both agree.
    is_open = is_flat and not (snapshot and snapshot.seats) and cost <= budget < cost * (task.parsed.seats or 1)
    return None if is_open else cost


def constraint_verdicts(task: Task, name: str, summary: models.ReviewSummary) -> list[Verdict]:
    findings = {finding.constraint: finding for finding in summary.findings}

    def verdict(need: str) -> Verdict:
        if by_maker := by_name(name, need):
            reason = "its name shows another maker" if by_maker[0] else "its name says otherwise"
            return Verdict(constraint=need, status="met" if by_maker[0] else "not_met", reason=reason, by="rules")
        found = findings.get(need) or models.Finding(constraint=need, status="unknown")
        reason = _REASONS[found.status] if found.quote or found.status == "unknown" else "as you entered"
        said = Verdict(reason=reason, **found.model_dump(include={"constraint", "status", "quote", "conflict", "by"}))
        if found.conflict:
            said.reason = "the sources disagree"
        elif found.plan and found.status == "met":
            said.reason += f", in {plan_label(found.plan)}"
        elif found.plan:
            said.reason = f"only {plan_label(found.plan)} has it, and no source prices that"
        return said

    return list(map(verdict, task.parsed.constraints))


def with_hint(verdict: Verdict, hints: dict[str, Quote], summary: models.ReviewSummary) -> Verdict:
    """An open verdict, made to lean by a list's words that do not settle it."""
    hint = hints.get(verdict.constraint)
    is_open = verdict.status == "unknown" and not (verdict.quote or verdict.leaning)
    if not (hint and is_open and any(source.id == hint.source_id for source in summary.sources)):
        return verdict
    said = {"leaning": "likely", "reason": "a source suggests it"}
    if verdict.constraint == BUDGET and is_top_of_range(hint.text):
        said = {"leaning": "unlikely", "reason": f"{verdict.reason}, and a list calls it high-end", "by": "rules"}
    elif verdict.constraint == BUDGET:
        said |= {"reason": f"{verdict.reason}, but a list puts it within the budget", "by": "rules"}
    return verdict.model_copy(update={"quote": hint, **said})


def budget_unit(parsed: models.ParsedQuery) -> Per:
    return parsed.budget_per or traits_of(parsed.category).units[0]


def _factor(priced_per: Per, budget_per: Per, seats: int | None, stay: models.Stay | None) -> float | None:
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
        return "it is a “from” price, not one for your dates and party" if by_stay else "it is a “from” price"
    if snapshot.kind == "mention":
        return f"it is from {'an old' if source and is_old(source, today) else 'an'} article, not an offer"
    if not task.parsed.seats and series.per.startswith("seat") != budget_unit(task.parsed).startswith("seat"):
        return "that is for one user, and the query does not say how many there are"
    if snapshot.state == "aged":
        return f"it was last seen on {(snapshot.last_seen_at or snapshot.observed_at).date()}"
    if snapshot.in_stock is False:
        return "it is out of stock"
    if is_foreign(snapshot, task):
        return f"the offer is from another country than {task.config.region[-2:]}"
    return None
