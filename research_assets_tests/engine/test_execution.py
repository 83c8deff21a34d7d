from dataclasses import replace

import pytest

from research_assets import schema
from research_assets.engine.claims import verify
from research_assets.engine.execution import BugError, StaleInputsError
from research_assets.engine.stored import ledger_of
from research_assets.errors import InvalidArtifactError
from research_assets.kinds.shopping.kind import KIND
from research_assets_tests.engine.in_process import EVERY_PHASE, materialize
from research_assets_tests.support.servers import Response
from research_assets_tests.support.shop_web import BRISA, NOVA, SOLO, TERRA

CANDIDATES = ("task", "candidates")


def built_invalid(step):
    return schema.CandidateList(mission_id="espresso", candidates=[schema.Candidate(name="")])


def spoiled_later(step):
    listing = schema.CandidateList(mission_id="espresso", candidates=[schema.Candidate(name="Alba")])
    listing.candidates[0].name = ""
    return listing


@pytest.mark.parametrize(
    ("work", "error", "words"),
    [
        (built_invalid, InvalidArtifactError, "name"),
        (spoiled_later, InvalidArtifactError, "candidates[0].name"),
        (lambda step: 1 / 0, BugError, "ZeroDivisionError"),
        (lambda step: None, BugError, "must return a CandidateList"),
    ],
)
def test_an_invalid_artifact_or_a_bug_fails_its_phase_and_the_previous_file_survives(espresso, work, error, words):
    espresso.run(CANDIDATES)
    path = espresso.run_dir.path / "candidates.json"
    before = path.read_bytes()
    faulty = replace(KIND, phases=[replace(p, run=work) if p.name == "candidates" else p for p in KIND.phases])
    with pytest.raises(error), espresso.open(faulty) as mission:
        materialize(mission, "candidates")
    record = ledger_of(espresso.run_dir).phases["candidates"]
    assert (record.state, path.read_bytes()) == ("failed_terminal", before)
    assert words in record.error


def test_a_task_field_makes_stale_only_the_phases_that_read_it(espresso):
    espresso.run(EVERY_PHASE)
    path = espresso.run_dir.path / "task.json"
    original = path.read_bytes()
    for change, stale in [
        (lambda task: task.update(created_at="2020-01-01T00:00:00Z"), []),
        (lambda task: task["config"]["weights"].update(fit=1), ["ranking", "report"]),
        (lambda task: task["parsed"].update(constraints=["grinder"]), ["candidates", "reviews", "ranking", "report"]),
        (lambda task: task["searches"].update(prices=["{name} deal"]), ["prices"]),
    ]:
        path.write_bytes(original)
        espresso.edit("task.json", change)
        assert espresso.stale() == stale


def test_a_candidate_keeps_its_id_under_another_spelling(espresso):
    espresso.run(CANDIDATES)
    before = espresso.ids()
    espresso.web.lists = {host: ["Brisa 300", NOVA, TERRA] for host in espresso.web.lists}
    espresso.run(CANDIDATES, refresh="rediscover")
    assert espresso.ids() == {"Brisa 300": before[BRISA], NOVA: before[NOVA], TERRA: before[TERRA]}


def test_a_list_of_alternatives_to_one_side_of_a_comparison_gives_the_other_no_vote(espresso):
    titles = dict.fromkeys(espresso.web.lists, "The best espresso machines")
    titles["homebarista.example"] = f"{BRISA} alternatives"
    results = [{"url": f"https://{host}/best", "title": title} for host, title in titles.items()]
    espresso.web.faults["search.example"] = Response.of_json({"results": results})
    sections = "".join(
        f"<h2>{n}. {name}</h2><p>A fine espresso machine.</p>" for n, name in enumerate([NOVA, TERRA, SOLO], 1)
    )
    title = titles["homebarista.example"]
    espresso.web.faults["homebarista.example"] = Response(body=f"<title>{title}</title><h1>{title}</h1>{sections}")
    espresso.edit("task.json", lambda task: task["parsed"].update(named_items=[BRISA, NOVA]))
    espresso.run(CANDIDATES)

    candidates = espresso.read(schema.CandidateList).candidates
    assert {candidate.name: len(candidate.mentions) for candidate in candidates} == {BRISA: 2, NOVA: 2}


