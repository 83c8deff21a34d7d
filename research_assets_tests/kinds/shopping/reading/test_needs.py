import pytest

from research_assets import api
from research_assets.kinds.shopping.reading.constraints import settle
from research_assets.kinds.shopping.reading.opinions.quotable import informs, side_by_heading
from research_assets.kinds.shopping.reading.specifications import specifications_of
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.schema import Item


@pytest.mark.parametrize(
    ("text", "topic", "constraints", "uses"),
    [
        ("kettle with a timer, tiny kitchen, we mostly brew tea", "kettle", ["timer"], ["tiny kitchen", "brew tea"]),
        ("tablet for my son learning piano, no ads", "tablet", ["no ads"], ["learning piano"]),
        ("where can we eat in Porto, not too pricey, my dad is vegan", "restaurant", ["vegan"], ["affordable"]),
        ("Anna's bakery: best Trello alternatives", "Trello alternatives", [], []),
        ("Alto 3 vs Brio 2, which is better for a student?", "Alto 3 vs Brio 2 for a student", [], ["student"]),
        ("rooftop restaurant in Porto", "rooftop restaurant", [], ["rooftop"]),
        ("earbuds, need a microphone", "earbuds", ["microphone"], []),
        ("nice hotel in Porto", "hotel", [], []),
    ],
)
def test_uses_are_told_from_requirements(text, topic, constraints, uses):
    query = api.parse_query(text)
    assert (query.topic, query.constraints, query.uses) == (topic, constraints, uses)


@pytest.mark.parametrize(
    ("requirement", "said", "status", "plan"),
    [
        ("16GB RAM", "Memory: 16 GB", "met", None),
        ("16GB RAM", "Memory: 8 GB", "not_met", None),
        ("need noise cancelling", "It has good noise cancelling.", "met", None),
        ("video calls", "Includes video conferencing", "met", None),
        ("video calls, team of 12", "Has video calls for up to four people", "not_met", None),
        ("SSO", "Enterprise plan: SSO", "met", "Enterprise"),
        ("grinder", "Unlike its rivals, it has a grinder.", "met", None),
        ("no Slatebooks", "Long battery life", "not_met", None),
        ("under 2 kg", "Comes in blue", "unknown", None),
    ],
)
def test_a_requirement_is_settled_by_words_and_figures(requirement, said, status, plan):
    found = settle(Item(name="Alto Slatebook 3", features=[said]), requirement)
    assert (found.status, found.plan) == (status, plan)


def test_the_public_check_returns_the_quote_and_refuses_nothing_to_check():
    item = Item(name="Alto 3", features=["Weight: 3.1 pounds"])
    assert api.check_requirement(item, "under 1.5 kg").quote == "Weight: 3.1 pounds"
    with pytest.raises(ValueError, match="Give a requirement"):
        api.check_requirement(item, " ")


def test_specifications_come_from_rows_and_prose_under_one_name():
    item = Item(
        name="Alto 3",
        features=["RAM: 16 GB", "Best for: travel", "Cuisine: Thai"],
        passages=["It weighs just 1.2 kg. The battery lasts 9 hours. Its rival weighs 3 kg."],
    )
    found = {(each.name, each.value, each.number) for each in specifications_of(item)}
    assert found == {
        ("Memory", "16 GB", 16),
        ("Cuisine", "Thai", None),
        ("Weight", "1.2 kg", 1.2),
        ("Battery", "9 hours", 9),
    }


def test_a_pricing_page_says_which_plan_has_a_feature():
    plans = [
        ("Basic", "$4 per user per month", "Chat"),
        ("Team", "$9 per user per month", "Video"),
        ("Scale", "Contact us", "SSO"),
    ]
    cards = "".join(f"<div><h2>{plan}</h2><p>{price}</p><ul><li>{has}</li></ul></div>" for plan, price, has in plans)
    page = api.read_page(
        f"<title>Pricing | Talko</title><h1>Pricing</h1>{cards}".encode(), "https://talko.example/pricing"
    )
    assert settle(page.subject, "SSO").plan == "Scale"


def test_an_award_outweighs_a_mention_and_a_warning_counts_against():
    award, mention, warning, silent = (
        suitability(Item(name="Alto", **said), "beginners")
        for said in ({"award": "Best for beginners"}, {"pros": ["Easy to use"]}, {"cons": ["Not for beginners"]}, {})
    )
    assert award.strength > mention.strength > 0 > warning.strength
    assert silent is None


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The Alto heats up quickly and stays quiet.", True),
        ("This machine heats up quickly and stays quiet.", True),
        ("This layout offers a good deal of control.", False),
        ("Also, the lid is hard to open.", False),
        ("Most kettles are far too loud in the morning.", False),
        ("Kettles with a spout are a joy to use.", False),
    ],
)
def test_only_a_sentence_that_stands_alone_is_quoted(sentence, expected):
    assert informs(sentence, "Kelvo Alto", "kettle", by_editor=True) is expected


def test_a_sentences_own_heading_gives_its_side():
    assert side_by_heading("Drawbacks: it is a lovely but slow machine.") == "negative"
