from datetime import date

from research_assets import schema
from research_assets.kinds.shopping.phases.cost import as_needed, cost_of
from research_assets.kinds.shopping.phases.verdicts import budget_verdict, constraint_verdicts

TASK = schema.Task(
    mission_id="m",
    raw_query="chat",
    parsed=schema.ParsedQuery(topic="chat", category="software", seats=12, budget_max=8, constraints=["SSO"]),
)
PLANS = [
    schema.PriceSnapshot(id=plan, plan=plan, amount=amount, currency="EUR", per="seat_month")
    for plan, amount in (("Basic", 4), ("Team", 9))
]
SERIES = schema.PriceSeries(candidate_id="a", per="seat_month", current=4, current_snapshot_id="Basic", snapshots=PLANS)
PRICES = schema.Prices(mission_id="m", currency="EUR", series=[SERIES])


def summary(**finding):
    return schema.ReviewSummary(candidate_id="a", findings=[schema.Finding(constraint="SSO", **finding)])


def judged(plan):
    cost = cost_of(TASK, PRICES, SERIES, summary(status="met", plan=plan))
    verdict = budget_verdict(TASK, PRICES, as_needed(SERIES, cost, "EUR"), date(2027, 1, 1), cost.plan)
    return cost.total, cost.total_for, verdict.leaning or verdict.status


def test_the_price_is_that_of_the_plan_with_the_must_haves():
    assert judged(None) == (48, "12 seats a month", "met")
    assert judged("Team") == (108, "12 seats a month", "not_met")
    assert judged("Enterprise") == (None, "", "unlikely")


def test_sources_that_disagree_are_a_conflict():
    yes, no = (schema.Quote(text=text, source_id="s") for text in ("Has SSO", "No SSO"))
    [verdict] = constraint_verdicts(TASK, "Talko", summary(status="unknown", quote=yes, conflict=no))
    assert (verdict.reason, verdict.quote, verdict.conflict) == ("the sources disagree", yes, no)
