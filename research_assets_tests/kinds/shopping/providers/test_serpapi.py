import logging
from datetime import date

import pytest

from research_assets.kinds.shopping.models.prices import Stay
from research_assets.kinds.shopping.providers.google import hotel_offers, shopping_offers
from research_assets.kinds.shopping.reading.money import states_amount
from research_assets.kinds.shopping.reading.ratings.quotes import states_rating
from research_assets.providers.serpapi import ask_serpapi
from research_assets.text.quotes import PageText
from research_assets_tests.support.servers import Response
from research_assets_tests.support.services import SerpApi, hotel, offer, rate, stand_in_web

SEARCH = {"engine": "google", "q": "quiet kettle"}
STAY = Stay(check_in=date(2027, 7, 10), check_out=date(2027, 7, 17), adults=2, child_ages=[0, 8])


@pytest.fixture
def web():
    with stand_in_web() as proxy:
        yield proxy


@pytest.fixture
def serpapi(web):
    return SerpApi(web, organic=[{"title": "Kettles"}])


@pytest.fixture
def access(new_access):
    return new_access(serpapi_api_key=SerpApi.KEY)


def hotels(access, stay=STAY):
    return hotel_offers(access, "Isla Verde", stay, currency="EUR", region="de-DE")


def test_a_search_costs_one_credit_and_replays_without_a_key(access, new_access, serpapi):
    live = ask_serpapi(access, "search", SEARCH)
    assert (live.value["organic_results"], live.entry.credits) == ([{"title": "Kettles"}], 1)
    assert ask_serpapi(new_access(replaying=True), "search", SEARCH).value == live.value
    assert len(serpapi.asked) == 1


def test_no_results_is_empty_and_no_failure(access, serpapi):
    answer = hotels(access)
    assert (answer.entry.status, answer.value) == ("empty", [])


def test_the_cap_on_paid_calls_holds(new_access, serpapi):
    access = new_access(serpapi_api_key=SerpApi.KEY, max_paid_calls=1)
    assert [ask_serpapi(access, "search", SEARCH | {"q": q}).entry.status for q in "ab"] == ["ok", "not_sent"]


def test_a_missing_key_sends_nothing(new_access, serpapi):
    entry = ask_serpapi(new_access(), "search", SEARCH).entry
    assert (entry.status, entry.retryable, serpapi.asked) == ("needs_user", True, [])


@pytest.mark.parametrize(
    ("fault", "status", "reason", "calls"),
    [
        (Response.of_json({"error": "Invalid API key."}, 401), "needs_user", "refused the key", 1),
        (Response.of_json({"error": "You have run out of searches."}, 429), "needs_user", "run out", 1),
        (Response.of_json({"error": "Too fast."}, 429, {"Retry-After": "0"}), "blocked", "limiting", 2),
        (Response.of_json({"error": "Bad date."}, 400), "give_up", "Bad date.", 1),
        (Response.of_json({"search_metadata": {"status": "Error"}, "error": "Oops"}), "retry", "Oops", 1),
        (Response(body="<p>Log in</p>"), "retry", "not the JSON", 1),
    ],
)
def test_each_failure_is_named(access, serpapi, fault, status, reason, calls):
    serpapi.fault = fault
    answer = ask_serpapi(access, "search", SEARCH)
    assert (answer.entry.status, answer.value, len(serpapi.asked)) == (status, {}, calls)
    assert reason in answer.entry.reason


@pytest.mark.parametrize("status", [200, 400])
def test_an_echoed_key_is_neither_stored_nor_logged(access, serpapi, caplog, status):
    caplog.set_level(logging.DEBUG)
    serpapi.fault = Response.of_json({"search_metadata": {"status": "Success"}, "error": SerpApi.KEY}, status)
    entry = ask_serpapi(access, "search", SEARCH).entry
    assert SerpApi.KEY not in entry.model_dump_json() + access.evidence.body(entry).decode() + caplog.text


def test_hotels_are_priced_for_the_dates_and_the_party(access, serpapi):
    hotels(access)
    asked = [serpapi.asked[0][name] for name in ("check_in_date", "adults", "children", "children_ages", "gl")]
    assert asked == ["2027-07-10", "2", "2", "8,1", "de"]


