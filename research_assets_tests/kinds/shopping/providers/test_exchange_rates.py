import pytest

from research_assets.kinds.shopping.providers.exchange_rates import conversion, rates_date


def test_a_rate_is_dated_and_agrees_with_its_inverse(new_access):
    access = new_access()
    there, back = conversion(access, 1, "EUR", "DKK"), conversion(access, 1, "DKK", "EUR")
    # The krone is pegged to the euro, so this holds for any release of the rates.
    assert (there.rate, there.rate_date) == (pytest.approx(7.46, abs=0.17), rates_date())
    assert there.rate * back.rate == pytest.approx(1)


@pytest.mark.parametrize("currency", ["XXX", "HRK"], ids=["unknown", "discontinued"])
def test_a_currency_without_a_current_rate_has_none(new_access, currency):
    access = new_access()
    assert conversion(access, 1, currency, "EUR") is None
    assert [(entry.kind, entry.status) for entry in access.evidence.used] == [("rate", "empty")]


def test_a_replay_knows_only_the_recorded_rates(new_access):
    live = conversion(new_access(), 1, "USD", "GBP")
    replay = new_access(replaying=True)
    assert (conversion(replay, 1, "USD", "GBP"), conversion(replay, 1, "USD", "EUR")) == (live, None)


def test_an_amount_too_large_to_store_stays_unconverted(new_access):
    assert conversion(new_access(), 9e11, "EUR", "JPY") is None
