import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.text.quotes import PageText


@pytest.mark.parametrize(
    ("body", "quote"),
    [
        ("<p>Only <b>$</b>499\n today", "Only $499 today"),
        ("<p>1&nbsp;299,00&#160;&euro;", "1 299,00 €"),
        ("<p>$12<sup>99</sup>", "$12⁹⁹"),
        ("<p>$<i>4</i><i>9</i>", "$49"),
        ("<p>Very<script>x()</script> quiet", "Very quiet"),
        ('<meta itemprop="price" content="19.90">', 'content="19.90"'),
        ('<script>{"price" : 19.90}</script>', '"price": 19.90'),
        ('{"text": "a \\"calm\\" room,\\n120 \\u20ac \\ud83d\\ude00"}', 'a "calm" room, 120 € 😀'),
        ("The [Norvik](https://a.example/n) costs **$499**.", "The Norvik costs $499."),
        ("$4990 or $499.00", "$499"),
        ("<td>$499</td><td>5 stars</td>", "$499"),
    ],
)
def test_a_quote_is_found_however_the_page_spells_it(body, quote):
    page = PageText(body.encode(), None)
    assert page.holds(quote)
    assert PageText(page.excerpt(quote).encode(), "text/plain").holds(quote)


@pytest.mark.parametrize("body", ["$4.99", "$4990", "$499.50", "$499,000", "$4<sup>99</sup>", "$4 99", "£499"])
def test_another_amount_confirms_nothing(body):
    page = PageText(body.encode(), "text/html")
    assert not page.holds("$499")
    assert page.excerpt("$499") is None


def test_the_end_of_a_longer_number_confirms_nothing():
    assert not PageText("1.499 € or 2499 €".encode(), None).holds("499 €")


def test_an_empty_quote_is_on_no_page():
    assert not PageText(b"text", None).holds(" ")


def test_an_excerpt_has_some_context_and_no_tags():
    body = f"<p>{'early ' * 200}</p><p>The kettle is <b>$49</b> here.</p><p>{'late ' * 200}</p>"
    excerpt = PageText(body.encode(), "text/html").excerpt("$49")
    assert "early The kettle is $49 here. late" in excerpt
    assert len(excerpt) < 300


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text("$149.,<>b&;#\\u* \n[]()é"), st.integers(0, 9), st.integers(1, 9))
def test_an_excerpt_holds_its_quote(body, start, length):
    page, quote = PageText(body.encode(), None), body[start : start + length]
    excerpt = page.excerpt(quote)
    assert page.holds(quote) == (excerpt is not None and PageText(excerpt.encode(), "text/plain").holds(quote))
