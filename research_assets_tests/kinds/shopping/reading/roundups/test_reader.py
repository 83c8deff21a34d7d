import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets_tests.kinds.shopping.reading.roundups.pages import PROSE, TENTS, each, items, names, page, read

PICKS = each("<h2>{rank}. {name}</h2><p>Price: ${price}</p><p>{prose}</p>")


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("lightweight tent under 300 EUR", "The 3 best tents for hikers"),
        ("best tent", "Die besten Zelte im Vergleich"),
        ("Kopfhörer", "Los mejores auriculares"),
        ("meilleur aspirateur robot", "The best robot vacuums"),
        ("wireless earbuds", "The best in-ear headphones"),
        ("family hotel in Mallorca in July", "Die schönsten Familienhotels auf Mallorca"),
        ("moving company in New York", "Best NYC movers"),
        ("Chatterly alternatives", "3 apps to replace Chatterly"),
        ("project management software", "The best project management tools"),
    ],
)
def test_a_list_of_the_wished_kind_is_read_in_any_language(query, title):
    assert names(page(PICKS, title), query) == TENTS


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("tent", "The best sleeping bags for your tent"),
        ("laptop", "The best laptop bags"),
        ("espresso machine", "The best sewing machines"),
        ("espresso machine", "The best coffee grinders for espresso"),
        ("phone", "The best headphones"),
        ("hotel in Porto", "The best restaurants in Porto"),
        ("hotel in Porto", "The best hotels in Vienna"),
        ("robot vacuum", "The best cordless vacuums"),
        ("restaurants in Mexico City", "The best restaurants in Quebec City"),
        ("Fjellby alternatives", "The best Meetwell alternatives"),
        ("Chatterly alternatives", "The best Meetwell alternatives"),
        ("project management software", "The best password management software"),
    ],
)
def test_a_list_of_something_else_gives_nothing(query, title):
    assert read(page(PICKS, title), query) is None


def test_a_wider_list_gives_only_the_items_in_the_place():
    html = page(PICKS.replace("</p><h2>3", " It lies in Porto.</p><h2>3"), "The best hotels in Europe")
    assert names(html, "hotel in Porto") == [TENTS[1]]


@pytest.mark.parametrize("title", ["How to pick the best tent", "Top 3 camping tips", "Camping in the rain"])
def test_steps_are_not_picks(title):
    steps = ["Measure Your Boot", "Inspect Every Seam", "Practise Pitching"]
    assert read(page(each("<h2>{rank}. {name}</h2><p>{prose}</p>", steps), title)) is None


def test_a_review_does_not_list_its_rivals():
    assert read(page(f"<p>{PROSE}</p>{PICKS}", "Brisko Family 6 review: the best tent yet")) is None


def test_a_shop_page_does_not_list_its_neighbours():
    assert read(page(f"<p>$99</p><button>Add to cart</button>{PICKS}", "Brisko Family 6")) is None


def test_a_menu_is_not_a_list_of_picks():
    assert read(page(f"<p>{PROSE}</p><ul>" + each("<li><a href='/shop/{rank}'>{name}</a></li>") + "</ul>")) is None


def test_absurd_nesting_is_survived():
    assert names(page(PICKS + "<div><b>" * 5000)) == TENTS


FRAGMENTS = [
    *("<h2>", "</h2>", "<h3>", "<p>", "<ul><li>", "<li>", "</ul>", "<table><tr>", "<tr>", "<td>", "<th>", "</table>"),
    *("<div class=card>", "</div>", "<b>", "</b>", "<a href='http://['>", "</a>", "<br>", "<del>", "1. ", "2 ", "²"),
    *("Best: ", "$5", " 4/5 ", "(", ":", PROSE, *TENTS, *(f"<h2>{name}</h2>" for name in TENTS)),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=60), st.none() | st.text(max_size=12))
def test_any_markup_gives_distinct_named_items_or_nothing(fragments, query):
    found = [item.name for item in items(page("".join(fragments)), query)]
    assert all(found)
    assert len(set(found)) == len(found)
