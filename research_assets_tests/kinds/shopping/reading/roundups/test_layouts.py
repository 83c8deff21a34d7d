import pytest

from research_assets_tests.kinds.shopping.reading.roundups.pages import (
    PRICES,
    PROSE,
    SCORES,
    TENTS,
    each,
    items,
    names,
    page,
    read,
)

ADVICE = f"""<h2>How to choose a tent</h2><h3>1. Packed Volume</h3><p>{PROSE} A footprint costs $30.</p>
<h3>2. Pole Geometry</h3><p>{PROSE}</p><h2>Frequently Asked Questions</h2><h3>Do I need a tarp?</h3><p>{PROSE}</p>"""
FACTS = "<p>Price: ${price}</p><p>Rating: {score}/5</p><p>{prose}</p>"
LAYOUTS = {
    "numbered headings": each("<h2>{rank}. {name}</h2>" + FACTS),
    "plain headings": each("<h2>{name}</h2>" + FACTS),
    "pros under the same level": each("<h3>{name}</h3><h3>Pros</h3><ul><li>Roomy porch</li></ul>" + FACTS),
    "award then name": each("<h2>Best for trip {rank}: {name}</h2>" + FACTS),
    "name then award": each("<h2>{name} – Best for Storms</h2>" + FACTS),
    "name then tagline": each("<h2>{name}: a roomy shelter for wet weekends</h2>" + FACTS),
    "tagline then name": each("<h2>A roomy shelter for wet weekends: {name}</h2>" + FACTS),
    "award above name": each("<h2>Best for trip {rank}</h2><h3>{name}</h3>" + FACTS),
    "award above a linked name": each("<h2>Best for wet trips</h2><p><a href='/t'>{name}</a></p>" + FACTS),
    "award in a span": each("<h2><span class=tag>Best Value</span><span class=item>{name}</span></h2>" + FACTS),
    "award before a break": each("<h2>Best Value<br>{name}</h2>" + FACTS),
    "award before a link": each("<h2>Best for storms <a href='/t'>{name}</a></h2>" + FACTS),
    "rank in a span": each("<h2><span class=n>{rank}</span>{name} review</h2>" + FACTS),
    "slides": each("<div class=slide><span>{rank}</span><div>Best Value</div><h2>{name}</h2>" + FACTS + "</div>"),
    "price above the name": each(
        "<section><div>${price}</div><div>{score} out of 5</div><h3>{name}</h3><p>{prose}</p></section>"
    ),
    "affiliate boxes": each("<div class=box><a class=box-title href='/go'>{name}</a>" + FACTS + "</div>"),
    "bold paragraphs": each("<p><strong>{rank}. {name}</strong></p>" + FACTS),
    "bold names in a list": "<ul>" + each("<li><b>{name}</b> (${price}): rated {score}/5. {prose}</li>") + "</ul>",
    "breaks only": "<p>" + each("<b>{rank}) {name}</b><br>Price: ${price}<br>Score: {score}/5<br>{prose}<br>") + "</p>",
    "table rows": "<table><tr><th>#<th>Tent<th>Price<th>Rating"
    + each("<tr><td>{rank}<td>{name}<td>${price}<td>{score}")
    + "</table>",
    "table columns": f"<table><tr><th>{each('<th>{name}')}<tr><td>Price{each('<td>${price}')}"
    f"<tr><td>Comfort{each('<td>2/5')}<tr><td>Overall score{each('<td>{score}/5')}</table>",
    "summary table after the picks": each("<h2>{name}</h2><p>{prose}</p>")
    + "<table><tr><th>Model<th>Price<th>Score"
    + each("<tr><td>{name}<td>${price}<td>{score}/5")
    + "</table>",
    "top picks box": "<ul>"
    + each("<li>Best for trip {rank}: <a href='#p'>{name}</a> ${price}</li>")
    + "</ul>"
    + each("<h2>{name}</h2><div class=stars data-rating='{score}'></div><p>{prose}</p>"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_pick_gets_a_clean_name_and_only_its_own_figures(layout):
    found = items(page(f"<p>{PROSE}</p>{LAYOUTS[layout]}{ADVICE}"), "best tent")
    assert [item.name for item in found] == TENTS
    assert [[price.amount for price in item.prices] for item in found] == [[price] for price in PRICES]
    assert [[rating.value for rating in item.ratings] for item in found] == [[score] for score in SCORES]


def test_places_named_with_ordinary_words_are_picks():
    places = ["The Copper Pot", "Salt & Smoke", "Little Harbour", "Osteria Velluto", "Ten Tables"]
    body = "".join(
        f"<h2>{name}</h2><p>At {name}, expect a copper pot, salt, smoke, ten little tables and the harbour.</p>"
        for name in places
    )
    assert names(page(body + "<h2>Final Thoughts</h2>", "Where to eat in Leeds"), "restaurants in Leeds") == places


def test_picks_under_several_headings_are_one_list():
    other = ["Brisko Family 6", "Altavia Cabin 4", "Tundrik Base 8"]
    block = "<h3>{name}</h3><p>{prose}</p>"
    body = f"<h2>Hiking Tents</h2>{each(block)}<h2>Family Tents</h2>{each(block, other)}"
    assert names(page(body)) == TENTS + other


def test_a_shop_grid_is_a_listing_of_offers():
    card = (
        "<li class=card><a href='/p/{rank}'><div class=card-name>{name}</div></a>"
        "<div><del>$999</del> <span>${price}</span></div><button>Add to cart</button></li>"
    )
    kind, found = read(page(f"<ul>{each(card)}</ul>", "Tents | Camp Shop"), "tent")
    assert kind == "listing"
    assert [(item.name, item.url) for item in found][1] == (TENTS[1], "https://example.org/p/2")
    assert [[(price.amount, price.kind) for price in item.prices] for item in found] == [[(p, "offer")] for p in PRICES]


def test_a_shop_grid_of_bare_links_is_a_listing():
    card = "<a class=tile href='/p/{rank}'><span class=tile-name>{name}</span><span class=cost>${price}</span></a>"
    found = items(page(f"<div>{each(card)}</div>", "Tents"), "tent")
    assert [(item.name, item.prices[0].amount) for item in found] == list(zip(TENTS, PRICES, strict=True))


def test_a_brand_on_its_own_line_joins_the_model():
    card = "<li><div class=brand>Fjellby</div><a class=title href='/p/{rank}'>Ridge X{rank}</a><p>${price}</p></li>"
    assert names(page(f"<ul>{each(card)}</ul>", "Tents")) == [f"Fjellby Ridge X{rank}" for rank in (1, 2, 3)]


def test_a_portal_price_for_several_nights_is_for_the_stay():
    hotels = ["Hotel Miravent", "Casa Solmera", "Aparthotel Tamarell"]
    card = (
        "<div class=result><h3>{name}</h3><address>Calle Alta {rank}, Sóller</address>"
        "<div>7 nights, 2 adults</div><div>€ {price}</div></div>"
    )
    first = items(page(each(card, hotels), "Hotels in Majorca"), "hotel in Mallorca")[0]
    assert (first.prices[0].amount, first.prices[0].per, first.address) == (199, "stay", "Calle Alta 1, Sóller")


def test_an_article_without_markup_gives_the_models_that_it_recommends():
    models = ["Fjellby Ridge 2", "Norvane Dome X3", "Kestrova Trail 4"]
    assert names(page(each("<p>For most people the {name} offers plenty. {prose}</p>", models))) == models


@pytest.mark.parametrize("title", ["<h2>{rank}. {name}</h2>", "<h2>{name}</h2>"])
@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize("name", ["Cala Inventada", "Posada del Cuento", "Monte Sereno"])
def test_a_pick_named_like_a_place_stays_in_its_list(title, at, name):
    hotels = ["Hotel Miravent", "Aparthotel Tamarell", "Gran Hotel Solmera"]
    hotels.insert(at, name)
    body = "".join(f"{title.format(rank=n, name=each)}<p>{PROSE}</p>" for n, each in enumerate(hotels, 1))
    assert names(page(body, "The best family hotels in Mallorca"), "family hotel in Mallorca") == hotels


def test_one_model_by_two_makers_is_two_picks_with_their_own_prices():
    machines = ["Capsula Mini by Breville", "Capsula Mini by Krups", "Kelvo Brisa 2"]
    found = items(page(each("<h2>{name}</h2>" + FACTS, machines), "The best espresso machines"))
    assert [(item.name, item.prices[0].amount) for item in found] == list(zip(machines, PRICES, strict=True))


def test_a_pick_that_the_table_of_contents_lacks_is_taken_from_its_heading():
    tents = ["Fjellby Ridge 2", "Norvane Dome X3", "Kestrova Trail 4", "Brisko Family 6", "Tovik Peak 1"]
    contents = "".join(f"<li><a href='#{n}'>{n}. {name}</a></li>" for n, name in enumerate(tents, 1) if n != 2)
    sections = "".join(f"<h3>{n}. {name}</h3><p>{PROSE}</p>" for n, name in enumerate(tents, 1) if n != 1)
    assert set(names(page(f"<ol>{contents}</ol>{sections}"))) == set(tents)
