from types import SimpleNamespace

import pytest

from research_assets import schema
from research_assets.kinds.shopping.models import Item, Page
from research_assets.kinds.shopping.phases import drawbacks
from research_assets.kinds.shopping.phases.dossier import Sighting
from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.report.layout import render_markdown
from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets_tests.support import artifacts as build
from research_assets_tests.support.local_models import real_model

QUERY = schema.ParsedQuery(topic="carpet cleaners", location="Leeds", constraints=["weekend visits"])
OWN = "Stain protection costs extra, at £15 a room."
GENERAL = "Moving furniture is not included in your quote, and will cost extra."
USUAL = "On average, carpet cleaning in Leeds costs about £90."
FILLER = ["We earn a commission, without additional cost to you.", "The average rent for a flat is a price of £900."]


@pytest.fixture
def models():
    real_model(JUDGE)
    return LocalModels(on_missing=pytest.fail)


@pytest.fixture
def reading():
    items = [Item(name="Tapis", passages=[OWN]), Item(name="Brightpile", passages=["They are punctual."])]
    page = Page(
        url="https://guide.example", kind="roundup", items=items, text="\n".join([*FILLER, OWN, GENERAL, USUAL])
    )
    return Reading(build.source("guide"), page, SimpleNamespace(holds=lambda text: text in page.text))


def ordered(texts, models):
    return [each.text for each in drawbacks.most_serious_first(list(map(build.remark, texts)), "Tapis", QUERY, models)]


def test_a_failure_is_more_serious_than_a_quibble(models):
    assert ordered(["The van is an ugly green.", "Their machine leaks."], models)[0] == "Their machine leaks."


def test_without_the_judge_a_complaint_on_a_need_comes_first():
    assert ordered(["The van is ugly.", "Weekend slots are rare."], None)[0] == "Weekend slots are rare."


def test_what_one_candidate_charges_extra_is_not_said_of_all(reading, models):
    own, other = ([Sighting(reading, item, own_site=False)] for item in reading.page.items)
    assert [quote.text for quote in drawbacks.own_extras(own, "Tapis", QUERY, models)] == [OWN]
    assert drawbacks.own_extras(other, "Brightpile", QUERY, models) == []
    assert [quote.text for quote in drawbacks.general_extras([reading], QUERY, models)] == [GENERAL]


def test_the_usual_cost_is_that_of_the_thing_asked_for(reading, models):
    assert drawbacks.usual_cost([reading], QUERY, models).text == USUAL


def test_without_the_models_nothing_is_asserted(reading):
    assert (drawbacks.general_extras([reading], QUERY, None), drawbacks.usual_cost([reading], QUERY, None)) == (
        [],
        None,
    )


def test_a_sources_usual_cost_is_shown_only_where_too_few_prices_were_found():
    reviews = build.reviews(build.summary("alba"), usual_cost=build.quote(USUAL), extras=[build.quote(GENERAL)])
    unpriced = render_markdown(build.report_inputs(reviews=reviews, prices=build.prices()))
    assert f"guests.example gives the usual cost: “{USUAL}”" in unpriced
    assert f"Allow for extras, as guests.example notes: “{GENERAL}”" in unpriced
    assert USUAL not in render_markdown(build.report_inputs(reviews=reviews))


def also_needed(*texts, **parsed):
    pages = [Page(url="https://guide.example", text=text) for text in texts]
    readings = [Reading(build.source(f"s{at}"), page, SimpleNamespace(holds=bool)) for at, page in enumerate(pages)]
    return drawbacks.also_needed(readings, schema.ParsedQuery(topic="turntable", **parsed))


def test_what_two_sites_pair_it_with_must_be_bought_too():
    advice = "It sings when paired with a decent speaker.", "You'll need a powered speaker as well."
    reviews = build.reviews(build.summary("alba"), also_needed=also_needed(*advice))
    assert "You will probably have to buy a speaker too" in render_markdown(build.report_inputs(reviews=reviews))
    assert also_needed(advice[0]) == also_needed(*advice, constraints=["built-in speakers"]) == {}


@pytest.mark.parametrize(
    "text", ["It can pair with a phone.", "If you need a speaker, look on.", "You don't need a speaker."]
)
def test_what_is_owned_already_or_only_optional_need_not_be_bought(text):
    assert also_needed(text, text) == {}
