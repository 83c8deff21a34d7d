"""The report answers what was asked, and a change of mind takes one line."""

import base64

import pytest

from research_assets_tests.support.servers import Response
from research_assets_tests.support.shop_web import BRISA, NOVA, SOLO, TERRA, shop_url

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(20)


def specifications(**values):
    return (
        "<table>" + "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in values.items()) + "</table>"
    )


def test_must_haves_and_uses_decide_and_the_report_says_why(research, web):
    web.details = {
        BRISA: specifications(Weight="9 kg", Boiler="Brass"),
        NOVA: specifications(Weight="5 kg", Boiler="Steel")
        + f'<img alt="{NOVA}" src="https://pictures.example/nova.png"><ul><li>Steam wand</li></ul>'
        + "<p>Best for: a small kitchen.</p>",
        SOLO: "<ul><li>Steam wand: no</li></ul>",
    }
    web.faults["pictures.example"] = Response(body=PICTURE, content_type="image/png")
    done = research("run", "espresso machine under $500 with a steam wand, small kitchen", "--id", "m")
    mission = research.mission("m")
    assert mission.ranked[:2] == [NOVA, BRISA]
    assert mission.read("ranking")["budget_choice"] is None
    assert "no drawback that its rivals do not share" in mission.report
    assert "| Weight | Boiler |" in mission.report
    assert f"[See it at shop.example]({shop_url(NOVA)})" in mission.report
    assert "Check first" not in mission.report
    assert base64.b64encode(PICTURE).decode() in (mission.path / "report.html").read_text()
    assert f"Why: {NOVA} meets your need for “steam wand” [" in done.stdout
    assert max(len(line) for line in done.stdout.splitlines() if str(research.home) not in line) <= 100
    first = research.json("export", "m")[0]
    assert (first["spec: Weight"], first["number: Weight"], first["unit: Weight"]) == ("5 kg", "5.0", "kg")
    assert research.json("verify", "m")["status"] == "verified"
    assert "Steam wand: No" in research.json("why-not", "m", SOLO.lower())[SOLO]


@pytest.mark.slow
def test_refine_add_and_drop_amend_a_mission(research, web, mission):
    refined = research.json("refine", mission.id, "actually under $400, and I mostly make lattes")
    assert refined["understood"] == "Understood. Budget: up to $400. For: lattes."
    assert mission.pick == NOVA
    assert mission.report.startswith("# Espresso machine, up to $400, for lattes")
    research("drop", mission.id, NOVA.lower())
    assert NOVA not in mission.ranked
    research("add", mission.id, NOVA)
    assert mission.pick == NOVA
    assert len(mission.read("ranking")["entries"][0]["sites"]) == 3
    web.prices["Quiet Uno 5"] = 99.0
    research("add", mission.id, shop_url("Quiet Uno 5"))
    assert mission.series("Quiet Uno 5")["current"] == 99
    before = mission.files()
    for verb, words, message in [
        ("refine", "under $400", "changes nothing"),
        ("drop", "Unheard Of", "fits no candidate"),
        ("drop", "nova", "whole name or id"),
        ("add", TERRA, "already listed"),
        ("add", "https://shop.example/gone", "could not be read"),
    ]:
        assert message in research(verb, mission.id, words, code=2).stderr
    assert mission.files()["candidates.json"] == before["candidates.json"]
    research.environment["BROWSER"] = "true"
    assert research.json("open", mission.id)["report"] == str(mission.path / "report.html")


def test_a_search_that_finds_nothing_is_broadened(research, web):
    web.faults["search.example"] = lambda request: "retro" in request.query["q"] and Response.of_json({"results": []})
    mission = research.run("retro espresso machine for campers")
    assert mission.pick == BRISA
    assert "the search was broadened to “espresso machine”" in mission.report


def test_a_against_b_quotes_the_sentence_that_compares_them(research, web):
    compared = "The Brisa is quieter than the Nova, and it takes up less room on the counter."
    web.details = {BRISA: f"<p>{compared}</p>"}
    mission = research.run(f"{BRISA} vs {NOVA}", "--set", "searches.candidates=best espresso machines")
    assert f"writes: “{compared}”" in mission.report.partition("**Head to head:**")[2]
