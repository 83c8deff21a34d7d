import json

from research_assets_tests.kinds.shopping.reading.roundups.pages import (
    PRICES,
    TENTS,
    amounts,
    each,
    items,
    names,
    page,
    read,
)


def script(data):
    return f"<script type='application/ld+json'>{json.dumps(data)}</script>"


def item_list(things, kind="ItemList", **more):
    elements = [{"@type": "ListItem", "position": i, "item": thing} for i, thing in enumerate(things, start=1)]
    return {"@type": kind, "itemListElement": elements, **more}


def products(called=TENTS):
    return [
        {"@type": "Product", "name": name, "offers": {"@type": "Offer", "price": price, "priceCurrency": "EUR"}}
        for name, price in zip(called, PRICES, strict=True)
    ]


def test_an_item_list_is_read_where_scripts_draw_the_page():
    kind, found = read(page("", "Tents", script({"@graph": [item_list(products())]})), "tent")
    assert kind == "listing"
    assert [(item.name, item.prices[0].amount) for item in found] == list(zip(TENTS, PRICES, strict=True))


def test_declared_prices_join_the_visible_sections():
    first = items(page(each("<h2>{name}</h2><p>{prose}</p>"), head=script(products())))[0]
    assert (first.prices[0].amount, first.prices[0].kind, len(first.passages)) == (199, "mention", 1)


def test_a_partial_list_does_not_hide_visible_picks():
    html = page(each("<h2>{name}</h2><p>{prose}</p>"), head=script(item_list(products()[:2])))
    assert amounts(html) == [[199], [349], []]


def test_hotels_keep_their_rating_address_and_amenities():
    hotel = {
        "@type": "Hotel",
        "aggregateRating": {"@type": "AggregateRating", "ratingValue": 8.7, "bestRating": 10, "reviewCount": 412},
        "address": {"streetAddress": "Calle Alta 1", "addressLocality": "Sóller"},
        "amenityFeature": [{"name": "Pool", "value": True}, {"name": "Parking", "value": False}],
    }
    listed = item_list([{**hotel, "name": name} for name in ("Hotel Miravent", "Casa Solmera")])
    first = items(page("", "Hotels", script(listed)))[0]
    assert (first.ratings[0].value, first.address, first.features) == (
        8.7,
        "Calle Alta 1, Sóller",
        ["Pool", "Parking: no"],
    )


def test_breadcrumbs_and_related_products_are_not_items():
    crumbs = item_list([{"name": name} for name in TENTS], "BreadcrumbList")
    assert names(page("", head=script([crumbs, item_list(products(), name="Related products")]))) == []


def test_a_product_page_does_not_list_its_carousel():
    data = [{"@type": "Product", "name": "Brisko Family 6"}, item_list(products())]
    assert read(page("", "Brisko Family 6", script(data))) is None
