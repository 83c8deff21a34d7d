import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.subject.identity import identify
from research_assets.kinds.shopping.reading.subject.plans import read_plans
from research_assets.kinds.shopping.reading.subject.regions import Regions

URL = "https://shop.example/kettle"
FRAGMENTS = [
    *(b"<h1>", b"</h1>", b"<table>", b"<tr>", b"<td>", b"<sup>", b"<h3>Pro</h3>", b"<div class=price>", b"</div>"),
    *(b"$", b"12", b"/month", b"Pricing", b"<button>Buy now", b"\xff", b"\0", b"<meta charset=rot13>", b"<frameset>"),
    *(b"<script type=application/ld+json>", b'{"@type":"Product","offers":', b'{"price":', b"}", b"[", b"</script>"),
    *(b"<p itemscope itemtype=Offer>", b"<b itemprop=price>", b"<a href>", b"<i class>", b"<html lang>"),
]


def text(markup):
    return parse_document(markup.encode(), URL).text


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.binary() | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map(b"".join), st.text() | st.just("http://["))
def test_any_bytes_give_a_document_whose_prices_can_be_read(body, url):
    document = parse_document(body, url)
    assert "\0" not in document.text
    identity = identify(Regions(document))
    assert all(
        price.quote for price in (identity.prices if identity else []) + read_plans(Regions(document), "").prices
    )


def test_the_text_has_a_block_to_a_line_and_no_code():
    markup = "<p>A <b>blue</b>\n ket&shy;tle<script>x()</script></p><style>p{}</style><table><td>1 l<td>2 kg</table>"
    assert text(markup) == "A blue kettle\n1 l 2 kg"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("$12<sup>99</sup>", "$12⁹⁹"),
        ('<div>$</div><div>12</div><div class="price-cents">99</div>', "$12⁹⁹"),
        ("<span>12</span> <span>,99</span> €", "12,99 €"),
        ("<span>12.</span><span>99</span>", "12.99"),
        ("<span>20,00</span><span>15,00 €</span>", "20,00\n15,00 €"),
        ("<span>$70</span><span>3<!-- --> offers</span>", "$70\n3 offers"),
    ],
)
def test_a_price_spread_over_elements_reads_as_it_is_drawn(markup, shown):
    assert text(markup) == shown


@pytest.mark.parametrize("opening", ["<div>", "<div></span>", "<dd><li>", "<b>", "<div><!--</div>-->"])
def test_absurd_nesting_is_flattened_and_keeps_its_text(opening):
    document = parse_document(f"{opening * 10_000}deep".encode(), URL)
    element, depth = document.layout.element_at(0), 0
    while element := element.parent:
        depth += 1
    assert document.text == "deep"
    assert depth < 1100


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        ("<p>Größe 5 €".encode("utf-16"), "text/html; charset=utf-8", "Größe 5 €"),
        ("<meta charset=iso-8859-1><p>Größe 5 €".encode("cp1252"), None, "Größe 5 €"),
        ("<p>Größe 5 €".encode(), None, "Größe 5 €"),
        ("<p>Größe 5 €".encode("cp1252"), None, "Größe 5 €"),
        ("<p>Kettle £25".encode("cp1252"), None, "Kettle £25"),
        ("<p>Электрический чайник".encode("cp1251"), None, "Электрический чайник"),
        ("<p>電気ケトルのおすすめ".encode("shift_jis"), "text/html", "電気ケトルのおすすめ"),
        ("<meta charset=koi8-r><p>Чайник".encode("cp1251"), "text/html; charset=windows-1251", "Чайник"),
        ("<meta charset=Shift_JIS><p>電気ケトル".encode("cp932"), "text/html; charset=nonsense", "電気ケトル"),
        ("<p>Größe 5 €".encode() + b"\xff", "text/html; charset=utf-8", "Größe 5 €\ufffd"),
    ],
)
def test_a_page_is_decoded_as_a_browser_decodes_it(body, content_type, expected):
    assert parse_document(body, URL, content_type).text == expected


@pytest.mark.parametrize(
    ("url", "head", "country"),
    [
        ("https://kettles.co.uk/a", '<html lang="en-US">', "GB"),
        ("https://kettles.example/en-ca/a", "", "CA"),
        ("https://kettles.io/a", '<html lang="de-AT">', "AT"),
        ("http://127.0.0.9:8000/a", '<link rel="canonical" href="https://kettles.com.au/a">', "AU"),
        ("https://kettles.example/a", '<html lang="en">', None),
    ],
)
def test_the_country_comes_from_the_address_and_then_the_locale(url, head, country):
    assert parse_document(head.encode(), url).country == country


def test_the_words_overrule_a_themes_english():
    page = '<html lang="en-US"><p>Der Kessel ist leise und das Wasser ist mit der Zeit nicht kalt.'
    document = parse_document(page.encode(), URL)
    assert (document.language, document.country) == ("de", None)
