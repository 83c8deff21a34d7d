import json

import pytest

from research_assets.kinds.shopping.models.page import Item, Rating
from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.ratings.quotes import entity_ratings, keep_provable_ratings, states_rating
from research_assets.kinds.shopping.reading.ratings.weighing import figures_in, overall_ratings
from research_assets.text.quotes import PageText


def proved(ratings, html):
    item = Item(name="Alto 3", ratings=ratings)
    keep_provable_ratings([item], parse_document(html.encode(), "https://example.org/"))
    page, ratings = PageText(html.encode(), "text/html"), item.ratings
    for rating in ratings:
        assert page.holds(rating.quote)
        assert states_rating(rating.quote, rating.value, rating.scale)
        assert not states_rating(rating.quote, rating.value - 0.5, rating.scale)
    return [(rating.value, rating.scale, rating.count) for rating in ratings]


def scores(html):
    document = parse_document(html.encode(), "https://example.org/")
    return proved(overall_ratings(figures_in(document.tree.body.iter(), document.blocks)), html)


def icons(*names):
    return "<div>" + "".join(f'<i class="{name}"></i>' for name in names) + "</div>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<span aria-label="Rating: 4.5 out of 5 stars"></span>', (4.5, 5, None)),
        ('<div><i aria-label="4.5 star rating"></i><span>(210 reviews)</span></div>', (4.5, 5, 210)),
        ('<p><img src="s.png" alt="3.5 stars"> (48)</p>', (3.5, 5, 48)),
        ('<div class="rating" title="4 stars"></div>', (4, 5, None)),
        ('<div data-rating="4.25"></div>', (4.25, 5, None)),
        ("<div class=stars data-average-rating='4.6667'></div>", (4.67, 5, None)),
        ('<div class="rating" data-score="4" data-max="10"></div>', (4, 10, None)),
        ('<span class="icon a-star-4-5"></span>', (4.5, 5, None)),
        ('<span class="ui_rating bubble_35"></span>', (3.5, 5, None)),
        ('<span class="stars stars--90"></span>', (4.5, 5, None)),
        ('<span class="rating four-half-stars"></span>', (4.5, 5, None)),
        ('<img src="/img/stars-4.5.svg" alt="">', (4.5, 5, None)),
        ('<div class="star-rating"><span style="width:86%"></span></div>', (4.3, 5, None)),
        ('<div class="Stars" style="--rating: 3.8;"></div>', (3.8, 5, None)),
        ('<div class="review-score">8.4</div>', (8.4, 10, None)),
        ('<div class="review-score">92%</div>', (92, 100, None)),
        ('<div class="score"><b>4</b><small>/10</small></div>', (4, 10, None)),
        ('<div class="rating"><span>4.7</span><span>312 reviews</span></div>', (4.7, 5, 312)),
        ('<div class="rating">★★★★</div>', (4, 5, None)),
        ('<meter class="rating" min="0" max="10" value="7.5"></meter>', (7.5, 10, None)),
        ("<table><tr><th>Our rating</th><td>4.4</td></tr></table>", (4.4, 5, None)),
        ("<p><b>Rating:</b> 9/10</p>", (9, 10, None)),
        ("<h3>Alto 3</h3><p><strong>9/10</strong></p>", (9, 10, None)),
        (icons(*["fas fa-star"] * 3, "fas fa-star-half-alt", "far fa-star"), (3.5, 5, None)),
        (icons(*["fa fa-star"] * 4, "fa fa-star-o"), (4, 5, None)),
        (icons(*["star checked"] * 2, *["star"] * 3), (2, 5, None)),
        (icons(*["icon-star"] * 3, "icon-star half"), (3.5, 5, None)),
        (icons(*["star-full"] * 5), (5, 5, None)),
        ('<span class="stars-45"></span><p>4.7 out of 5</p>', (4.7, 5, None)),
        ('<h3>Hotel Brio</h3><i aria-label="4 out of 5 stars"></i><p>8.8 (90 reviews)</p>', (8.8, 10, 90)),
    ],
)
def test_a_widget_gives_its_score(html, expected):
    assert scores(html) == [expected]


@pytest.mark.parametrize(
    "html",
    [
        '<span class="rating-count">48</span>',
        '<div class="rating"><span class="stars"></span>(4)</div>',
        '<div data-rating="0"></div>',
        '<div class="col-start-4 operating-hours">7.30</div>',
        '<span class="hotel-stars stars-4"></span>',
        '<h3>Hotel Brio</h3><span class="stars-4"></span>',
        '<div class="rating-bar"><span style="width:70%"></span></div>',
        '<div class="rating-box" style="width:50%">Some words</div>',
        '<p>Comfort <span class="stars-45"></span></p>',
        '<p>Seller <span data-rating="4.9"></span></p>',
        '<div class="gallery"><span class="counter">3/10</span></div>',
        "".join(f'<a class="star" title="{n} stars"></a>' for n in range(1, 6)),
        "".join(f'<p>{label} <i data-rating="4.{n}"></i></p>' for n, label in enumerate(["Grip", "Brakes", "Ride"])),
        icons(*["star"] * 5),
    ],
)
def test_other_widgets_give_nothing(html):
    assert scores(html) == []


def structured(html):
    document = parse_document(html.encode(), "https://example.org/")
    return proved(entity_ratings(document.entities[0], document), html)


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({"ratingValue": 4.5, "reviewCount": 12, "ratingCount": "1,040"}, [(4.5, 5, 1040)]),
        ({"ratingValue": "8,6", "bestRating": "10"}, [(8.6, 10, None)]),
        ({"ratingValue": "9.1", "bestRating": 5}, [(9.1, 10, None)]),
        ({"ratingValue": "4/10"}, [(4, 10, None)]),
        ({"ratingValue": 4.666666666}, [(4.67, 5, None)]),
        ({"ratingValue": 5, "reviewCount": 0}, []),
        ({"ratingValue": "soon"}, []),
    ],
)
def test_json_ld_gives_the_average(stated, expected):
    data = json.dumps({"@type": "Product", "aggregateRating": stated})
    assert structured(f'<script type="application/ld+json">{data}</script>') == expected


def test_microdata_gives_the_average():
    assert structured(
        '<div itemscope itemtype="https://schema.org/Hotel">'
        '<p itemprop="aggregateRating" itemscope itemtype="https://schema.org/AggregateRating">'
        "<meta itemprop=ratingValue content='8.2'><meta itemprop=bestRating content=10><b itemprop=reviewCount>77</b>"
    ) == [(8.2, 10, 77)]


def test_a_rating_whose_quote_is_not_on_the_page_is_dropped():
    assert proved([Rating(value=4.5, scale=5, quote="4.5/5")], "<p>3.5/5</p>") == []
