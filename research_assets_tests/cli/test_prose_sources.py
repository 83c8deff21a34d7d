"""Missions whose sources name their picks only in sentences."""

import json

from research_assets_tests.kinds.shopping.reading.roundups.pages import page
from research_assets_tests.kinds.shopping.reading.roundups.test_prose import TITLE, TRIP
from research_assets_tests.support.servers import Response, Server
from research_assets_tests.support.services import CompatibleModel
from research_assets_tests.support.shop_web import NOVA, QUERY, SOLO

FILLER = "Most mornings begin the same way in our house, with a grinder, some swearing and a little spilt milk."


def diary(web, sentence):
    web.lists["diary.example"] = []
    body = f"<p>{FILLER} {sentence} {FILLER}</p>"
    web.faults["diary.example"] = Response(body=page(body, "A year of espresso machines at home"))


def sites(mission, name):
    found = mission.read("candidates")
    cited = next(c["source_ids"] for c in found["candidates"] if c["name"] == name)
    return {source["url"].split("/")[2] for source in found["sources"] if source["id"] in cited}


def test_a_travel_article_alone_gives_candidates_and_the_report_says_that_the_model_was_missing(research, web):
    web.faults["search.example"] = Response.of_json({"results": [{"url": "https://trips.example/v", "title": TITLE}]})
    web.faults["trips.example"] = Response(body=page(TRIP, TITLE))
    mission = research.run("restaurants in Valmora")
    assert set(mission.ids) == {"Brasa Velha", "Tasca Nilo"}
    assert "no local model read the reviews" in mission.report
    assert research.json("verify", mission.id)["failed"] == []
    assert research.json("replay", mission.id, "--out", "again")["different"] == []


def test_a_name_that_others_list_counts_on_a_page_that_only_mentions_it(research, web):
    diary(web, f"Since March the {SOLO} has stood by the window.")
    mission = research.run(QUERY)
    assert sites(mission, SOLO) == {"cremanotes.example", "diary.example"}
    assert "diary.example" not in sites(mission, NOVA)


def test_a_language_model_may_propose_only_names_that_stand_on_the_page(research, web):
    diary(web, "Since March the espresso machine by the window is my Vesuvia, and I love it.")
    with Server() as server:
        model = CompatibleModel(
            server, lambda data: {"names": ["Vesuvia", "Ghost 9"]} if "text" in json.loads(data) else {}
        )
        research.environment |= model.environment
        mission = research.run(QUERY)
    assert (sites(mission, "Vesuvia"), "Ghost 9" in mission.ids) == ({"diary.example"}, False)
