"""Whole missions with a model that helps, one that fails the exam, and one that passes it and then lies."""

import json
import os
from unittest.mock import patch

import pytest

from research_assets.kinds.shopping.models import ParsedQuery
from research_assets.kinds.shopping.query_reading import _merged, _Reading
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.service import running
from research_assets.service.replaying import replay
from research_assets.settings import Settings
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import start, without_dagster
from research_assets_tests.support.servers import Server
from research_assets_tests.support.services import CompatibleModel
from research_assets_tests.support.shop_web import BRISA, NOVA

QUERY = "espresso machine with a grinder under $500. Lately it is all cortados here"
HAS = "It mills your beans fresh for every cup that you make, so the separate grinder can go to the attic."
LACKS = "You will be keeping your old grinder on the counter next to it for many more years to come."
READING = ParsedQuery(topic="espresso machine", constraints=["grinder"], budget_max=500, budget_currency="USD")


def leaning(_models, pairs):
    chances = {(HAS, "grinder"): (0.05, 0.7), (HAS, "no grinder"): (0.7, 0.05), (LACKS, "grinder"): (0.7, 0.05)}
    return [chances.get((statement, claim.removeprefix("ITEM: ")), (0, 0)) for statement, claim in pairs]


def verdicts(status_of):
    def reply(data):
        quotes = {claim["id"]: claim["statements"][0] for claim in json.loads(data)["claims"]}
        return {"verdicts": [{"id": at, "status": status_of[quote], "quote": quote} for at, quote in quotes.items()]}

    return reply


@pytest.fixture
def model(web):
    web.details = {BRISA: f"<p>{LACKS}</p>", NOVA: f"<p>{HAS}</p>"}
    with (
        Server() as server,
        without_dagster(),
        patch.dict(os.environ, web.proxy.environment),
        patch.object(LocalModels, "inference", leaning),
        patch.object(LocalModels, "nearness", lambda _models, _question, texts: [0.5] * len(texts)),
        patch("research_assets.kinds.shopping.planning.parse_query", lambda *_, **__: READING.model_copy(deep=True)),
    ):
        empty = {"text": "", "source_ids": []}
        model = CompatibleModel(server, {"summary": empty, "highlights": [], "caveats": []})
        model.routine["claims"] = verdicts({HAS: "met", LACKS: "not_met"})
        model.routine["query"] = {"thing": "espresso machine", "must_haves": ["a grinder"], "uses": ["cortados"]}
        yield model


@pytest.fixture
def settings(tmp_path, model):
    web = {"search_providers": ["searxng"], "searxng_url": "https://search.example", "allow_private_hosts": True}
    return Settings(home=tmp_path, region="en-US", youtube=False, llm_url=model.url, llm_model=model.MODEL, **web)


def run(settings, *assignments, mission_id=None):
    ending = start("shopping", QUERY, settings, *assignments, mission_id=mission_id)
    assert ending.error is None
    return Mission(ending.run_dir.path)


def found(mission):
    by_id = {summary["candidate_id"]: summary["findings"][0] for summary in mission.read("reviews")["summaries"]}
    return {name: (by_id[key]["status"], by_id[key]["by"]) for name, key in mission.ids.items() if by_id[key]["quote"]}


def test_a_good_model_adds_a_use_and_settles_doubts_and_is_not_asked_again(settings, model, tmp_path):
    mission = run(settings)
    assert found(mission) == {BRISA: ("not_met", "language_model"), NOVA: ("met", "language_model")}
    assert (mission.pick, mission.read("task")["parsed"]["uses"]) == (NOVA, ["cortados"])
    assert "A language model picked out “cortados”" in mission.report

    run_dir = running.RunDir(mission.path)
    running.run(running.RunOptions(run_dir, only=["task", "candidates", "reviews"]), settings)
    replay(run_dir, tmp_path / "again", Settings(home=tmp_path / "other"))
    assert Mission(tmp_path / "again").contents() == mission.contents()
    assert model.routine_asked == ["exam", "query", "claims"]
    assert run(settings).id == mission.id


def test_the_users_correction_outranks_the_model(settings, model):
    assert run(settings, 'parsed.uses=["lattes"]').read("task")["parsed"]["uses"] == ["lattes"]
    assert "query" not in model.routine_asked


@pytest.mark.parametrize("passes", [False, True])
def test_a_liar_changes_no_reading_verdict_or_rank(settings, model, passes):
    model.routine["claims"] = verdicts({HAS: "not_met", LACKS: "met"})
    model.routine["query"] = {"thing": "cortados", "must_haves": ["gold plating", "under $500"], "uses": ["machine"]}
    if not passes:
        model.routine["exam"] = {}
    alone, lied_to = run(settings.model_copy(update={"llm_url": None}), mission_id="alone"), run(settings)

    assert lied_to.read("ranking")["entries"] == alone.read("ranking")["entries"]
    assert lied_to.read("task")["parsed"] | {"assumptions": []} == alone.read("task")["parsed"]
    assert model.routine_asked == (["exam", "query", "claims"] if passes else ["exam"])
    for skill in ("reading a query", "verdicts with quotes", "writing"):
        assert (f"failed the exam in {skill}" in lied_to.report) != passes


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_catalogue_goes_to_a_remote_model_only_on_request(settings, model, tmp_path, is_shared):
    (table := tmp_path / "list.csv").write_text(f'name,price,description\nZorb One,20,"{HAS}"\nQuenby,30,Red\n')
    model.MODEL = "big:cloud"
    with patch.object(LocalModels, "inference", lambda _, pairs: leaning(_, [(s[-len(HAS) :], c) for s, c in pairs])):
        model.routine["claims"] = {"verdicts": []}
        remote = settings.model_copy(update={"llm_model": model.MODEL})
        run(remote, f"sources={json.dumps([str(table)])}", f"share_local={json.dumps(is_shared)}")
    assert ("claims" in model.routine_asked) == is_shared


@pytest.mark.parametrize(
    ("phrase", "is_added"),
    [
        ("third rack", True),
        ("no wifi", True),
        ("wifi", False),
        ("steam", False),
        ("third rac", False),
        ("cutlery tray", False),
        ("under 600", False),
        ("really quiet", False),
        ("", False),
    ],
)
def test_a_must_have_is_added_only_from_the_users_unread_words(phrase, is_added):
    query = "dishwasher under 600, really quiet, third rack, no wifi. I don't need steam"
    before = ParsedQuery(topic="dishwasher", constraints=["quiet"], budget_max=600)
    after = _merged(before, _Reading(thing="rack", must_haves=[phrase], uses=[]), query)
    assert (after.topic, after.constraints) == ("dishwasher", ["quiet", phrase] if is_added else ["quiet"])


def test_a_topic_that_is_a_story_gives_way_to_the_thing():
    query = "our dishwasher died yesterday lol"
    after = _merged(ParsedQuery(topic=query), _Reading(thing="dishwasher", must_haves=[], uses=[]), query)
    assert after.topic == "dishwasher"
