import json
import time

import pytest

from research_assets import schema
from research_assets.engine.creation import task_from_file
from research_assets.engine.stored import ledger_of
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.kind import KIND
from research_assets.store.blobs import blob_path
from research_assets_tests.engine.in_process import EVERY_PHASE
from research_assets_tests.support.servers import Response
from research_assets_tests.support.shop_web import BRISA, CHALLENGE, NOVA, TERRA

ONLY_PRICES = ("task", "candidates", "prices")


def test_a_refresh_whose_shop_is_blocked_keeps_its_rating_though_search_gives_a_snippet(espresso):
    espresso.run()
    espresso.web.faults["shop.example"] = CHALLENGE
    espresso.run(refresh="refresh")
    assert espresso.summary(BRISA).average_rating == 4.7


def test_skipping_prices_after_they_ran_loses_no_history(espresso):
    espresso.run(ONLY_PRICES)
    espresso.run(ONLY_PRICES, skip=["prices"])
    espresso.web.prices[BRISA] = 399.0
    espresso.run(ONLY_PRICES, refresh="refresh")
    assert [s.amount for s in espresso.series(BRISA).snapshots] == [449, 399]


def test_a_candidate_deleted_and_added_again_keeps_its_history(espresso):
    espresso.run(ONLY_PRICES)
    espresso.edit("candidates.json", lambda listing: listing["candidates"].pop(0))
    espresso.run(ONLY_PRICES)
    espresso.web.prices[BRISA] = 399.0
    espresso.run(ONLY_PRICES, refresh="refresh")
    espresso.edit("candidates.json", lambda listing: listing["candidates"].append({"name": BRISA}))
    espresso.run(ONLY_PRICES)
    assert [s.amount for s in espresso.series(BRISA).snapshots] == [449, 399]


def test_a_deleted_candidate_stays_deleted_when_new_searches_spell_it_otherwise(espresso):
    espresso.web.lists = {host: ["Brisa 300", NOVA, TERRA] for host in espresso.web.lists}
    espresso.run(("task", "candidates"))
    espresso.edit("candidates.json", lambda listing: listing["candidates"].pop(0))
    espresso.web.lists = {f"more{n}.example": [BRISA, NOVA, TERRA] for n in range(3)}
    espresso.run(("task", "candidates"), assignments=["searches.candidates=top espresso makers"])
    assert list(espresso.ids()) == [NOVA, TERRA]


def test_a_price_entered_while_prices_were_skipped_hides_no_later_offer(espresso):
    espresso.run(ONLY_PRICES, skip=["prices"])
    own = {"candidate_id": espresso.ids()[BRISA], "snapshots": [{"amount": 480, "currency": "USD"}]}
    espresso.edit("prices.json", lambda prices: prices["series"].append(own))
    espresso.run(ONLY_PRICES, refresh="refresh")
    assert sorted(s.amount for s in espresso.series(BRISA).snapshots) == [449, 480]


def test_an_offer_whose_page_is_gone_has_ended(espresso):
    espresso.run(ONLY_PRICES)
    espresso.web.faults["shop.example"] = Response(410, "Gone")
    espresso.run(ONLY_PRICES, refresh="refresh")
    assert [s.state for s in espresso.series(BRISA).snapshots] == ["ended"]


def test_an_edit_in_metadata_survives_whatever_its_key(espresso):
    espresso.run(("task", "candidates"))
    for most in (300, 400):
        espresso.edit("candidates.json", lambda data, most=most: data["candidates"][0].update(metadata={"max": most}))
        espresso.run(("task", "candidates"))
    espresso.run(("task", "candidates"), refresh="rediscover")
    assert espresso.read(schema.CandidateList).candidates[0].metadata == {"max": 400}


