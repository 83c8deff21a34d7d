import pytest

from research_assets import api
from research_assets.kinds.shopping.reading.constraints.items import settle
from research_assets.kinds.shopping.reading.specifications import listed_specifications, specifications_in_prose
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.schema import Item
from research_assets_tests.support.local_models import real_model


@pytest.fixture
def judge():
    real_model(JUDGE)
    return LocalModels()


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
def test_a_requirement_is_settled_by_words_and_figures(judge, requirement, said, status, plan):
    found = settle(Item(name="Alto Slatebook 3", features=[said]), requirement, judge)
    assert (found.status, found.plan) == (status, plan)


def test_the_public_check_returns_the_quote_and_refuses_nothing_to_check(judge):
    item = Item(name="Alto 3", features=["Weight: 3.1 pounds"])
    assert api.check_requirement(item, "under 1.5 kg").quote == "Weight: 3.1 pounds"
    with pytest.raises(ValueError, match="Give a requirement"):
        api.check_requirement(item, " ")


def test_specifications_come_from_rows_and_prose_under_one_name(judge):
    item = Item(
        name="Alto 3",
        features=["RAM: 16 GB", "Best for: travel", "Cuisine: Thai"],
        passages=["It weighs just 1.2 kg. The battery lasts 9 hours. Its rival weighs 3 kg."],
    )
    found = {
        (each.name, each.value, each.number)
        for each in (*listed_specifications(item), *specifications_in_prose(item, ["Memory"], judge))
    }
    assert found == {
        ("Memory", "16 GB", 16),
        ("Cuisine", "Thai", None),
        ("Weight", "1.2 kg", 1.2),
        ("Battery", "9 hours", 9),
    }


def test_a_pricing_page_says_which_plan_has_a_feature(judge):
    plans = [
        ("Basic", "$4 per user per month", "Chat"),
        ("Team", "$9 per user per month", "Video"),
        ("Scale", "Contact us", "SSO"),
    ]
    cards = "".join(f"<div><h2>{plan}</h2><p>{price}</p><ul><li>{has}</li></ul></div>" for plan, price, has in plans)
    page = api.read_page(
        f"<title>Pricing | Talko</title><h1>Pricing</h1>{cards}".encode(), "https://talko.example/pricing"
    )
    assert settle(page.subject, "SSO", judge).plan == "Scale"


def test_an_award_outweighs_a_mention_and_a_warning_counts_against(judge):
    award, mention, warning, silent = (
        suitability(Item(name="Alto", **said), "beginners", judge)
        for said in (
            {"award": "Best for beginners"},
            {"pros": ["Great for beginners"]},
            {"cons": ["Not for beginners"]},
            {},
        )
    )
    assert award.strength > mention.strength > 0 > warning.strength
    assert silent is None
