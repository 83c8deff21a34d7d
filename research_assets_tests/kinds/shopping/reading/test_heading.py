import pytest

from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.heading import word_set


def headline(body, title="Norvik Kettle K2 - Corner Shop"):
    return parse_document(f"<title>{title}</title>{body}".encode(), "https://cornershop.example/k2").headline


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Choose your country</h1><h1>Norvik Kettle K2</h1>",
        '<h1><a href="/">Corner Shop</a></h1><h2>Norvik Kettle K2</h2>',
        "<h1>Product details</h1><div><b>Norvik</b> Kettle K2</div>",
        '<ul><li>Norvik Kettle</li></ul><a href="/k3">Norvik Kettle K2 Pro</a><h3>Norvik Kettle K2</h3>',
    ],
)
def test_the_heading_is_what_repeats_the_title(body):
    assert headline(body) == "Norvik Kettle K2"


def test_a_heading_unlike_the_title_stands_where_nothing_repeats_the_title():
    assert headline("<h1>Fit for a king</h1><p>It boils water.</p>") == "Fit for a king"


def test_a_page_without_a_heading_is_headed_by_its_title_less_the_site():
    assert headline("<p>It boils water.</p>") == "Norvik Kettle K2"


def test_names_agree_in_scripts_without_spaces():
    assert word_set("電気ケトル") <= word_set("くらし屋の電気ケトル通販")
