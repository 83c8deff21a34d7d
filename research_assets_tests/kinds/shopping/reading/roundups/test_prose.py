from research_assets_tests.kinds.shopping.reading.roundups.pages import PROSE, items, names, page

TITLE = "Two Days in Valmora"
TRIP = """<p>By Ada Lenz</p><p><b>2 p.m.</b></p><p><b>1. Stair Climbers</b></p>
<p>Climb to the Belfry Museum (4 Tower Lane; 555-310-1100), where the guide Rui Campos explains the bells.</p>
<p><b>8 p.m.</b></p><p><b>2. Smoke Signals</b></p>
<p>Have dinner at Brasa Velha (9 Salt Street; 555-310-2200), a restaurant whose menu costs $40. The room is loud.
Lunch is better at Tasca Nilo (2 Well Street; 555-310-3300), which serves one stew a day.</p>
<p><b>11 p.m.</b></p><p><b>3. Lights Out</b></p>
<p>The Lantern House (7 Ferry Road; 555-310-4400) is a small hotel with twelve rooms, which start at $120 a night.</p>
<p>Across the water, Quinta Orvalho (1 Hill Road; 555-310-5500) has six suites, a pool and a view of all Valmora.</p>
<figure><figcaption>Photo: Marta Reis</figcaption></figure>"""


def test_a_travel_article_gives_the_things_of_the_kind_asked_for():
    assert names(page(TRIP, TITLE), "restaurants in Valmora") == ["Brasa Velha", "Tasca Nilo"]
    assert names(page(TRIP, TITLE), "hotel in Valmora") == ["Lantern House", "Quinta Orvalho"]
    assert names(page(TRIP, TITLE), "cordless drill") == []


def test_a_pick_in_a_paragraph_gets_only_its_own_sentences():
    first, second = items(page(TRIP, TITLE), "restaurants in Valmora")
    assert ([price.amount for price in first.prices], second.prices) == ([40], [])
    assert (first.address, "Tasca" in first.passages[0]) == ("9 Salt Street", False)


def test_a_name_from_elsewhere_counts_only_where_it_stands_verbatim():
    html = page(f"<p>{PROSE} Last summer I took my old zelt 4 to the hills again.</p>", "The best tent I have owned")
    assert names(html, "tent") == []
    assert names(html, "tent", ["zelt 4", "Norvane Dome X3"]) == ["zelt 4"]


def test_an_essay_may_name_the_kind_late_in_its_headline():
    picks = ["Fjellby Ridge 2", "Norvane Dome X3"]
    body = "".join(f"<p>The <b>{name}</b> is the tent that I trust in autumn. {PROSE}</p>" for name in picks)
    assert names(page(body, "Ada Lenz on the best tents that she has owned"), "best tent") == picks
