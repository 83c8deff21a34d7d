import json

import pytest

from research_assets.api import read_page
from research_assets.kinds.shopping.reading.money import states_amount

BUY = '<form action="/cart"><button>Add to cart</button></form>'


def price_on(body, *, head="", url="https://shop.example/p/alto", title="Kelvo Alto 3"):
    html = f'<html lang="en"><title>{title}</title>{head}<main><h1>{title}</h1>{body}</main>'
    subject = read_page(html.encode(), url).subject
    return subject.prices[0] if subject and subject.prices else None


def product(**fields):
    data = json.dumps({"@type": "Product", "name": "Kelvo Alto 3", **fields})
    return f'<script type="application/ld+json">{data}</script>'


def offer(price, stock="InStock", **fields):
    return {"@type": "Offer", "price": price, "priceCurrency": "USD", "availability": stock, **fields}


@pytest.mark.parametrize(
    ("shown", "domain", "amount", "currency"),
    [
        ("<b>€58,</b> <b>20</b>", "shop.example", 58.2, "EUR"),
        ("<i>£</i><b>7.</b>\n<small>05</small>", "shop.example", 7.05, "GBP"),
        ("BHD 12.750", "shop.example", 12.75, "BHD"),
        ("1,204.500 KWD", "shop.example", 1204.5, "KWD"),
        ("JD 35.500", "shop.jo", 35.5, "JOD"),
        ("8.900 ر.ع", "shop.om", 8.9, "OMR"),
        ("1.299 €", "shop.de", 1299, "EUR"),
    ],
)
def test_the_amount_is_read_whole(shown, domain, amount, currency):
    price = price_on(f'<p class="price">{shown}</p>{BUY}', url=f"https://{domain}/p/alto")
    assert (price.amount, price.currency) == (amount, currency)
    assert states_amount(price.quote, amount)


@pytest.mark.parametrize("query", ["size=l&utm_source=x", "sku=B2"])
def test_the_variant_in_the_address_is_the_one_priced(query):
    offers = [offer("20.00", url="/p/alto?size=s", sku="B1"), offer("26.00", "SoldOut", url="/p/alto?size=l", sku="B2")]
    price = price_on(BUY, head=product(offers=offers), url=f"https://shop.example/p/alto?{query}")
    assert (price.amount, price.in_stock) == (26, False)


@pytest.mark.parametrize("shown", ['<p class="price">$20.00</p>', ""])
def test_a_page_that_says_sold_out_outranks_its_markup(shown):
    assert price_on(f"{shown}<p>Sold out</p>", head=product(offers=offer("20.00"))).in_stock is False


@pytest.mark.parametrize(
    "body",
    [
        f"<p>Spend $50 for free delivery</p>{BUY}",
        f"<p>Free shipping on orders over $49</p>{BUY}",
        f'<p>No longer available.</p><div><a href="/p/brio">Kelvo Brio 2</a> <b class="price">$19.00</b>{BUY}</div>',
        f'<aside><a href="/p/brio">Kelvo Brio 2</a><p class="price">$19.00</p>{BUY}</aside>',
    ],
)
def test_a_page_without_a_price_gives_none(body):
    assert price_on(body) is None


def test_an_error_page_has_no_price():
    assert price_on(f'<p class="price">$9.00</p>{BUY}', title="Page not found") is None