def test_a_party_of_two_rooms_is_priced_by_its_fuller_room(access, serpapi):
    hotels(access, STAY.model_copy(update={"adults": 3, "rooms": 2}))
    assert (serpapi.asked[0]["adults"], serpapi.asked[0]["children_ages"]) == ("2", "8")


def test_a_hotel_has_its_taxed_nightly_price_and_its_guests_rating(access, serpapi):
    taxed = rate(1180) | {"before_taxes_fees": "€1,050", "extracted_before_taxes_fees": 1050}
    serpapi.hotels = [hotel("Casa Lumbre", rate_per_night=taxed, total_rate=rate(8260), extracted_hotel_class=5)]
    answer = hotels(access)
    (price,), (rating,) = answer.value[0].prices, answer.value[0].ratings
    assert (price.amount, price.currency, price.per, price.kind) == (1180, "EUR", "night", "offer")
    assert (rating.value, rating.scale, rating.count) == (4.4, 5, 812)
    stored = PageText(access.evidence.body(answer.entry), answer.entry.content_type)
    assert stored.holds(price.quote) and states_amount(price.quote, 1180)
    assert stored.holds(rating.quote) and states_rating(rating.quote, 4.4, 5)


def test_an_exact_name_gives_one_hotel_with_each_sellers_price(access, serpapi):
    sellers = [{"source": name, "rate_per_night": rate(amount)} for name, amount in [("Bedly", 190), ("Roomo", 175)]]
    serpapi.hotels = hotel("Casa Lumbre", 175, prices=sellers, featured_prices=sellers[:1], address="Calle Sal 4")
    (item,) = hotels(access).value
    assert [(price.seller, price.amount) for price in item.prices] == [("Roomo", 175), ("Bedly", 190)]
    assert item.address == "Calle Sal 4"


def test_excluded_amenities_read_as_absent(access, serpapi):
    serpapi.hotels = [hotel("Casa Lumbre", amenities=["Spa"], excluded_amenities=["No parking", "Pool"])]
    assert hotels(access).value[0].features == ["Spa", "No parking", "No Pool"]


def test_a_price_in_another_currency_than_was_asked_keeps_its_own(access, serpapi):
    serpapi.hotels = [hotel("Casa Lumbre", 150, sign="£")]
    assert hotels(access).value[0].prices[0].currency == "GBP"


def test_fields_of_the_wrong_type_cost_only_themselves(access, serpapi):
    odd = {"rate_per_night": {"extracted_lowest": float("nan")}, "amenities": 3, "link": "javascript:x", "prices": [1]}
    serpapi.hotels = [None, {"name": 7}, hotel("Casa\0 \ud800Lumbre", rating=True, **odd)]
    assert [item.model_dump(exclude_defaults=True) for item in hotels(access).value] == [{"name": "Casa Lumbre"}]


@pytest.mark.parametrize(
    ("region", "shown", "currency"),
    [("en-US", "$1,299.50", "USD"), ("en-CA", "$1,299.50", "CAD"), ("de-DE", "1.299,50\xa0€", "EUR")],
)
def test_an_offer_is_read_in_the_currency_of_its_region(access, serpapi, region, shown, currency):
    serpapi.shopping = [offer("Kelvo Brisa", 1299.5, price=shown)]
    answer = shopping_offers(access, "Kelvo Brisa", region=region)
    (price,) = answer.value[0].prices
    assert (price.amount, price.currency, price.per, price.seller) == (1299.5, currency, "item", "Corner Shop")
    assert PageText(access.evidence.body(answer.entry), answer.entry.content_type).holds(price.quote)


@pytest.mark.parametrize(
    "fields",
    [
        {"second_hand_condition": "refurbished"},
        {"title": "Kelvo Brisa (Open Box)"},
        {"title": "Kelvo Brisa mieten"},
        {"extensions": ["Pre-owned"]},
        {"price": "$40.00/mo"},
        {"installment": {"period": 12}},
        {"alternative_price": {"price": "€37.00", "currency": "EUR"}},
        {"price": "$40,000"},
        {"extracted_price": None},
    ],
    ids=str,
)
def test_only_new_goods_at_a_full_and_provable_price_are_offers(access, serpapi, fields):
    serpapi.shopping = [offer("Kelvo Brisa", 40) | fields, offer("Kelvo Brisa", 399)]
    assert [item.prices[0].amount for item in shopping_offers(access, "Kelvo Brisa", region="en-US").value] == [399]
