import json
import threading
from collections import Counter

import pytest

from research_assets_tests.support.command import Mission, Research
from research_assets_tests.support.servers import Response, closed_port_url
from research_assets_tests.support.services import Video, YouTube
from research_assets_tests.support.shop_web import BRISA, CHALLENGE, NOVA, QUERY, SERVER_ERROR, SOLO, TERRA, shop_url

pytestmark = pytest.mark.dagster


@pytest.mark.slow
def test_a_mission_says_how_it_read_the_query_and_ends_on_the_ranked_table(research, web):
    done = research("run", QUERY, cold=True)
    (mission,) = map(Mission, (research.home / "runs").iterdir())

    assert "up to $500" in done.stderr
    assert "candidates     done" in done.stderr
    assert f"1  {BRISA}" in done.stdout
    assert str(mission.path / "report.html") in done.stdout
    assert mission.ranked == [BRISA, NOVA, SOLO, TERRA]
    assert (mission.series(BRISA)["current"], mission.pick) == (449, BRISA)
    assert shop_url(BRISA) in mission.report
    assert not (mission.path / "synthesis.json").exists()
    assert json.loads((mission.path / "logs/prices.log.jsonl").read_text().splitlines()[-1])["event"] == "done"
    assert set(Counter(web.take_requests()).values()) == {1}
    assert research.json("verify", mission.id)["failed"] == []


def test_reviews_prices_and_video_search_run_at_the_same_time(research, web):
    meeting, arrived = threading.Barrier(3), set()

    def meet(phase):
        if phase not in arrived:
            arrived.add(phase)
            meeting.wait(timeout=10)

    youtube = YouTube(web.proxy)
    youtube.fault = lambda _request: meet("videos") or Response(429)
    phase_of = {f"{BRISA} review": "reviews", f"{BRISA} price": "prices"}
    web.faults["search.example"] = lambda request: (phase := phase_of.get(request.query["q"])) and meet(phase)
    research.environment |= {"RESEARCH_YOUTUBE": "true", "RESEARCH_SEARXNG_AT_ONCE": "16"}
    research.run(
        QUERY,
        "--set",
        "searches.videos={name}",
        "--set",
        "searches.reviews={name} review",
        "--set",
        "searches.prices={name} price",
        "--set",
        "searches.candidates=best espresso",
    )

    assert arrived == {"videos", "reviews", "prices"}
    assert not meeting.broken


def test_video_passages_are_quoted_and_linked_to_the_second(research, web):
    lines = [
        "hello everyone and welcome back",
        f"the {BRISA} is really excellent for the money",
        "the steam wand is great and the build quality",
        "is impressive although the drip tray is a bit small",
    ]
    wanted = Video(f"{BRISA} review after six months", lines=lines)
    YouTube(web.proxy, [Video("Kelvo Brisa 200 review", lines=lines), wanted])
    research.environment["RESEARCH_YOUTUBE"] = "true"
    mission = research.run(QUERY, "--set", "max_candidates=1")

    assert [video["video_id"] for video in mission.read("youtube_search")["results"]] == [wanted.id]
    assert f"watch?v={wanted.id}&t=4s" in mission.report
    assert research.json("verify", mission.id)["failed"] == []


def test_a_refused_site_leaves_a_partial_artifact_and_a_report_that_names_it(research, web):
    web.faults["beanlab.example"] = CHALLENGE
    result = research.json("run", QUERY)
    mission = research.mission(result["mission_id"])

    assert (result["status"], mission.states["candidates"], mission.pick) == ("partial", "partial", BRISA)
    (failure,) = mission.read("manifest")["failures"]
    assert failure["url"] == "https://beanlab.example/best"
    assert failure["reason"].lower() in mission.report.lower()


@pytest.mark.parametrize(
    ("reply", "words", "state"),
    [
        (Response(429), "search was blocked", "failed_retryable"),
        (Response.of_json({"results": []}), "search found nothing", "failed_terminal"),
    ],
)
@pytest.mark.slow
def test_with_no_candidates_it_says_why_and_the_same_query_recovers(research, web, reply, words, state):
    web.faults["search.example"] = reply
    assert words in research("run", QUERY, "--id", "m", code=1).stderr
    assert research.mission("m").states["candidates"] == state
    assert not (research.mission("m").path / "report.md").exists()

    web.faults.clear()
    assert research.run(QUERY, "--id", "m").pick == BRISA


