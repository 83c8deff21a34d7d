from datetime import date

import pytest

from research_assets.kinds.shopping.report import descriptions
from research_assets.models.changes import Change
from research_assets.rendering import wording
from research_assets_tests.support import artifacts as build


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((1250, "EUR"), "€1,250"),
        ((9.9, "USD", "seat_month"), "$9.90 per seat per month"),
        ((800, "SEK", "night"), "800 SEK per night"),
        ((499.99, "CAD", "item"), "499.99 CAD"),
        ((0.004, "USD", "hour"), "$0.004 per hour"),
    ],
)
def test_money_shows_its_currency_and_unit(arguments, expected):
    assert wording.money(*arguments) == expected


def test_a_query_is_described_without_what_it_did_not_mention():
    task = build.task(
        location="Crete", start_date=date(2027, 7, 1), end_date=date(2027, 7, 31), adults=2, child_ages=[4, 9]
    )
    assert descriptions.describe_query(task) == [
        ("Looking for", "family hotel"),
        ("Place", "Crete"),
        ("Dates", "1 to 31 Jul 2027"),
        ("Party", "2 adults, 2 children (aged 4, 9)"),
        ("Budget", "up to €200"),
        ("Must have", "pool"),
        ("Region", "en-US"),
    ]


@pytest.mark.parametrize(
    ("kind", "before", "after", "expected"),
    [
        ("pick", "Brisa", "Alba", "The pick is now Alba; it was Brisa."),
        ("pick", "Alba", None, "There is no longer a pick; it was Alba."),
        ("added", None, None, "Alba joined the list."),
        ("removed", None, None, "Alba left the list."),
        ("price", "€150", "€140", "Alba: price went from €150 to €140."),
        ("rating", None, "4.5/5", "Alba: rating went from unknown to 4.5/5."),
    ],
)
def test_a_change_is_one_sentence(kind, before, after, expected):
    assert wording.describe_change(Change(kind=kind, name="Alba", before=before, after=after)) == expected


def test_a_sentence_keeps_the_spelling_of_a_name_that_opens_it():
    assert [wording.sentence(text) for text in ("it fits", "iPad fits.", "a.example lists it")] == [
        "It fits.",
        "iPad fits.",
        "a.example lists it.",
    ]
