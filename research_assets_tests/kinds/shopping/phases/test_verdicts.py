import pytest

from research_assets import schema
from research_assets.kinds.shopping.phases.stay import stay_for
from research_assets.kinds.shopping.phases.verdicts import budget_verdict, constraint_verdicts
from research_assets_tests.support import artifacts as a

PRODUCT = a.task(category="product", config={"region": "de-DE"})


def verdict_on(snapshot, task=PRODUCT, **series_fields):
    series = a.series("alba", snapshot, **series_fields)
    return budget_verdict(task, a.prices(series, stay=stay_for(task, a.TODAY)), series, a.TODAY, None)


@pytest.mark.parametrize(("amount", "status"), [(199, "met"), (200, "met"), (200.01, "not_met")])
def test_a_real_offer_settles_the_budget_and_is_quoted(amount, status):
    verdict = verdict_on(a.snapshot(amount, per="item", country="DE"))
    assert (verdict.status, verdict.leaning, verdict.quote) == (status, None, a.quote(f"€{amount}", "shop"))


@pytest.mark.parametrize(("amount", "leaning"), [(150, "likely"), (250, "unlikely")])
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"kind": "from"}, "“from” price"),
        ({"kind": "mention"}, "an old article"),
        ({"country": "FR"}, "another country than DE"),
        ({"in_stock": False}, "out of stock"),
        ({"state": "aged"}, "last seen on 2027-03-10"),
    ],
)
def test_an_indicative_price_never_settles_the_budget(fields, words, amount, leaning):
    old_page = a.source("shop", published_at=a.days_ago(400).date())
    verdict = verdict_on(a.snapshot(amount, per="item", **fields), sources=[old_page])
    assert (verdict.status, verdict.leaning) == ("unknown", leaning)
    assert words in verdict.reason


def test_a_price_in_another_unit_is_not_compared():
    verdict = verdict_on(a.snapshot(20, per="month"))
    assert (verdict.status, verdict.leaning) == ("unknown", None)


@pytest.mark.parametrize(("nightly", "status"), [(100, "met"), (101, "not_met")])
def test_a_budget_for_the_stay_covers_every_night(nightly, status):
    two_nights = a.task(budget_per="stay")
    assert verdict_on(a.snapshot(nightly, kind="dated_offer"), two_nights).status == status


@pytest.mark.parametrize(
    ("amount", "per", "status"),
    [(40, "seat_month", "met"), (41, "seat_month", "not_met"), (2400, "year", "met"), (481, "seat_year", "not_met")],
)
def test_a_teams_monthly_budget_covers_every_seat(amount, per, status):
    team = a.task(category="software", budget_per="month", seats=5)
    assert verdict_on(a.snapshot(amount, per=per), team).status == status


def test_without_a_price_the_budget_is_unknown_and_without_a_budget_there_is_no_verdict():
    assert budget_verdict(PRODUCT, a.prices(), a.prices().of("alba"), a.TODAY, None).reason == "no price was found"
    assert verdict_on(a.snapshot(10), a.task(budget_max=None)) is None


def test_each_constraint_gets_a_verdict_with_its_evidence():
    finding = schema.Finding(constraint="pool", status="not_met", quote=a.quote("There is no pool."))
    verdicts = constraint_verdicts(
        a.task(constraints=["pool", "parking"]), "Alba", a.summary("alba", findings=[finding])
    )
    assert [(v.status, v.quote) for v in verdicts] == [("not_met", finding.quote), ("unknown", None)]


def test_a_flat_price_does_not_break_a_budget_per_seat_when_the_seats_are_unknown():
    task = a.task(category="software", budget_max=10, budget_per="seat_month")
    assert verdict_on(a.snapshot(49, per="month"), task).status == "unknown"


def test_a_weekly_hotel_budget_is_compared_with_a_nightly_rate():
    task = a.task(budget_max=1000, budget_per="week")
    assert verdict_on(a.snapshot(400, kind="dated_offer"), task).status == "not_met"


@pytest.mark.parametrize(
    ("constraint", "name", "status"),
    [
        ("not Sony", "Sony Aura 5", "not_met"),
        ("not Sony", "Bose Aura 5", "met"),
        ("not Sony", "Aura 5", "unknown"),
        ("no Sony account needed", "Bose Aura 5", "unknown"),
    ],
)
def test_a_maker_that_is_not_wanted_is_told_by_the_name(constraint, name, status):
    assert [v.status for v in constraint_verdicts(a.task(constraints=[constraint]), name, a.reviews().of("a"))] == [
        status
    ]
