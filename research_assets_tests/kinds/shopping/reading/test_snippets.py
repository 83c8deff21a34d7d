import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.snippets import read_snippet

URL = "https://www.example.com/a/b"


@pytest.mark.parametrize(
    ("title", "text"),
    [
        (
            "HOTEL LUMO - Updated 2027 Prices & Reviews (Sóller) - Example",
            "See 1,204 traveller reviews and 300 photos. Ranked #3 of 40 hotels, rated 4.5 of 5. From €89.",
        ),
        ("Hotel Lumo, Sóller (updated prices 2027)", "Rating: 4.5 · 1,204 reviews · from €89 per night"),
        ("Hotel Lumo ab 89 € | Example", "4,5 von 5 Sternen bei 1.204 Bewertungen"),
        ("Hotel Lumo from €89. Sóller Hotel Deals & Reviews - Example", "4.5/5 (1,204)"),
    ],
)
def test_a_title_that_names_one_thing_gives_a_subject(title, text):
    subject = read_snippet(title, text, URL).subject
    assert subject.name == "Hotel Lumo"
    assert [(r.value, r.scale, r.count) for r in subject.ratings] == [(4.5, 5, 1204)]
    assert [(p.amount, p.currency, p.kind, p.per) for p in subject.prices] == [(89, "EUR", "from", "night")]


def test_a_shops_snippet_never_gives_an_offer():
    page = read_snippet("Example.com: Velmo Alto 3 : Home & Kitchen", "In stock. $79.00", URL)
    assert (page.subject.name, [price.kind for price in page.subject.prices]) == ("Velmo Alto 3", ["mention"])


def test_figures_that_may_be_anothers_are_left_out():
    page = read_snippet("Velmo Alto 3 review", "Brio 2: 4.1/5, $49. Nerina 5: 3.9/5, $59.", URL)
    assert (page.kind, page.subject.ratings, page.subject.prices) == ("review", [], [])


@pytest.mark.parametrize(
    "text",
    [
        "Our picks · 1. Velmo Alto 3 · 2. Brio K200 · 3. Nerina Steam 5 · 4. Osk ...",
        "1. Velmo Alto 3. A quiet one. 2. Brio K200. Cheap and quick. 3. Nerina Steam 5.",
        "Best overall: Velmo Alto 3 ; Best budget: Brio K200 ; Best for tea: Nerina Steam 5 ; More ...",
        "## Velmo Alto 3\nQuiet.\n## Brio K200\nCheap.\n## Nerina Steam 5\nGood for tea.",
    ],
)
def test_a_list_pages_snippet_gives_the_names_it_enumerates(text):
    page = read_snippet("The 9 best kettles of 2027 | Example", text, URL, "best kettle")
    assert (page.kind, [item.name for item in page.items]) == (
        "roundup",
        ["Velmo Alto 3", "Brio K200", "Nerina Steam 5"],
    )


def test_each_entry_keeps_its_own_figures():
    text = "1. Hotel Lumo · 4.5 (120 reviews) · from €89 ; 2. Casa Nerina · 4.1 (80 reviews)"
    lumo, nerina = read_snippet("Family hotels in Sóller", text, URL).items
    assert (lumo.ratings[0].value, lumo.prices[0].amount) == (4.5, 89)
    assert (nerina.name, nerina.ratings[0].value, nerina.prices) == ("Casa Nerina", 4.1, [])


def test_an_entry_does_not_take_the_price_of_a_sibling_that_holds_its_name():
    text = "1. Velmo Alto 3 Pro $99 ; 2. Velmo Alto 3 $59 ; 3. Brio <K200> $49"
    items = read_snippet("The best kettles", text, URL, "best kettle").items
    assert [(item.name, item.prices[0].amount) for item in items[:2]] == [
        ("Velmo Alto 3 Pro", 99),
        ("Velmo Alto 3", 59),
    ]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("The best kettles", "We boiled water for weeks, timed each one, and weighed them all."),
        ("The best kettles", "Free Delivery · Easy Returns · Price Match · Contact Us"),
        ("The best kettles", "We tried many, including Velmo, Brio, Nerina and more."),
        ("The best tents", "1. Velmo Ridge 2 · 2. Brio Dome 3 · 3. Nerina Tunnel 4"),
        ("How to descale a kettle", "1. Fill It · 2. Add Vinegar · 3. Boil"),
        ("Velmo recalls kettles after fires", "The firm will pay each owner $40."),
    ],
)
def test_other_snippets_give_nothing(title, text):
    page = read_snippet(title, text, URL, "best kettle")
    assert (page.kind, page.items, page.subject) == ("other", [], None)


WORDS = st.sampled_from(
    ["Best ", "Hotel ", "Alto 3", " review", "1. ", "2. ", " · ", "...", "$5", "4.5/5", ":", " | ", "\n"]
)
TEXTS = st.text(max_size=60) | st.lists(WORDS, max_size=14).map("".join)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(TEXTS, TEXTS, st.sampled_from([URL, "http://[", ""]))
def test_any_snippet_gives_a_page_without_offers(title, text, url):
    page = read_snippet(title, text, url)
    assert "offer" not in [price.kind for item in [*page.items, *filter(None, [page.subject])] for price in item.prices]
