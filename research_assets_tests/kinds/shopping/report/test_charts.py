from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets import schema
from research_assets.kinds.shopping.alerts import price_histories
from research_assets.kinds.shopping.report import charts
from research_assets.kinds.shopping.report.candidate import candidate_views
from research_assets_tests.support import artifacts as build


def scatter(**fields):
    inputs = build.report_inputs(**fields)
    return charts.price_against_rating(candidate_views(inputs), inputs)


def histories(*snapshots):
    inputs = build.report_inputs(prices=build.prices(build.series("alba", *snapshots)))
    return charts.price_histories(candidate_views(inputs), "EUR")


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.lists(st.floats(0, 1e12), min_size=1, max_size=5))
def test_an_axis_covers_its_values_with_a_few_ticks(values):
    axis = charts.Axis.covering(values, least_span=max(1, max(values) / 5))
    assert all(0 <= axis.x(value) <= 100 for value in values)
    assert 2 <= len(axis.ticks) <= 8


def test_dearer_lies_to_the_right_and_better_lies_higher():
    chart = scatter()
    alba, brisa, cedro = chart.dots
    assert cedro.x < alba.x < brisa.x < chart.budget[0]
    assert brisa.y < alba.y < cedro.y


def test_a_budget_in_another_unit_draws_no_line():
    assert scatter(task=build.task(budget_per="week")).budget is None


def test_prices_in_different_units_are_not_plotted_together():
    prices = build.prices(
        build.series("alba", build.snapshot(99)), build.series("brisa", build.snapshot(9, per="week"))
    )
    assert scatter(prices=prices) is None


def test_one_days_prices_are_no_history():
    assert histories(build.snapshot(150), build.snapshot(160, seller="Other")) == []


def test_a_history_never_joins_two_sellers():
    earlier = build.snapshot(170, state="ended", observed_at=build.days_ago(10), last_seen_at=build.days_ago(5))
    [history] = histories(earlier, build.snapshot(160, seller="Other"), build.snapshot(150))
    assert [[x for x, _ in line] for line in history.lines] == [[0, 50, 100, 100], [100, 100]]


def test_no_chart_joins_a_monthly_price_to_an_annual_one_or_to_a_larger_teams():
    terms = [{"billing": "monthly"}, {"billing": "annual", "seats": 50}, {"billing": "annual"}]
    days = {"observed_at": build.days_ago(3), "last_seen_at": build.NOW}
    snapshots = [build.snapshot(amount, **days, **each) for amount, each in zip((12, 40, 10), terms, strict=True)]
    results = {
        schema.Prices: build.prices(build.series("alba", *snapshots)),
        schema.CandidateList: build.candidate_list(build.candidate("Alba")),
    }
    [watched], [reported] = price_histories(results), histories(*snapshots)
    assert ([amount for _, amount in watched.points], len(reported.lines)) == ([10, 10], 3)


def test_two_candidates_at_one_point_get_separate_marks():
    prices = build.prices(build.series("alba", build.snapshot(99)), build.series("brisa", build.snapshot(99)))
    first, second = scatter(prices=prices, reviews=build.reviews(build.summary("alba"), build.summary("brisa"))).dots
    assert first.y == second.y == first.mark_y
    assert abs(first.mark_y - second.mark_y) >= charts.MARK_HEIGHT