def test_with_no_network_it_says_so_and_never_falls_back_on_the_demo(tmp_path, preloaded):
    research = Research(tmp_path, {"RESEARCH_SEARXNG_URL": closed_port_url(), "RESEARCH_YOUTUBE": "false"}, preloaded)
    result = research.json("run", "family hotel in Mallorca", code=1)

    assert "cannot be reached" in result["error"]
    assert research.mission(result["mission_id"]).ids == {}


def test_a_dead_provider_is_given_up_on_once(research, web):
    web.proxy.routes["api.tavily.com"] = Response.of_json({"detail": {"error": "Bad key"}}, 401)
    research.environment |= {"RESEARCH_SEARCH_PROVIDERS": "tavily,searxng", "TAVILY_API_KEY": "invented-key"}
    mission = research.run(QUERY)

    assert mission.pick == BRISA
    # The two searches for candidates start together. None of the eight later ones asks again.
    assert 1 <= web.take_requests().count("api.tavily.com/search") <= 2


def test_without_allow_partial_a_gap_fails_its_phase(research, web):
    web.faults["shop.example"] = SERVER_ERROR
    mission = research.run(QUERY, "--set", "allow_partial=false", code=1)

    assert (mission.states["prices"], mission.states["report"]) == ("failed_retryable", "pending")
    assert "allow_partial" in research("resume", mission.id, "--skip", "prices", code=2).stderr


@pytest.mark.slow
def test_running_a_finished_query_again_finds_candidates_anew_and_keeps_their_ids(research, web, mission):
    ids = mission.ids
    web.lists = {host: [name.replace(NOVA, "Ardent Nova X-2") for name in names] for host, names in web.lists.items()}
    web.lists["beanlab.example"].append("Vela Uno 5")
    research.run(QUERY, "--id", mission.id)

    assert mission.ids["Ardent Nova X-2"] == ids[NOVA]
    assert mission.ids[BRISA] == ids[BRISA]
    assert "Vela Uno 5" in mission.ids


def test_an_id_that_holds_another_query_is_refused(research, mission):
    before = mission.files()
    assert "another query" in research("run", "quiet kettle", "--id", mission.id, code=2).stderr
    assert mission.files() == before


def test_a_task_file_needs_only_the_query_and_named_items_are_compared_exactly(research):
    (research.home / "mine.json").write_text(json.dumps({"raw_query": f"{NOVA} vs {SOLO}"}), "utf-16")
    mission = research.run("--task", "mine.json")

    assert mission.ranked == [NOVA, SOLO]
    assert mission.series(SOLO)["current"] == 129


def test_the_demo_needs_no_network_and_says_that_its_data_is_invented(research, web):
    mission = research.mission(research.json("demo")["mission_id"])

    assert "invented" in mission.report.splitlines()[0]
    assert "lexicon" in mission.report or "word list" in mission.report
    assert (mission.pick, len(mission.ids)) == ("Hotel Cala Inventada", 7)
    assert mission.read("transcripts")["transcripts"]
    assert web.take_requests() == []
    assert research.json("verify", mission.id)["failed"] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run"], "Give one of"),
        (["run", "   "], "query"),
        (["run", "kettle " * 200], "1,000"),
        (["run", QUERY, "--id", "../outside"], "not a mission id"),
        (["run", QUERY, "--set", "max_candidats=3"], "max_candidates"),
        (["run", QUERY, "--set", "max_candidates=900"], "config.max_candidates"),
        (["run", "--task", "absent.json"], "cannot be read"),
        (["show", "nothing"], "research list"),
        (["schema", "--name", "Nothing"], "PriceSnapshot"),
    ],
)
def test_bad_input_gets_a_sentence_and_creates_nothing(research, arguments, words):
    assert words in research(*arguments, code=2).stderr
    assert list(research.home.iterdir()) == []
