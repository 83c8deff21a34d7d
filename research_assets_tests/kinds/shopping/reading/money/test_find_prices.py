from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices, parse_amount, states_amount

LOCALES = {
    "USD": ["en_US", "es_US"],
    "GBP": ["en_GB"],
    "EUR": ["de_DE", "de_AT", "fr_FR", "es_ES", "it_IT", "nl_NL", "pt_PT", "fi_FI", "en_IE"],
    "CHF": ["de_CH", "fr_CH"],
    "CAD": ["en_CA", "fr_CA"],
    "AUD": ["en_AU"],
    "MXN": ["es_MX"],
    "ARS": ["es_AR"],
    "BRL": ["pt_BR"],
    "SEK": ["sv_SE"],
    "DKK": ["da_DK"],
    "NOK": ["nb_NO"],
    "PLN": ["pl_PL"],
    "CZK": ["cs_CZ"],
    "RUB": ["ru_RU"],
    "TRY": ["tr_TR"],
    "INR": ["en_IN"],
    "ILS": ["he_IL"],
    "EGP": ["ar_EG"],
    "ZAR": ["en_ZA"],
    "CNY": ["zh_CN"],
    "JPY": ["ja_JP"],
    "KRW": ["ko_KR"],
    "VND": ["vi_VN"],
}


def amounts(text, hint=None):
    return [price.amount for price in find_prices(text, hint)]


@pytest.mark.parametrize(("currency", "locale"), [(code, each) for code in LOCALES for each in LOCALES[code]])
@settings(derandomize=True, deadline=None, database=None, max_examples=20)
@given(cents=st.integers(100, 999_999_999))
def test_a_formatted_amount_reads_back_the_same(currency, locale, cents):
    amount = Decimal(cents // 100) if currency in ("JPY", "KRW", "VND") else Decimal(cents) / 100
    language, country = locale.split("_")
    (price,) = find_prices(format_currency(amount, currency, locale=locale), CurrencyHint(None, country, language))
    assert (price.amount, price.currency) == (float(amount), currency)
    assert states_amount(price.quote, price.amount)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"$€.,-/ \n19٣İ", "000", "99", "⁹⁹", " to ", "kr", "USD", " a night", "ab "])))
def test_every_price_is_quoted_from_the_text_and_stated_by_its_quote(pieces):
    text = "".join(pieces)
    assert all(price.quote in text and states_amount(price.quote, price.amount) for price in find_prices(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Norvik WH-2000X4 $299", [299]),
        ("The Norvik 15 Pro Max $1,199", [1199]),
        ("1.299,- €", [1299]),
        ("CHF 1'299.–", [1299]),
        ("12€99", [12.99]),
        ("$12⁹⁹", [12.99]),
        ("19,99 € 24,99 €", [19.99, 24.99]),
        ("It costs 450 euros. 20 people bought it.", [450]),
        ("Now $299, was $399. Save $100", [299]),
        ("$215 $178 night", [178]),
        ("149,00 €109€90", [109.9]),
        ("$299 RRP $399", [299]),
        ("cut from $399 to $299", [299]),
        ("At the time of writing, the price was $412.", [412]),
        ("79 € statt 99 €", [79]),
        ("$80 + $5 shipping", [80]),
        ("4,50 € (9,00 €/kg)", [4.5]),
        ("$120 or 4 interest-free payments of $30", [120]),
    ],
)
def test_only_current_prices_are_read(text, expected):
    assert amounts(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "the best grinders under $500",
        "it raised $2 million, then $3.5bn",
        "3 Mio. € Umsatz, dann 4 € Rabatt",
        "por menos de 200 €",
        "économisez 20 €",
        "free shipping on orders over £50",
        "$50 more than its rival",
        "a 6 ft cable for the R5, written in PHP 8",
        "tickets for Euro 2024",
        "it weighs 12 pounds",
        "$0.00",
        "heizt in 5 Sek. auf",
        "$5 per 1,000 emails",
        "with the voucher (-$20)",
    ],
)
def test_other_sums_and_numbers_are_no_prices(text):
    assert amounts(text) == []


def test_a_space_parts_two_numbers_where_thousands_are_not_spaced():
    assert amounts("$20 100 ml", CurrencyHint(language="en")) == [20]
    assert amounts("Norvik 15 799 €", CurrencyHint(language="de")) == [799]
    assert amounts("au prix de 15 799 €", CurrencyHint(language="fr")) == [15799]


@pytest.mark.parametrize(
    ("text", "per"),
    [
        ("£140 a night", "night"),
        ("$178 night", "night"),
        ("a $20 night light", "item"),
        ("140 € pro Nacht", "night"),
        ("140 € la noche", "night"),
        ("140 € par nuit", "night"),
        ("Doubles from £140", "night"),
        ("£900 for 7 nights", "stay"),
        ("Seven nights from £900", "stay"),
        ("£900pp for seven nights", "person"),
        ("70 € pro Person und Nacht", "person"),
        ("$9/mo", "month"),
        ("$99 per year", "year"),
        ("$12 per user, per month", "seat_month"),
        ("$12/month/seat", "seat_month"),
        ("120 € HT par utilisateur et par an", "seat_year"),
        ("it cost $499 a year ago", "item"),
        ("$499, daily use is fine", "item"),
        ("$20 and day trips", "item"),
    ],
)
def test_units_are_never_mixed(text, per):
    assert [price.per for price in find_prices(text)] == [per]


@pytest.mark.parametrize(
    "text", ["$100-$150", "$100–150", "100 bis 150 €", "between £100 and £150", "desde 100 €", "à partir de 100 €"]
)
def test_a_range_or_lower_bound_is_a_from_price(text):
    assert [(price.amount, price.kind) for price in find_prices(text)] == [(100, "from")]


def test_a_subscription_keeps_its_billing_term():
    prices = find_prices("$10 a month billed annually, or $12 a month billed monthly")
    assert [price.billing for price in prices] == ["annual", "monthly"]


@pytest.mark.parametrize(
    ("text", "hint", "currency"),
    [
        ("$25", CurrencyHint(), "USD"),
        ("$25", CurrencyHint(country="AU"), "AUD"),
        ("$25", CurrencyHint(currency="USD", country="CA"), "USD"),
        ("$25", CurrencyHint(currency="EUR", country="DE"), "USD"),
        ("$25", CurrencyHint(language="es"), None),
        ("$25 CAD", CurrencyHint(country="US"), "CAD"),
        ("NZD $25", CurrencyHint(), "NZD"),
        ("25 kr", CurrencyHint(), None),
        ("25 kr", CurrencyHint(language="da"), "DKK"),
        ("¥25", CurrencyHint(), "JPY"),
        ("¥25", CurrencyHint(language="zh"), "CNY"),
        ("25 Ft", CurrencyHint(country="HU"), "HUF"),
    ],
)
def test_a_shared_sign_is_resolved_from_the_page(text, hint, currency):
    assert [price.currency for price in find_prices(text, hint)] == [currency]


@pytest.mark.parametrize(
    ("text", "amount"), [("1,29,999", 129999), ("1.299", 1299), ("0,500", 0.5), ("24.12.2026", None), ("none", None)]
)
def test_separators_are_read_by_their_pattern(text, amount):
    assert parse_amount(text) == amount


def test_part_of_a_number_does_not_state_an_amount():
    assert states_amount("now $499.00!", 499)
    assert not any(states_amount(quote, 499) for quote in ("$4.99", "$4990", "$1,499", "$499.50", "$499⁹⁹"))
