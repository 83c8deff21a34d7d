import pytest

from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.reading.structured_data import child, of_type, string


def entities(markup):
    return parse_document(markup.encode(), "https://shop.example/kettle").entities


def json_ld(source):
    return entities(f'<script type="application/ld+json">{source}</script>')


def test_references_in_a_graph_are_resolved_even_in_a_cycle():
    (product,) = of_type(
        json_ld("""{"@graph": [{"@type": "schema:Product", "@id": "#p", "name": "Kettle", "offers": [{"@id": "#o"}]},
        {"@type": "Offer", "@id": "#o", "price": 19.90, "itemOffered": {"@id": "#p"}}]}"""),
        "product",
    )
    assert string(child(product, "offers"), "price") == "19.90"
    assert child(child(product, "offers"), "itemOffered") is product


@pytest.mark.parametrize(
    "source",
    [
        '{"@type": "Product", "name": "Tom\'s kettle",}',
        '//<![CDATA[\n{"@type": "Product", /* x */ "url": "http://a/", "name": "Tom\\\'s\n kettle"}\n//]]>',
        '{"@type": "WebSite"};{"@type": "Product", "name": "Tom&#39;s kettle\\ud800"}',
        "{&quot;@type&quot;: &quot;Product&quot;, &quot;name&quot;: &quot;Tom's kettle&quot;}",
    ],
)
def test_sloppy_json_is_read(source):
    assert [string(product, "name") for product in of_type(json_ld(source), "Product")] == ["Tom's kettle"]


def test_json_nested_absurdly_deep_is_left_out():
    assert json_ld('{"@type": "Product", "a":' * 200_000) == []


@pytest.mark.parametrize(
    "markup",
    [
        """<div itemscope itemtype="https://schema.org/Product"><a itemprop="name" href="/k">Kettle</a>
        <p itemprop="offers" itemscope itemtype="https://schema.org/Offer"><b itemprop="price" content="19.90">20""",
        """<div vocab="https://schema.org/" typeof="Product"><h1 property="name">Kettle</h1>
        <p property="offers" typeof="Offer"><b property="schema:price">19.90""",
    ],
)
def test_microdata_and_rdfa_have_the_shape_of_json_ld(markup):
    product, offer = entities(markup)
    assert (product["@type"], product["name"], offer["price"]) == (["Product"], "Kettle", "19.90")
    assert product["offers"] is offer
