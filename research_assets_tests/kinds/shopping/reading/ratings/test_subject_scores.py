import pytest

from research_assets_tests.support.invented_pages import json_ld, prose, read

READERS = '<div class="user-score">User rating: 6.1/10 (44 votes)</div>'
SIDEBAR = '<aside><h3>Elsewhere</h3><a href="/r/brio">Brio 2 <span class="score">9.5/10</span></a></aside>'


def first_score(body, head=""):
    ratings = read("Alto 3 review", body, head=head).subject.ratings
    return (ratings[0].value, ratings[0].scale) if ratings else None


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("<h2>Verdict</h2><p>8/10</p>", (8, 10)),
        ("<p>★★★☆☆</p>", (3, 5)),
        ('<p>Our rating: <img src="cups.png" alt="4 out of 5 cups"></p>', (4, 5)),
        ("<p>Pouring: 9/10</p><p>Lid: 5/10</p><p>Cord: 6/10</p><p>Final score: 7/10</p>", (7, 10)),
        ('<div class="share"><span>14</span></div>', None),
        ("", None),
    ],
)
def test_a_reviewers_score_outranks_the_readers_and_a_sidebars(own, expected):
    assert first_score(prose("Alto 3") + READERS + own + SIDEBAR) == expected


def test_the_declared_score_of_a_review_outranks_a_shops_stars():
    head = json_ld("Review", itemReviewed={"@type": "Product", "name": "Alto 3"}, reviewRating={"ratingValue": 3.5})
    assert first_score("<p>Amazon: 4.8 out of 5 (912 ratings)</p>" + prose("Alto 3"), head) == (3.5, 5)
