import gzip
import json
import shutil

import pytest

from research_assets.engine.claims import verify
from research_assets.engine.commit import materialize
from research_assets.engine.lifecycle import open_mission
from research_assets.engine.replay import copy_for_replay, differing_files
from research_assets.engine.status import providers_from
from research_assets.kinds.answers.kind import KIND, graph_kind
from research_assets.kinds.answers.models import AskTask
from research_assets.kinds.answers.steps import local_text
from research_assets.registry import all_kinds
from research_assets.service.reading import results_of
from research_assets.service.running import RunOptions, run
from research_assets.settings import Settings
from research_assets.store.cache import forget_cached
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import ask, start
from research_assets_tests.support.servers import Response, Server
from research_assets_tests.support.services import CompatibleModel

QUESTION = "Where is the firm that the board will buy based?"
DEAL = "The board will buy the firm Quillon Freight in spring."
MIXED = """
name: both
phases:
  mine:   {step: files, path: notes}
  news:   {step: search, query: "{query}"}
  answer: {step: answer, needs: [mine, news]}
  report: {step: report, needs: [answer]}
"""


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "deal.md").write_text(f"# Minutes\n\n{DEAL}")
    return folder


@pytest.fixture
def archive(notes):
    """More passages than are weighed, and words that have nothing to do with the question."""
    filler = "".join(f"## Item {n}\n\nThe board met at the firm on day {n}.\n\n" for n in range(60))
    (notes / "deal.md").write_text(f"# Minutes\n\n{DEAL}\n\n{filler}## Lunch\n\nSoup with marzipan.")
    (notes / "recipe.md").write_text("# Xylophone\n\nWhisk eggs with saffron.")
    return notes