def test_a_candidate_that_leaves_and_returns_keeps_its_price_history(espresso):
    phases, listed = (*CANDIDATES, "prices"), espresso.web.lists["cremanotes.example"]
    espresso.run(phases)
    listed.remove(SOLO)
    espresso.run(phases, refresh="rediscover")
    listed.append(SOLO)
    espresso.web.prices[SOLO] = 119.0
    espresso.run(phases, refresh="rediscover")
    series = espresso.series(SOLO)
    assert ([snapshot.amount for snapshot in series.snapshots], series.trend) == ([129, 119], "down")


def test_every_offending_path_of_every_file_is_named(espresso):
    espresso.run((*CANDIDATES, "prices"))
    espresso.edit("task.json", lambda task: task["parsed"].update(budget_max="cheap", colour="red"))
    espresso.edit("prices.json", lambda prices: prices["series"][1].update(candidate_id="nobody"))
    with pytest.raises(InvalidArtifactError) as raised:
        espresso.run()
    assert {tuple(problem.split(": ")[:2]) for problem in raised.value.problems} == {
        ("task.json", "parsed.budget_max"),
        ("task.json", "parsed.colour"),
        ("prices.json", "series[1].candidate_id"),
    }


def test_edits_survive_refreshes_and_the_mission_still_verifies_and_replays(espresso, tmp_path):
    espresso.run(EVERY_PHASE)
    espresso.edit("prices.json", lambda prices: prices["series"][1]["snapshots"][0].update(amount=350))
    espresso.edit("reviews.json", lambda reviews: reviews["summaries"][0]["ratings"][0].update(value=4.1))
    for price in (399.0, 420.0):
        espresso.web.prices[BRISA] = price
        espresso.run(EVERY_PHASE, refresh="refresh")
    assert [snapshot.amount for snapshot in espresso.series(BRISA).snapshots] == [449, 399, 420]
    assert (espresso.series(NOVA).current, espresso.summary(BRISA).average_rating) == (350, 4.1)
    assert verify(espresso.results()).failed == []
    assert espresso.replay_differences(tmp_path / "replay") == []


def test_a_candidate_that_is_already_listed_cannot_be_added_again(espresso):
    espresso.run(("task", "candidates"))
    espresso.edit("candidates.json", lambda listing: listing["candidates"].append({"name": BRISA.lower()}))
    with pytest.raises(InvalidArtifactError, match="already listed"):
        espresso.run()


def test_places_in_an_alphabetical_list_are_no_ranks(espresso):
    espresso.web.lists = {"beanlab.example": [f"{maker} Uno 5" for maker in ("Alba", "Brio", "Cima", "Duna", "Eco")]}
    espresso.run(("task", "candidates"))
    assert len({candidate.confidence for candidate in espresso.read(schema.CandidateList).candidates}) == 1


def test_no_phase_is_built_on_stale_inputs_and_the_refusal_names_what_to_run_first(espresso):
    espresso.run(EVERY_PHASE)
    espresso.edit("candidates.json", lambda listing: listing["candidates"].pop(0))
    espresso.run(["prices"])
    with pytest.raises(StaleInputsError, match=r"reviews, youtube_search, transcripts, ranking, .* first"):
        espresso.run(["report"], force=["report"])
    record = ledger_of(espresso.run_dir).phases["report"]
    assert (record.state, record.attempts) == ("stale", 1)
    espresso.run(EVERY_PHASE)
    assert BRISA not in (espresso.run_dir.path / "report.md").read_text("utf-8").partition("\n## Comparison")[0]


def test_a_phase_is_refused_even_if_only_a_distant_ancestor_is_stale(espresso):
    espresso.run(EVERY_PHASE)
    espresso.edit("task.json", lambda task: task["config"].update(max_candidates=2))
    with pytest.raises(StaleInputsError, match="candidates, youtube_search first"):
        espresso.run(["transcripts"], force=["transcripts"])
