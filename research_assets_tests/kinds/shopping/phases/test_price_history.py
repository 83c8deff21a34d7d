import pytest

from research_assets import schema
from research_assets.kinds.shopping.phases.price_history import extended, with_figures
from research_assets_tests.support import artifacts as a

TASK = a.task(category="product", config={"region": "de-DE"})


def seen(amount, shop="north", **fields):
    return a.snapshot(amount, **{"per": "item", "seller": shop, "source_id": shop} | fields), a.source(shop)


def after(*rounds, checked=None):
    """The series after a round a day. Unless told otherwise, each round checks the pages that it saw a price on."""
    series = schema.PriceSeries(candidate_id="alba")
    for day, observations in enumerate(rounds):
        dated = [(s.model_copy(update={"observed_at": a.days_ago(-day)}), source) for s, source in observations]
        series = extended(series, dated, checked or {source.url for _, source in dated})
    return with_figures(series, "EUR", TASK, a.TODAY)


def states(series):
    return [(snapshot.amount, snapshot.state) for snapshot in series.snapshots]


def test_an_unchanged_price_extends_its_snapshot():
    [snapshot] = after([seen(100)], [seen(100)]).snapshots
    assert (snapshot.observed_at, snapshot.last_seen_at) == (a.NOW, a.days_ago(-1))


def test_a_changed_price_is_appended_even_if_it_was_seen_before():
    series = after([seen(100)], [seen(80)], [seen(100)])
    assert states(series) == [(100, "ended"), (80, "ended"), (100, "live")]
    assert len({snapshot.id for snapshot in series.snapshots}) == 3
    assert (series.current, series.min, series.max, series.median) == (100, 80, 100, 100)


@pytest.mark.parametrize(
    ("amounts", "trend"), [([100], "unknown"), ([100, 100], "flat"), ([100, 90], "down"), ([100, 80, 90], "up")]
)
def test_the_trend_is_the_sellers_latest_move(amounts, trend):
    assert after(*([seen(amount)] for amount in amounts)).trend == trend


def test_the_trend_never_compares_two_sellers():
    series = after([seen(100)], [seen(100), seen(70, "south")])
    assert (series.current, series.trend) == (70, "unknown")


def test_a_price_whose_page_could_not_be_checked_is_kept_as_aged():
    series = after([seen(100)], [])
    assert (states(series), series.current) == ([(100, "aged")], 100)


def test_a_price_that_left_its_page_has_ended():
    series = after([seen(100)], [], checked={a.source("north").url})
    assert (states(series), series.current) == ([(100, "ended")], None)


def test_an_aged_price_that_is_seen_again_is_live_again():
    assert states(after([seen(100)], [], [seen(100)])) == [(100, "live")]


@pytest.mark.parametrize(
    "doubt", [{"kind": "from"}, {"kind": "mention"}, {"in_stock": False}, {"country": "FR"}, {"state": "aged"}]
)
def test_a_real_offer_is_current_before_a_cheaper_doubtful_price(doubt):
    series = extended(schema.PriceSeries(candidate_id="alba"), [seen(100), seen(60, "south", **doubt)], ())
    assert with_figures(series, "EUR", TASK, a.TODAY).current == 100


def test_a_free_plan_is_not_the_current_price():
    assert after([seen(0, plan="Free"), seen(12, plan="Team")]).current == 12


def test_figures_mix_neither_units_nor_currencies():
    series = after([seen(100), seen(9, per="month"), seen(5000, currency="ISK")])
    assert (series.per, series.current, series.min, series.max) == ("item", 100, 100, 100)