def stored_text(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return b"".join(gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files).lower()


def lose_the_cache(settings):
    shutil.rmtree(settings.cache_dir)
    local_text._in_memory.cache_clear()


def edit(run_dir, name, change):
    data = json.loads((path := run_dir.path / f"{name}.json").read_text())
    change(data)
    path.write_text(json.dumps(data))


@pytest.mark.parametrize("is_allowed", [False, True])
def test_a_name_from_a_private_file_is_searched_for_only_on_request(settings, notes, is_allowed):
    with Server({"/search": Response.of_json({"results": []})}) as server:
        settings = settings.model_copy(update={"searxng_url": server.url})
        ending = start(graph_kind(MIXED, str(notes.parent), "g"), QUESTION, settings, f"share_local={is_allowed}")
    asked = {request.query["q"] for request in server.requests}
    listed = Mission(ending.run_dir.path).report.partition("What left this machine")[2]

    assert any("Quillon" in query for query in asked) == ("Quillon" in listed) == is_allowed
    assert QUESTION in asked
    assert all(query in listed for query in asked)


@pytest.mark.parametrize(("name", "prompts"), [("invented-8b", 1), ("invented:120b-cloud", 0)])
def test_only_a_model_on_this_machine_reads_private_passages_unasked(settings, notes, name, prompts):
    with Server({}) as server:
        model = CompatibleModel(server, lambda _data: {"sentences": []})
        model.MODEL = name
        settings = settings.model_copy(update={"llm_url": model.url, "llm_model": name})
        mission = Mission((run_dir := ask("What will the board buy?", settings, notes).run_dir).path)
        assert len(model.asked) == prompts
        assert "What left this machine\n\nNothing." in mission.report
        assert ("share_local=true" in mission.report) == (not prompts)

        run(RunOptions(run_dir, assignments=["share_local=true"]), settings)
    assert len(model.asked) == 1
    # One is the exam.
    assert (f"{name}: 2 prompts" in mission.report) == (not prompts)


@pytest.mark.parametrize(
    ("configured", "is_remote"),
    [
        ({"llm_url": "http://localhost:11434", "llm_model": "m"}, False),
        ({"llm_url": "http://[::1]:8080/v1", "llm_model": "m"}, False),
        ({"llm_url": "http://gpu.lan:11434", "llm_model": "m"}, True),
        ({"llm_url": "https://localhost.example/v1", "llm_model": "m"}, True),
        ({"perplexity_api_key": "invented"}, True),
    ],
)
def test_a_model_is_on_this_machine_only_at_a_loopback_address(configured, is_remote):
    task = AskTask(mission_id="m", raw_query="Why?")
    assert providers_from(Settings(**configured), task).remote_model is is_remote


def test_a_run_keeps_only_weighed_passages_and_still_verifies_and_replays(settings, archive, tmp_path):
    run_dir = ask(QUESTION, settings, archive).run_dir

    kept = stored_text(run_dir.path)
    assert DEAL.lower().encode() in kept
    assert [word for word in (b"marzipan", b"xylophone", b"saffron") if word in kept] == []
    assert [path for path in settings.home.rglob("*") if path.stat().st_mode & 0o077] == []

    shutil.rmtree(archive)
    lose_the_cache(settings)
    verification = verify(results_of(run_dir))
    assert (verification.failed, verification.confirmed) == ([], 6)  # Five passages and the short answer.
    copy = copy_for_replay(KIND, run_dir, tmp_path / "again")
    with open_mission(KIND, copy, settings, "replay", replaying=True) as mission:
        for name in KIND.graph:
            materialize(mission, name)
    assert differing_files(KIND, run_dir, copy) == []


@pytest.mark.parametrize("is_folder_gone", [False, True])
def test_an_edit_is_resumed_without_the_cache(settings, archive, is_folder_gone):
    mission = Mission((run_dir := ask(QUESTION, settings, archive).run_dir).path)
    lose_the_cache(settings)
    if is_folder_gone:
        shutil.rmtree(archive)
    removed = mission.read("passages")["passages"][1]["id"]
    edit(run_dir, "passages", lambda data: data["passages"].pop(1))
    ending = run(RunOptions(run_dir), settings)

    passages = mission.read("answer")["passages"]
    assert (passages[0]["text"], len(passages)) == (DEAL, 5)
    assert removed not in [passage["id"] for passage in passages]
    assert ending.status == ("partial" if is_folder_gone else "done")
    assert not verify(results_of(run_dir)).failed


def test_words_typed_into_a_private_passage_do_not_verify(settings, notes):
    run_dir = ask(QUESTION, settings, notes).run_dir
    edit(run_dir, "hops", lambda data: data["passages"][0].update(text="The board will buy nothing."))
    run(RunOptions(run_dir), settings)

    assert len(verify(results_of(run_dir)).failed) == 1


def test_a_refresh_reads_a_changed_file_and_outlives_a_missing_folder(settings, notes):
    mission = Mission((run_dir := ask(QUESTION, settings, notes).run_dir).path)
    (notes / "deal.md").write_text(changed := DEAL.replace("spring", "autumn"))
    assert run(RunOptions(run_dir, refresh="refresh"), settings).status == "done"

    shutil.rmtree(notes)
    for _ in range(2):
        lose_the_cache(settings)
        assert run(RunOptions(run_dir, refresh="refresh"), settings).status == "partial"
        assert mission.read("answer")["passages"][0]["text"] == changed
    assert not verify(results_of(run_dir)).failed


def test_a_refresh_keeps_the_pages_of_a_site_that_is_down_but_not_one_that_was_removed(settings):
    routes = {
        "/": Response(body="<p>Welcome to us.</p><a href=deal.html>more</a>"),
        "/deal.html": Response(body=f"<p>{DEAL}"),
    }
    with Server(routes) as site:
        mission = Mission((run_dir := ask(QUESTION, settings, f"{site.url}/").run_dir).path)
        for status, is_kept in ((403, True), (404, False)):
            site.routes["/deal.html"] = Response(status)
            run(RunOptions(run_dir, refresh="refresh"), settings)
            assert (DEAL in mission.report, "reading failed" in mission.report.lower()) == (is_kept, is_kept)


def test_forgetting_a_mission_erases_only_what_no_other_read(settings, notes):
    (notes / "recipe.md").write_text("Whisk eggs with saffron.")
    whole, part = (ask(QUESTION, settings, source).run_dir for source in (notes, notes / "deal.md"))
    forget_cached(whole, [part], settings.cache_dir)

    cached = stored_text(settings.cache_dir)
    assert (b"saffron" in cached, b"quillon" in cached) == (False, True)


def test_a_named_mission_can_ask_an_earlier_one(research, notes):
    research("ask", QUESTION, "--in", notes, "--id", "first")
    for _ in range(2):
        assert "answer" in research.json("ask", "What will the board buy?", "--in", "first", "--id", "second")["ran"]
    assert DEAL in research.mission("second").report


def test_a_damaged_copy_of_a_graph_is_dropped_without_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("RESEARCH_HOME", str(tmp_path))
    (tmp_path / ".cache/graphs").mkdir(parents=True)
    (copy := tmp_path / ".cache/graphs/both.json").write_bytes(b'{"gra\xff')

    assert KIND in all_kinds()
    assert (copy.exists(), caplog.text) == (False, "")
