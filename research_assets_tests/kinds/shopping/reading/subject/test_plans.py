import json

import pytest

from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.subject.plans import read_plans
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets_tests.support.invented_pages import read


def plans(body, title="Pricing", url="https://tasks.example/p"):
    prices = read_plans(
        Regions(parse_document(f"<title>{title}</title><h1>{title}</h1>{body}".encode(), url)), ""
    ).prices
    return [(price.plan, price.amount, price.per, price.billing) for price in prices]


def card(name, price):
    return f'<div class="card"><p>Most popular</p><h3>{name}</h3><p>For small teams.</p>{price}<a>Start</a></div>'


def test_each_card_gives_its_plan_and_a_free_plan_needs_a_figure():
    body = (
        card("Hobby", "<p>Free forever</p>")
        + card("Free", "<p>$0</p>")
        + card("Orbit", "<div><div>$</div><div>12</div></div><p>per user</p><p>per month</p><p>billed annually</p>")
        + card("Enterprise", "<p>Contact us</p>")
    )
    assert plans(body) == [("Free", 0, "item", None), ("Orbit", 12, "seat_month", "annual")]


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<p>$10 per user/month billed annually, or $12 billed monthly</p>", [(10, "annual"), (12, "monthly")]),
        (
            '<p class="price-monthly">$12/mo</p><p class="price-yearly" hidden>$10/mo</p>',
            [(12, "monthly"), (10, "annual")],
        ),
        ("<p>$12/month or $120/year</p>", [(12, "monthly"), (120, "annual")]),
        ("<p>$10/month</p><p>$120 billed annually</p>", [(10, "annual")]),
        ("<p>Monthly: $12/mo</p><p>Yearly: $10/mo</p>", [(12, "monthly"), (10, "annual")]),
        ("<p><s>$15</s> $12/mo</p><ul><li>$3/month per additional guest</li></ul>", [(12, None)]),
        ("<p>9,50 € pro Nutzer und Monat bei jährlicher Abrechnung</p>", [(9.5, "annual")]),
    ],
)
def test_a_plan_has_one_price_for_each_billing_term(price, expected):
    assert [(amount, billing) for _, amount, _, billing in plans(card("Pro", price))] == expected


def test_the_switch_gives_the_term_of_the_prices_shown():
    switch = '<button aria-pressed="false">Monthly</button><button aria-pressed="true">Yearly (save 20%)</button>'
    assert plans(switch + card("Pro", "<p>$10/mo</p>")) == [("Pro", 10, "month", "annual")]


def test_a_switch_without_a_position_leaves_the_term_open():
    assert plans("<p>Billed monthly</p><p>Yearly</p>" + card("Pro", "<p>$10/mo</p>")) == [("Pro", 10, "month", None)]


def test_a_note_gives_every_plan_its_unit_and_term():
    body = card("Pro", "<p>€8</p>") + "<h2>Notes</h2><p>All prices are per user per month, billed annually.</p>"
    assert plans(body) == [("Pro", 8, "seat_month", "annual")]


def test_the_words_of_the_next_card_do_not_reach_a_price():
    body = "<div><h3>Pro</h3><p>$8/mo</p></div><div><h3>Orbit</h3><p>Billed annually</p><p>$20/mo</p></div><p>Monthly"
    assert plans(body) == [("Pro", 8, "month", None), ("Orbit", 20, "month", "annual")]


def test_a_table_gives_plans_by_column():
    body = """<table><tr><th><th>Basic<th>Team<tr><td>Monthly<td>$5/mo<td>$9/mo<tr><td>Annual<td>$4/mo<td>$7/mo
    <tr><td>Storage pack<td>$2/mo<td>$1/mo</table>"""
    assert plans(body) == [
        ("Basic", 5, "month", "monthly"),
        ("Basic", 4, "month", "annual"),
        ("Team", 9, "month", "monthly"),
        ("Team", 7, "month", "annual"),
    ]


def test_a_table_gives_plans_by_row():
    body = "<table><tr><th>Plan<th>Per month<th>Per year<tr><td>Basic<td>$5<td>$50<tr><td>Team<td>$9<td>$90</table>"
    assert plans(body)[:2] == [("Basic", 5, "month", "monthly"), ("Basic", 50, "year", "annual")]


def test_structured_offers_serve_where_scripts_draw_the_page():
    offer = {"name": "Pro", "priceSpecification": {"price": 9, "priceCurrency": "USD", "unitCode": "MON"}}
    data = json.dumps({"@type": "SoftwareApplication", "offers": [offer]})
    assert plans(f'<script type="application/ld+json">{data}</script>') == [("Pro", 9, "month", None)]


def test_a_comparison_of_vendors_has_no_plans():
    body = card("Tasko", "<p>$5/mo</p>") + card("Listly Pro", "<p>$9/mo</p>")
    assert read("Best task apps: pricing compared", body).kind != "pricing"


def test_plans_may_be_a_run_of_headings_and_paragraphs():
    body = "<h2>Spark</h2><p>$5 per month</p><h2>Blaze</h2><p>$9 per month</p><h2>Add-ons</h2><p>$2 per month</p>"
    assert plans(body) == [("Spark", 5, "month", None), ("Blaze", 9, "month", None)]
