import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.api import read_page
from research_assets.kinds.shopping.reading.ratings.quotes import states_rating
from research_assets.text.quotes import PageText
from research_assets_tests.support.invented_pages import json_ld, prose, read

NAMES = ["Velmo Alto 3", "Brio K200", "Nerina Steam 5"]
PICKS = "".join(f"<h2>{rank}. {name}</h2><p>Rating: 4.{rank}/5</p>{prose(name)}" for rank, name in enumerate(NAMES, 1))
MARKDOWN = """\
# Velmo Alto 3 review

Published 3 May 2026

**Our score:** **8.5**/10 <script>x</script>

| Pros | Cons |
|---|---|
| Light | [Short](https://example.com/cord) cord |

Price: **€79**
"""


def test_a_round_up_has_items_and_no_subject():
    page = read("The 3 best kettles, tested and reviewed", PICKS, query="best kettle")
    assert (page.kind, [item.name for item in page.items], page.subject) == ("roundup", NAMES, None)


def test_a_headline_that_announces_a_test_of_nothing_by_name_may_head_a_round_up():
    page = read("Our favourite kettles, tested", PICKS, query="best kettle")
    assert [item.name for item in page.items] == NAMES


@pytest.mark.parametrize("switch", [gc.enable, gc.disable])
def test_reading_leaves_the_garbage_collector_as_it_was(switch):
    switch()
    try:
        read("Alto 3 review", prose("Alto 3"))
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


def test_a_round_up_that_poses_as_a_product_is_still_a_round_up():
    head = json_ld("Product", name="Best kettles", aggregateRating={"ratingValue": 4.9, "ratingCount": 30})
    page = read("Best kettles", PICKS, head=head)
    assert (page.kind, page.subject) == ("roundup", None)


def test_a_listing_of_something_else_is_not_taken_for_one_product():
    cards = "".join(
        f'<li class="c"><a href="/p/{n}"><img src="a.png"><h3>{name}</h3></a><p class="price">$5{n}.00</p>'
        "<button>Add to cart</button></li>"
        for n, name in enumerate(NAMES)
    )
    page = read("Kettles", f"<ul>{cards}</ul>", query="hotel in Lisbon")
    assert (page.items, page.subject) == ([], None)


def test_markdown_is_read_like_html_and_its_quotes_stay_findable():
    page = read_page(MARKDOWN.encode(), "https://example.com/alto", content_type="text/markdown; charset=utf-8")
    subject, source = page.subject, PageText(MARKDOWN.encode(), "text/markdown")
    assert (page.title, str(page.published)) == ("Velmo Alto 3 review", "2026-05-03")
    assert (subject.name, subject.pros, subject.cons) == ("Velmo Alto 3", ["Light"], ["Short cord"])
    assert (subject.ratings[0].value, subject.prices[0].amount) == (8.5, 79)
    assert source.holds(subject.ratings[0].quote)
    assert source.holds(subject.prices[0].quote)


@pytest.mark.parametrize(
    "body",
    [
        '<div class="rating">' * 3000 + "4.5",
        "<p>Pros</p><p>Cons</p>" * 1000,
        "<p>" + "Rating: 4.5/5 ★ " * 2000,
        '<div class="review-item">' * 600 + "<p>Words enough to be a review of something.</p>",
    ],
    ids=["deep widgets", "many labels", "many scores", "nested cards"],
)
def test_an_absurd_page_is_still_read(body):
    assert read("Alto 3 review", body).subject.name == "Alto 3"


FRAGMENTS = [
    *(
        "<title>",
        "</title>",
        "<h1>",
        "</h1>",
        "<h2>",
        "<p>",
        "<ul>",
        "<li>",
        "<table><tr><td>",
        "<td>",
        "</div>",
        "<br>",
    ),
    *('<div class="rating" data-rating="4">', '<div class="review-item">', '<i style="width:80%" class=stars>', "# "),
    *(
        "Alto 3",
        " review",
        "Review",
        "Best ",
        "Hotel ",
        "Pricing",
        ":",
        " | ",
        "Pros",
        "Cons",
        "4.5",
        "/5",
        "★",
        "$79",
        "İ",
    ),
    *("Add to cart", "Amenities", "Check-in", "Updated 31 February 2026", "\n", " ", "(", "<time datetime=x pubdate>"),
    json_ld(
        "Product", name=["", {}], aggregateRating=[{"ratingValue": "4"}], review=[1, {"@type": "Review"}], offers=0
    ),
    json_ld("Hotel", name="Alto 3", amenityFeature=[None, {"name": 1, "value": []}], address=[[]], description=True),
    json_ld("Review", itemReviewed="Alto 3", reviewRating={"ratingValue": "99999", "bestRating": "0"}),
]
PAGES = st.binary(max_size=200) | st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join).map(str.encode)
URLS = st.sampled_from(
    ["https://example.com/alto-review", "https://example.com/pricing", "https://a.de/p/1", "http://[", ""]
)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(PAGES, URLS, st.sampled_from([None, "best kettle"]), st.sampled_from([None, "text/markdown"]))
def test_any_bytes_give_a_page_whose_ratings_can_be_proved(body, url, query, content_type):
    page = read_page(body, url, query, content_type=content_type)
    assert not (page.items and page.subject)
    assert (page.kind == "other") == (not page.items and page.subject is None)
    for rating in page.subject.ratings if page.subject else ():
        assert states_rating(rating.quote, rating.value, rating.scale)


def test_a_shop_in_markdown_is_known_by_the_price_below_its_heading():
    page = read_page(b"# Buy Velmo Alto 3\n\nFrom $79\n", "https://example.com/alto", content_type="text/markdown")
    assert (page.kind, page.subject.name) == ("shop", "Velmo Alto 3")
    assert [(price.amount, price.kind) for price in page.subject.prices] == [(79, "from")]
