"""Whether a candidate meets the budget and each constraint. Only firm evidence says met or not met."""

from datetime import date
from typing import Literal

from research_assets.kinds.shopping.models import Prices, PriceSeries, PriceSnapshot, ReviewSummary, Stay, Task, Verdict
from research_assets.kinds.shopping.models.base import Per
from research_assets.kinds.shopping.phases.price_history import is_foreign
from research_assets.kinds.shopping.phases.votes import is_old
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.names import makers_in
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.models import Quote
from research_assets.rendering.wording import money
from research_assets.text.folding import fold

BUDGET = "budget"
FAR_OVER_BUDGET = 1.2
_MONTHS: dict[Per, int] = {"month": 1, "seat_month": 1, "year": 12, "seat_year": 12}


def budget_verdict(
    task: Task, prices: Prices, series: PriceSeries | None, today: date, plan: str | None = None
) -> Verdict | None:
    """`plan` is the one that has the must-haves."""
    budget = task.parsed.budget_max
    if budget is None:
        return None
    if plan and not (series and series.current_snapshot):
        reason = f"the must-haves need the {plan} plan, whose price no source gives"
        return Verdict(constraint=BUDGET, status="unknown", leaning="unlikely", reason=reason)
    snapshot = series.current_snapshot if series else None
    if series is None or snapshot is None or series.current is None:
        unconverted = series is not None and any(s.state != "ended" for s in series.snapshots)
        return Verdict(
            constraint=BUDGET, status="unknown", reason=f"no price {f'in {prices.currency} ' * unconverted}was found"
        )
    quote = Quote(text=snapshot.quote, source_id=snapshot.source_id) if snapshot.quote and snapshot.source_id else None
    price = money(series.current, prices.currency, series.per)
    cost = cost_against_budget(task, prices, series)
    if cost is None:
        return Verdict(
            constraint=BUDGET,
            status="unknown",
            reason=f"{price} cannot be compared with the budget's unit",
            quote=quote,
        )
    within = cost <= budget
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
    factor = _factor(series.per, _budget_unit(task), task.parsed.seats, prices.stay)
    return None if factor is None else round(series.current * factor, 2)


def constraint_verdicts(task: Task, name: str, summary: ReviewSummary | None) -> list[Verdict]:
    findings = {finding.constraint: finding for finding in summary.findings} if summary else {}
    reasons = {"met": "a source confirms it", "not_met": "a source says otherwise", "unknown": "no source settles it"}
    verdicts = []
    for constraint in task.parsed.constraints:
        if by_maker := _maker_verdict(constraint, name):
            verdicts.append(by_maker)
            continue
        finding = findings.get(constraint)
        status = finding.status if finding else "unknown"
        quote = finding.quote if finding else None
        reason = reasons[status] if quote or status == "unknown" else "as you entered"
        if finding and finding.conflict:
            reason = "the sources disagree"
        elif finding and finding.plan:
            reason += f", in the {finding.plan} plan"
        read = finding.model_dump(include={"quote", "conflict", "by"}) if finding else {}
        verdicts.append(Verdict(constraint=constraint, status=status, reason=reason, **read))
    return verdicts


def _maker_verdict(constraint: str, name: str) -> Verdict | None:
    """For "not Sony", the candidate's name decides, if it names a maker."""
    negation, _, rest = fold(constraint).partition(" ")
    unwanted = makers_in(rest) if negation in words("queries", "without") else set()
    if not unwanted or not (makers := makers_in(name)) or len(rest.split()) > 2 * len(unwanted):
        return None
    if makers & unwanted:
        return Verdict(constraint=constraint, status="not_met", reason="its name says otherwise", by="rules")
    return Verdict(constraint=constraint, status="met", reason="its name shows another maker", by="rules")


def _budget_unit(task: Task) -> Per:
    return task.parsed.budget_per or traits_of(task.parsed.category).units[0]


def _factor(priced_per: Per, budget_per: Per, seats: int | None, stay: Stay | None) -> float | None:
    if priced_per == budget_per:
        return 1
    if stay and (priced_per, budget_per) == ("night", "stay"):
        return stay.nights
    if priced_per in ("night", "day") and budget_per == "week":
        return 7
    if priced_per in _MONTHS and budget_per in _MONTHS:
        by_seat = priced_per.startswith("seat") - budget_per.startswith("seat")
        return _MONTHS[budget_per] / _MONTHS[priced_per] * float(seats or 1) ** by_seat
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
