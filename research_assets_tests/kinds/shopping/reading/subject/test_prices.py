import json

import pytest

from research_assets.api import read_page
from research_assets.kinds.shopping.reading.money import states_amount
from research_assets.text.quotes import PageText

BUY = "<button>Add to cart</button>"
CARDS = "".join(
    f'<div class="tile"><a href="/p{n}"><img src="a.png">Toaster {n}</a><p class="price">${n}5.00</p>{BUY}</div>'
    for n in (1, 2, 3)
)


def read(body, *, data=None, head="", name="Norvik Kettle K2", url="https://shop.example/kettle"):
    script = f'<script type="application/ld+json">{json.dumps(data)}</script>' if data else ""
    page = f"""<title>{name} | Corner Shop</title>{head}{script}
    <header><p>Free shipping over $75</p><div class="mini-cart"><span class="price">$310.00</span></div></header>
    <main><h1>{name}</h1>{body}</main>""".encode()
    subject = read_page(page, url).subject
    prices = subject.prices if subject else []
    assert all(PageText(page, None).holds(p.quote) and states_amount(p.quote, p.amount) for p in prices)
    return prices


def product(**offer):
    return {"@type": "Product", "name": "Norvik Kettle K2", "offers": {"@type": "Offer", **offer}}


@pytest.mark.parametrize(
    "box",
    [
        '<p class="price"><del><bdi><span>$</span>59.00</bdi></del> <ins><bdi><span>$</span>49.90</bdi></ins></p>',
        '<div class="price"><p><span>Regular price</span> <s>$59.00</s></p><p>Sale price <b>$49.90</b></p></div>',
        '<p class="old-price"><span class="price">$59.00</span></p><p><span class="price">$49.90</span></p>',
        '<div class="x1"><span>$59.00</span></div><div class="x2"><span>$49.90</span></div>',
        '<p class="price price--compare"><span>$49.90</span> <span class="was">$59.00</span></p>',
        '<p class="price"><span>Prix conseillé 59,00 €</span><span>49<sup>€90</sup></span></p>',
        '<p class="price">$49<sup>90</sup></p><p>or 4 payments of $12.48</p>',
        '<p class="price">$4.99/month</p><p class="price">$49.90</p>',
        '<p class="price">£41.58 ex VAT</p><p class="price">£49.90 inc VAT</p>',
        '<p class="price">49,90 €</p><p class="price">33,27 €/l</p><p>zzgl. 4,90 € Versand</p>',
        '<p class="price" hidden>$39.00</p><p class="price">$49.90</p><p class="price-saving">$9.10</p>',
        '<p class="price"><i class="icon-dollar"></i>49.90</p>',
        '<p class="old-price">$49.90</p>',
        '<p class="price"><span>49</span><sup>€</sup><sup>,90</sup></p>',
        '<div class="price"><div>49,</div><div>90</div><div>zł</div></div>',
        '<div><span>Free delivery</span> <span class="price">$49.90</span> <span>More info</span></div>',
        "<dl><dt>Shipping:</dt><dd>$4.00</dd><dt>Was</dt><dd>$59.00</dd><dt>Price:</dt><dd>$49.90</dd></dl>",
        '<div class="row"><a href="/k.jpg"><img></a>$49.90</div><div class="row">Gift wrap for the kettle: $3.00</div>',
        f'<div>{CARDS}</div><p class="price">$49.90</p>',
    ],
)
def test_the_current_price_is_read_from_the_visible_page(box):
    assert [(price.amount, price.kind) for price in read(box + BUY)] == [(49.9, "offer")]


def test_a_bare_number_takes_the_pages_currency():
    (price,) = read(f'<p class="price">49 <sup>-</sup></p>{BUY}', url="https://corner.nl/kettle")
    assert (price.amount, price.currency) == (49, "EUR")


def test_structured_data_gives_currency_stock_and_seller():
    data = product(price=49.9, priceCurrency="CAD", availability="https://schema.org/InStock", seller={"name": "Ada"})
    (price,) = read("<p>$49.90</p>", data=data)
    assert (price.amount, price.currency, price.in_stock, price.seller) == (49.9, "CAD", True, "Ada")


