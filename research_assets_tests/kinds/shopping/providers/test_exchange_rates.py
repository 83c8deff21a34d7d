import pytest

from research_assets.kinds.shopping.providers.exchange_rates import exchange_rate, rates_date


def test_a_rate_is_dated_and_agrees_with_its_inverse(new_access):
    access = new_access()
    there, back = exchange_rate(access, "EUR", "DKK"), exchange_rate(access, "DKK", "EUR")
    # The krone is pegged to the euro, so this holds for any release of the rates.
    assert (there.rate, there.date) == (pytest.approx(7.46, abs=0.17), rates_date())
    assert there.rate * back.rate == pytest.approx(1)


@pytest.mark.parametrize("currency", ["XXX", "HRK"], ids=["unknown", "discontinued"])
def test_a_currency_without_a_current_rate_has_none(new_access, currency):
    access = new_access()
    assert exchange_rate(access, currency, "EUR") is None
    assert [(entry.kind, entry.status) for entry in access.evidence.used] == [("rate", "empty")]


def test_a_replay_knows_only_the_recorded_rates(new_access):
    live = exchange_rate(new_access(), "USD", "GBP")
    replay = new_access(replaying=True)
    assert (exchange_rate(replay, "USD", "GBP"), exchange_rate(replay, "USD", "EUR")) == (live, None)