def test_an_edit_saved_while_its_phase_runs_survives(espresso):
    espresso.run(ONLY_PRICES)
    done = []

    def user_saves(request):
        if not done:
            done.append(True)
            own = {"amount": 300, "currency": "USD"}
            espresso.edit("prices.json", lambda prices: prices["series"][0]["snapshots"].append(own))

    espresso.web.faults["shop.example"] = user_saves
    espresso.run(ONLY_PRICES, refresh="refresh")
    espresso.run(ONLY_PRICES)
    assert espresso.series(BRISA).current == 300


def test_a_replay_matches_after_one_phase_alone_retried_a_shared_page(espresso, tmp_path):
    espresso.web.faults["shop.example"] = Response(429, "Slow down", {"Retry-After": "9999"})
    espresso.run()
    espresso.web.faults.clear()
    espresso.run(["prices"], force=["prices"])
    espresso.run(EVERY_PHASE[4:])
    assert espresso.stale() == []
    assert espresso.replay_differences(tmp_path / "out") == []


def test_a_candidate_added_at_the_top_of_the_list_replays(espresso, tmp_path):
    espresso.web.prices["Zefiro Uno 5"] = 300.0
    espresso.run(EVERY_PHASE)
    espresso.edit("candidates.json", lambda listing: listing["candidates"].insert(0, {"name": "Zefiro Uno 5"}))
    espresso.run(EVERY_PHASE)
    assert espresso.replay_differences(tmp_path / "out") == []


def test_price_history_outlives_the_loss_of_its_unsynced_copy_in_the_evidence(espresso):
    espresso.run(ONLY_PRICES)
    blob_path(espresso.run_dir, ledger_of(espresso.run_dir).phases["prices"].generated).write_bytes(b"")
    espresso.web.prices[BRISA] = 399.0
    espresso.run(ONLY_PRICES, refresh="refresh")
    assert [s.amount for s in espresso.series(BRISA).snapshots] == [449, 399]


def test_an_excluded_sites_offer_is_no_longer_the_current_price(espresso):
    espresso.run(ONLY_PRICES)
    espresso.run(ONLY_PRICES, refresh="refresh")
    espresso.run(ONLY_PRICES, assignments=["exclude_sites=shop.example"])
    assert espresso.series(BRISA).current is None


def test_a_task_file_that_differs_from_the_mission_it_names_is_refused(espresso, tmp_path):
    data = json.loads((espresso.run_dir.path / "task.json").read_text())
    data["parsed"]["budget_max"] = 300
    (tmp_path / "task.json").write_text(json.dumps(data))
    with pytest.raises(BadInputError, match="differs"):
        task_from_file(KIND, tmp_path / "task.json", espresso.settings)


def test_a_blocked_refresh_keeps_a_broken_constraint_broken(espresso):
    page = espresso.web._product(BRISA).replace("Sadly it is terribly noisy in the morning.", "It has no grinder.")
    espresso.web.faults["shop.example"] = lambda r: Response(body=page) if "brisa" in r.path else None
    espresso.run(assignments=["constraints=grinder"])
    assert espresso.summary(BRISA).findings[0].status == "not_met"
    espresso.web.faults["shop.example"] = CHALLENGE
    espresso.run(refresh="refresh")
    assert espresso.summary(BRISA).findings[0].status == "not_met", "after the refresh"


def test_a_typed_price_is_kept_once_if_the_run_stopped_while_taking_it_in(espresso):
    espresso.run(ONLY_PRICES)
    own = {"amount": 123, "currency": "USD"}
    espresso.edit("prices.json", lambda prices: prices["series"][0]["snapshots"].append(own))
    paths = [espresso.run_dir.path / name for name in ("prices.json", "phase.json")]
    not_yet_written = {path: path.read_bytes() for path in paths}
    espresso.run(("task",))
    for path, content in not_yet_written.items():
        path.write_bytes(content)
    time.sleep(1)  # A typed price is dated to the second.
    espresso.run(ONLY_PRICES, refresh="refresh")

    snapshots = json.loads(paths[0].read_bytes())["series"][0]["snapshots"]
    assert [snapshot["amount"] for snapshot in snapshots].count(123) == 1
