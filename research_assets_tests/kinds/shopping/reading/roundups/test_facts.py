import pytest

from research_assets_tests.kinds.shopping.reading.roundups.pages import PROSE, TENTS, amounts, each, items, page, scores


def with_first(extra):
    """Three picks, of which only the first has anything but prose."""
    return page(each("<h2>{rank}. {name}</h2><p>{prose}</p>").replace("</p>", f"</p>{extra}", 1))


def test_a_price_in_prose_is_a_mention():
    price = items(with_first(f"<p>{PROSE} It costs $199 in most shops.</p>"))[0].prices[0]
    assert (price.amount, price.currency, price.kind, price.quote) == (199, "USD", "mention", "$199")


def test_figures_given_for_a_rival_are_left_out():
    html = with_first(f"<p>{PROSE} The {TENTS[1]} costs $349.</p><p>We rated the {TENTS[1]} 4.8/5.</p>")
    assert amounts(html) == scores(html) == [[], [], []]


def test_a_paragraph_that_turns_to_a_rival_keeps_what_it_said_before():
    first = items(with_first(f"<p>This one has two doors and a porch. In price it competes with the {TENTS[1]}.</p>"))[
        0
    ]
    assert first.passages == [PROSE, "This one has two doors and a porch."]


def test_a_comparison_with_a_rival_is_still_about_the_pick():
    said = f"It has a porch too, although a smaller one than the {TENTS[1]}. The seams are taped."
    assert items(with_first(f"<p>{said}</p>"))[0].passages == [PROSE, said]


def test_a_bundles_price_and_the_prose_about_its_partner_are_not_the_picks():
    both = "The Ridge clips to the Tovik in seconds, and the pair stood firm through a very windy night."
    partners = [
        "Add the Tovik for a dry and roomy place to cook, and you are all set for a week.",
        f"The P4 too. {PROSE}",
    ]
    prose = "".join(f"<p>{text}</p>" for text in (both, *partners))
    html = with_first(prose).replace(f"{TENTS[0]}</h2>", f"{TENTS[0]} and Tovik P4 ($300)</h2>")
    html += each("<h4>{name}</h4><a href='/buy'>Check the price</a>")
    first = items(html)[0]
    assert (first.name, first.prices, first.passages) == (TENTS[0], [], [PROSE, both])


def test_savings_and_extras_are_not_prices():
    extra = f"<div>Save</div><div>$20</div><p>{PROSE} Replacement poles cost $35.</p>"
    assert amounts(with_first(extra)) == [[], [], []]


def test_a_saving_that_follows_the_price_is_not_a_second_price():
    card = "<div>RRP</div><div>You save</div><div>$199.00</div><div>$45.00</div><p>Price: $199</p>"
    assert amounts(with_first(card)) == [[199], [], []]


def test_a_unit_on_the_next_line_belongs_to_the_price():
    assert items(with_first("<div>$89</div><div>per night</div>"))[0].prices[0].per == "night"


def test_software_prices_keep_their_plan_and_billing():
    price = items(with_first("<ul><li>Team plan: $8 per user per month, billed annually</li></ul>"))[0].prices[0]
    assert (price.amount, price.per, price.plan, price.billing) == (8, "seat_month", "Team", "annual")


def test_pros_cons_features_and_passages_stay_with_their_pick():
    extra = "<h3>Pros</h3><ul><li>Roomy porch</li></ul><h3>Cons</h3><ul><li>Thin floor</li></ul>"
    extra += "<h3>Specs</h3><p>Weight: 2 kg</p>"
    first, second, _ = items(with_first(extra))
    assert (first.pros, first.cons, first.features) == (["Roomy porch"], ["Thin floor"], ["Weight: 2 kg"])
    assert (second.pros, second.features, second.passages) == ([], [], [PROSE])


def test_a_comparison_table_adds_features():
    table = "<table><tr><th>Model<th>Weight" + each("<tr><td>{name}<td>{rank} kg") + "</table>"
    found = items(page(table + each("<h2>{name}</h2><p>{prose}</p>")))
    assert [item.features for item in found] == [["Weight: 1 kg"], ["Weight: 2 kg"], ["Weight: 3 kg"]]


def test_the_last_pick_does_not_take_what_follows_the_list():
    assert amounts(page(each("<h2>{name}</h2><p>{prose}</p>") + "<h2>Conclusion</h2><p>Price: $50</p>")) == [[], [], []]


def test_sub_scores_are_named_values_and_not_ratings():
    card = "<div>Overall score: 9.1/10</div><div>Battery</div><div class=score>8.8</div>"
    card += "<div>Pitching</div><div class=score>7.5</div><p>Headroom: 6/10</p>"
    first = items(with_first(card))[0]
    assert [rating.value for rating in first.ratings] == [9.1]
    assert {"Battery: 8.8", "Pitching: 7.5", "Headroom: 6/10"} <= set(first.features)


@pytest.mark.parametrize(
    "extra",
    [
        "<p>Carry bag: $25</p>",
        f"<p>{PROSE} A matching cover costs $30.</p>",
        f"<p>{PROSE} Teams can add on a custom avatar for $22 per month, or an assistant for $12 per month.</p>",
        f"<p>Brisko Family 6 ($249 at most shops): {PROSE}</p>",
        "<p>Optional repair plan: $4 per month</p>",
    ],
)
def test_the_price_of_an_accessory_or_a_service_is_not_the_picks(extra):
    assert amounts(with_first(f"<p>Price: $199</p>{extra}")) == [[199], [], []]
    assert amounts(with_first(extra)) == [[], [], []]


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("<a href='/t'>Fjellby Ridge 2</a><span>Roomy and dry</span>", "Fjellby Ridge 2"),
        (
            "Fjellby: North Ridge</h2><p>" + f"{PROSE} {PROSE} We loved Fjellby: North Ridge.</p><h2>",
            "Fjellby: North Ridge",
        ),
    ],
)
def test_a_name_is_neither_glued_to_its_neighbour_nor_cut_at_its_own_colon(heading, name):
    assert items(with_first("").replace(f"{TENTS[0]}</h2>", f"{heading}</h2>"))[0].name == name


def test_a_title_with_a_badge_gives_neither_a_longer_name_nor_an_address():
    found = items(page(each("<h2>{name} (NEW)</h2><p>Best for rain - {name}</p><p>{prose}</p>")))
    assert [(item.name, item.address) for item in found] == [(name, None) for name in TENTS]


def test_a_box_that_opens_in_the_last_picks_text_does_not_take_its_price():
    html = "<div>" + each("<h2>{name}</h2><p>{prose}</p></div><div><p>{name} review</p><p>Price: ${price}</p>")
    assert amounts(page(html)) == [[199], [349], [120]]


def test_a_label_that_every_pick_has_is_no_award():
    cards = page(each("<p>Overall rating</p><h2>{name}</h2><p>{prose}</p>"))
    assert [item.award for item in items(cards)] == [None] * 3
    assert items(cards.replace("Overall rating", "Best for families", 1))[0].award == "Best for families"