@pytest.mark.parametrize(
    "offer",
    [
        {"price": "49.900"},
        {"price": "49,90 €"},
        {"priceSpecification": [{"price": 59, "priceType": "https://schema.org/StrikethroughPrice"}, {"price": 49.9}]},
        {"lowPrice": 10, "offers": [{"price": 10, "availability": "OutOfStock"}, {"price": 49.9}]},
    ],
)
def test_structured_data_serves_where_scripts_draw_the_price(offer):
    assert read(f"<section>{CARDS}</section>", data=product(**offer))[0].amount == 49.9


def test_open_graph_tags_serve_too():
    head = '<meta property="og:price:amount" content="1.299,00"><meta property="og:price:currency" content="DKK">'
    assert [(price.amount, price.currency) for price in read("", head=head)] == [(1299, "DKK")]


@pytest.mark.parametrize("stated", [59, 4990, 0])
def test_the_visible_price_overrules_wrong_structured_data(stated):
    assert read(f'<p class="price"><del>$59.00</del> $49.90</p>{BUY}', data=product(price=stated))[0].amount == 49.9


def test_the_lowest_of_several_offers_is_a_from_price():
    assert [(p.amount, p.kind) for p in read("", data=product(lowPrice=40, highPrice=60))] == [(40, "from")]


def test_another_products_structured_price_is_not_taken():
    data = [{"@type": "Product", "name": "Tall Toaster", "offers": {"price": 15}}, product()]
    assert read(CARDS, data=data) == []


@pytest.mark.parametrize(
    ("words", "in_stock"),
    [("<p>Not in stock</p>", False), (f"<p hidden>Sold out</p><p>In stock</p>{BUY}", True), (BUY, None)],
)
def test_stock_and_seller_are_read_beside_the_price(words, in_stock):
    (price,) = read(f'<p class="price">$49.90</p>{words}<p>Sold by Ada Wares and sent by us</p>')
    assert (price.in_stock, price.seller) == (in_stock, "Ada Wares")


def test_a_page_on_a_bare_address_takes_its_dollar_from_the_canonical_link():
    head = '<link rel="canonical" href="https://corner.co.nz/kettle">'
    assert read(f'<p class="price">$49.90</p>{BUY}', head=head, url="http://127.0.0.5/p")[0].currency == "NZD"


def test_a_listing_has_no_offer():
    assert read(f'<div class="filters"><p class="price">$10 - $50</p></div><div>{CARDS}</div>', name="Toasters") == []


def test_a_home_page_has_no_offer():
    assert read(f'<p class="price">$49.90</p>{BUY}', url="https://shop.example/") == []


def test_an_article_has_no_offer():
    data = [{"@type": "NewsArticle", "headline": "Norvik Kettle K2"}, product(price=49.9)]
    assert read('<p class="price">$49.90</p><p><a href="https://b.example">Buy now</a></p>', data=data) == []


@pytest.mark.parametrize(
    ("body", "data"),
    [
        ("", {"priceRange": "€120 - €300"}),
        ("", {"containsPlace": [{"offers": {"price": amount, "priceCurrency": "EUR"}} for amount in (180, 120)]}),
        ("<p>From €120</p>", {"priceRange": "€€€"}),
        ("<p>Suite €260 per night</p><p>Double</p><p>€120</p><p>per night</p><p>Parking €15 per night</p>", {}),
        ("<p>€120 a night</p><h2>Similar hotels</h2><p>€60 a night</p>", {}),
        ("<p>ab 120 € pro Nacht</p><button>Jetzt buchen</button>", None),
    ],
)
def test_a_hotels_undated_rate_is_a_from_price_by_the_night(body, data):
    hotel = None if data is None else {"@type": "Hotel", "name": "Hotel Marisol", **data}
    prices = read(body, data=hotel, name="Hotel Marisol")
    assert [(p.amount, p.currency, p.per, p.kind) for p in prices] == [(120, "EUR", "night", "from")]


def test_a_hotels_extras_are_no_rate():
    body = '<p class="price">Parking €15 per night</p><button>Book now</button>'
    assert read(body, name="Hotel Marisol") == []
