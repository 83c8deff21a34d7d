from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.query import ParsedQuery
from research_assets.kinds.shopping.reading.query.dates import read_dates
from research_assets.kinds.shopping.reading.query.parser import parse_query

TODAY = date(2027, 3, 10)
LISTS = {"needs": "constraints", "named": "named_items", "not": "excluded_items"}

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def read(text, **options):
    return parse_query(text, today=TODAY, **options)


def expand(key, value):
    if key in LISTS:
        return {LISTS[key]: value.split("+")}
    if key in ("min", "max"):
        amount, _, currency = value.partition(" ")
        return {f"budget_{key}": float(amount), "budget_currency": currency or "EUR"}
    if key == "days":
        return dict(zip(("start_date", "end_date"), map(date.fromisoformat, value.split("..")), strict=True))
    if key == "ages":
        return {"child_ages": [int(age) for age in value.split("+")]}
    return {{"at": "location", "per": "budget_per"}.get(key, key): int(value) if value.isdigit() else value}


def table():
    for line in Path(__file__).with_name("queries.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            language = line.strip("[]")
        elif line and not line.startswith("#"):
            text, topic, category, *rest = line.split(" | ")
            fields = {"topic": topic, "category": category, "language": language}
            for pair in rest[0].split("; ") if rest else ():
                fields |= expand(*pair.split("="))
            yield pytest.param(text, ParsedQuery(**fields), id=text)


@pytest.mark.parametrize(("text", "expected"), list(table()))
def test_every_field_is_read_as_meant(text, expected):
    worded = {"period", "assumptions", "uses"}
    assert read(text).model_dump(exclude=worded) == expected.model_dump(exclude=worded)


@pytest.mark.parametrize(
    ("text", "period"),
    [("hotel in Graz 3-7 June", "3-7 June"), ("hotel in Graz in May for 5 nights", "May, 5 nights"), ("kettle", None)],
)
def test_the_period_keeps_the_words_as_typed(text, period):
    assert read(text).period == period


def test_a_missing_year_and_currency_are_stated_as_assumptions():
    assert read("hotel in Graz in February under 90").assumptions == [
        '"February" is taken to mean 1 February 2028 to 29 February 2028.',
        "The budget has no currency, so EUR is assumed.",
    ]


def test_a_query_that_says_everything_has_no_assumptions():
    assert read("hotel in Graz 2027-06-01 to 2027-06-04 under 90 EUR").assumptions == []


def test_a_season_takes_a_year_that_does_not_follow_it_directly():
    assert read_dates("summer of 2029", TODAY, [])["start_date"] == date(2029, 6, 1)


def test_dates_in_the_past_are_pointed_out():
    assert "in the past" in read("hotel in Graz in May 2020").assumptions[0]


@pytest.mark.parametrize(
    ("budget", "default", "currency"),
    [
        ("90", "GBP", "GBP"),
        ("$90", "CAD", "CAD"),
        ("$90", "GBP", "USD"),
        ("US$90", "CAD", "USD"),
        ("90 kr", "DKK", "DKK"),
    ],
)
def test_the_default_currency_fills_only_what_the_budget_leaves_open(budget, default, currency):
    assert read(f"kettle under {budget}", default_currency=default).budget_currency == currency


def test_today_defaults_to_the_local_date():
    assert parse_query("hotel in Graz in May").end_date.year >= 2026


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "empty"),
        (" \n\t", "empty"),
        ("123 $$$", "no words"),
        ("kettle " * 200, "Shorten"),
        ("best under 50 EUR", "what to choose"),
        ("hotel in Graz on 31 June", "not a date"),
        ("hotel 2027-06-09 to 2027-06-01", "ends before"),
        ("kettle under $" + "9" * 20, "cannot be a budget"),
    ],
)
def test_an_unusable_query_is_refused_with_advice(text, advice):
    with pytest.raises(BadInputError, match=advice):
        read(text)


def test_an_unusable_default_currency_is_refused():
    with pytest.raises(BadInputError, match="three-letter"):
        read("kettle", default_currency="euros")


PIECES = sorted({word for case in table() for word in case.values[0].split()})


@seeded
@given(st.text(max_size=80) | st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join))
def test_any_text_gives_a_topic_or_a_clear_refusal(text):
    try:
        outcome = read(text).topic
    except BadInputError as refusal:
        outcome = str(refusal)
    assert outcome.strip()


@seeded
@given(
    st.integers(100, 999_999_999),
    st.sampled_from([("kettle under €{}", ",."), ("Toaster bis {} €", ".,"), ("four à moins de {} euros", " ,")]),
)
def test_a_formatted_budget_reads_back_the_same(cents, locale):
    template, separators = locale
    typed = f"{cents / 100:,.2f}".translate(str.maketrans(",.", separators))
    assert read(template.format(typed)).budget_max == cents / 100


@seeded
@given(st.dates(date(2024, 1, 1), date(2035, 1, 1)), st.sampled_from(["January", "June", "December"]))
def test_a_bare_month_is_never_over_and_never_more_than_a_year_off(today, month):
    parsed = parse_query(f"hotel in Graz in {month}", today=today)
    assert (f"{parsed.start_date:%B}", parsed.start_date.day) == (month, 1)
    assert 0 <= (parsed.end_date - today).days <= 366


@pytest.mark.parametrize(
    ("text", "topic", "constraints"),
    [
        ("our freezer packed in on sunday haha. want one with a fast freeze drawer", "freezer", ["fast freeze drawer"]),
        ("desk chair with a headrest, I'm a coder and sit 11 hours a day", "desk chair", ["headrest"]),
        ("we have 2 rabbits and no garden, need a vacuum that is bagless", "vacuum", ["bagless"]),
    ],
)
def test_the_askers_story_is_never_a_must_have(text, topic, constraints):
    assert (read(text).topic, read(text).constraints) == (topic, constraints)


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("electric toothbrush that warns me when i brush too hard", "warns me when i brush too hard"),
        (
            "baby monitor which keeps working when the wifi goes down",
            "keeps working when the wifi goes down",
        ),
        ("dash cam which records while the car is parked", "records while the car is parked"),
        ("hotel in Porto within 500 m of the station", "within 500 m of the station"),
    ],
)
def test_a_need_put_as_a_clause_is_kept_whole(text, need):
    assert read(text).constraints == [need]
