import pytest

from research_assets_tests.support.invented_pages import json_ld, prose, read

BUY = '<p class="price">$49.90</p><form action="/cart/add"><button>Add to cart</button></form>'
ARTICLE = '<meta property="article:published_time" content="2026-05-03"><meta property="og:type" content="article">'
NEIGHBOURS = "".join(
    f'<div class="x"><a href="/p{n}"><img src="a.png"></a><h3><a href="/p{n}">Brio T{n}</a></h3><p>${n}5.00</p></div>'
    for n in range(1, 7)
)


def asked(page):
    return page.kind, [price.amount for price in page.subject.prices] if page.subject else []


def test_a_price_at_the_heading_needs_no_class_name_or_button():
    assert asked(read("Norvik Kettle K2", f"<div>$49.90</div><div>{NEIGHBOURS}</div>")) == ("shop", [49.9])


@pytest.mark.parametrize(
    "name", ["Top Ribbed Halter", "Crop Top Lina", "Best Friends Mug", "Soil pH Test", "Aliens vs Robots Board Game"]
)
def test_a_product_may_sound_like_a_list_or_a_review(name):
    page = read(name, BUY + prose(name))
    assert (asked(page), page.subject.name) == (("shop", [49.9]), name)


def test_a_shop_may_promise_reviews_in_its_title():
    page = read("Norvik Kettle K2 - Reviews, Specs", prose("Norvik Kettle K2") * 6 + BUY, heading="Norvik Kettle K2")
    assert asked(page) == ("shop", [49.9])


def test_a_shop_may_be_marked_up_as_an_article():
    assert asked(read("Norvik Kettle K2", BUY, head=ARTICLE)) == ("shop", [49.9])


def test_a_link_to_a_shop_does_not_make_a_review_one():
    body = '<p class="price">$49.90</p><a href="https://b.example">Buy now</a>' + prose("Norvik K2")
    assert read("Norvik K2 review", body).kind == "review"


def test_a_round_ups_leading_pick_does_not_make_it_a_shop():
    picks = "".join(f"<h2>{n}. Norvik K{n}</h2>{prose(f'Norvik K{n}')}" for n in range(1, 6))
    page = read("The 5 best kettles", '<p class="price">$49</p><a href="https://b.example">Buy now</a>' + picks)
    assert (page.kind, len(page.items)) == ("roundup", 5)


def test_the_first_price_of_a_listing_without_pictures_is_not_the_pages():
    row = '<div><h3>Norvik K{0}</h3><p class="price">$3{0}.00</p><button>Add to cart</button></div>'
    page = read("Electric Kettles", "".join(map(row.format, range(8))))
    assert (page.kind, len(page.items)) == ("listing", 8)


def test_an_amount_in_a_sentence_is_no_offer():
    assert read("Descaling a kettle", "<p>Plain vinegar costs about $2 and works well.</p>").subject is None


@pytest.mark.parametrize(
    ("box", "amount"),
    [
        ("<div>1 799,-</div>", 1799),
        ("<div>MRP: <i class='rupee'></i> 1,299</div>", 1299),
        ("<div>RRP $49.90</div>", 49.9),
        ("<p>Any 2 for $90</p><p>$49.90</p>", 49.9),
        ('<p class="price">$49.90</p><p class="price">Club price $44.00</p>', 49.9),
        ("<table><tr><th>1+<th>10+<tr><td>$49.90<td>$45.00</table>", 49.9),
        ('<meta itemprop="price" content="49.90">', 49.9),
    ],
)
def test_less_usual_price_tags_are_read(box, amount):
    assert asked(read("Norvik Kettle K2", f"{box}<button>Add to cart</button>")) == ("shop", [amount])


def test_an_unknown_sign_leaves_the_currency_open():
    (price,) = read(
        "Norvik Kettle K2", '<p class="price">1,250,000 zorp</p><button>Add to cart</button>'
    ).subject.prices
    assert (price.amount, price.currency) == (1_250_000, None)


def test_a_teaser_for_an_article_does_not_make_a_shop_one():
    head = json_ld("BlogPosting", headline="Ten teas for winter")
    assert asked(read("Norvik Kettle K2", BUY, head=head)) == ("shop", [49.9])
