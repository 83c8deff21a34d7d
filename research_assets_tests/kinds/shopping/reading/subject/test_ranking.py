import pytest

from research_assets_tests.support.invented_pages import json_ld, prose, read

BUY = '<form action="/cart/add"><button>Add to cart</button></form>'
DATED = '<meta property="article:published_time" content="2026-05-03">'


@pytest.mark.parametrize(
    "box",
    [
        "<p>Gift note $4.00</p><p>$58.00</p>",
        "<label><input type=checkbox>$12.00</label><p>$58.00</p>",
        "<p>$58.00</p><h2>Spares</h2><a href='/lid'>Spare lid</a> <span class=price>$9.00</span>",
    ],
)
def test_an_extra_is_not_the_price(box):
    assert [price.amount for price in read("Norvik Kettle K2", box + BUY).subject.prices] == [58]


def test_an_extra_does_not_overrule_the_declared_price():
    head = json_ld("Product", name="Norvik Kettle K2", offers={"price": "58.00", "priceCurrency": "USD"})
    assert read("Norvik Kettle K2", f"<p>Descaler $5.00</p>{BUY}", head=head).subject.prices[0].amount == 58


def test_the_only_declared_product_may_be_another_one():
    head = json_ld("Product", name="Tall Toaster", offers={"price": "15.00", "priceCurrency": "USD"})
    assert read("Norvik Kettle K2", BUY, head=head, path="/p/k2").subject.prices == []


def test_a_review_may_name_its_subject_only_in_the_prose():
    page = read("Quiet at last", prose("Velmo Alto 3") + "<p>8/10</p><h2>Verdict</h2>", head=DATED)
    assert (page.kind, page.subject.name) == ("review", "Velmo Alto 3")


def test_a_reviews_price_is_not_its_predecessors():
    body = prose("Alto 3") + "<p>Its predecessor sold for $59 when it was new.</p>"
    assert read("Alto 3 review", body).subject.prices == []
