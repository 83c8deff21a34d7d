"""An edit that was accepted is made once, wherever the run that makes it stops."""

from contextlib import contextmanager
from datetime import timedelta
from itertools import count
from shutil import copytree, rmtree
from unittest.mock import patch

import pytest

from research_assets import schema
from research_assets.engine.creation import demo_task
from research_assets.engine.kind import Amendment
from research_assets.engine.lifecycle import open_mission
from research_assets.errors import BadInputError
from research_assets.registry import kind_named
from research_assets.service import running
from research_assets.service.background import Runner
from research_assets.service.reading import results_of, state_of
from research_assets.service.running import RunOptions
from research_assets.settings import Settings
from research_assets.store import lease
from research_assets.store.queue import queued
from research_assets_tests.support.direct import without_dagster
from research_assets_tests.support.shop_web import BRISA, TERRA

ONLY_PRICES = ("task", "candidates", "prices")


@contextmanager
def stopping_after(writes):
    """Yields the names of the files that were written. Nothing is written after the stop, as after a kill."""
    written, move = [], lease.move_into_place

    def move_or_stop(draft, path):
        if len(written) >= writes:
            raise SystemExit
        move(draft, path)
        written.append(path.name)

    with patch.object(lease, "move_into_place", move_or_stop):
        try:
            yield written
        except SystemExit:
            written.append("stopped")


def at_every_stop(run_dir, run):
    """Leaves the mission as a stop after each write in turn would. Yields whether edits.json was written."""
    copytree(run_dir.path, backup := run_dir.path.with_name("backup"))
    for writes in count():
        with stopping_after(writes) as written:
            run()
        if "stopped" not in written:
            assert "edits.json" in written
            return
        yield "edits.json" in written
        rmtree(run_dir.path)
        copytree(backup, run_dir.path)


def accept(settings, options):
    """As an app does that stops before the change has its turn."""
    with patch("research_assets.service.background.in_background"), patch("research_assets.service.background.Workers"):
        return Runner(settings).submit(options).options


def type_price(espresso, amount):
    own = {"amount": amount, "currency": "USD"}
    espresso.edit("prices.json", lambda prices: prices["series"][0]["snapshots"].append(own))


@pytest.mark.parametrize("later", [[], [234]])
def test_typed_prices_are_kept_once_wherever_the_run_stops(espresso, later):
    espresso.run(ONLY_PRICES)
    type_price(espresso, 123)
    for _ in at_every_stop(espresso.run_dir, lambda: espresso.run(())):
        for amount in later:
            type_price(espresso, amount)
        espresso.ahead += timedelta(hours=1)
        espresso.run(ONLY_PRICES, force=["prices"])
        assert sorted(s.amount for s in espresso.series(BRISA).snapshots) == [123, *later, 449]


def test_a_refinement_is_in_the_task_once_it_is_in_the_edits(espresso):
    espresso.run(("task",))
    refine = Amendment("refine", "under $400")
    for is_recorded in at_every_stop(espresso.run_dir, lambda: espresso.run((), amendment=refine)):
        espresso.run(())
        assert espresso.read(schema.Task).parsed.budget_max == (400 if is_recorded else 500)


@pytest.mark.parametrize(("kind_name", "field", "value"), [("literature", "top", 3), ("answers", "max_paid_calls", 7)])
def test_an_accepted_option_of_any_kind_outlasts_every_stop(tmp_path, kind_name, field, value):
    settings, kind = Settings(home=tmp_path), kind_named(kind_name)
    run_dir = running.create(demo_task(kind, settings), settings).run_dir

    def take_in(**options):
        with open_mission(kind, run_dir, settings, running.new_run_id(), **options):
            pass

    take_in()
    options = accept(settings, RunOptions(run_dir, assignments=[f"{field}={value}"]))
    for _ in at_every_stop(run_dir, lambda: take_in(assignments=options.assignments, ticket=options.ticket)):
        take_in()
        assert (getattr(results_of(run_dir).task.config, field), queued(run_dir)) == (value, [])


def test_an_edit_that_was_deleted_from_the_edits_stays_undone(espresso):
    espresso.run(("task", "candidates"))
    espresso.ahead -= timedelta(minutes=2)  # So that the list is written again at the very same time.
    espresso.run((), amendment=Amendment("drop", TERRA))
    espresso.edit("edits.json", lambda edits: edits["edits"].clear())
    espresso.run(("task", "candidates"))
    espresso.run(())
    assert TERRA in espresso.ids()


def test_changes_that_a_stopped_app_accepted_are_made_in_order_by_the_next_run(espresso):
    espresso.run(("task", "candidates"))
    for verb, words in [("refine", "under $400"), ("drop", "Unheard Of"), ("drop", TERRA), ("refine", "under $300")]:
        accept(espresso.settings, RunOptions(espresso.run_dir, amendment=Amendment(verb, words)))
    assert state_of(espresso.run_dir, espresso.settings).phases[0].state == "stale"

    [notice] = espresso.run(()).notices

    assert "“Unheard Of” fits no candidate" in notice
    assert (espresso.read(schema.Task).parsed.budget_max, TERRA in espresso.ids()) == (300, False)
    assert queued(espresso.run_dir) == []


def test_a_later_option_overrules_a_change_that_waited(espresso):
    espresso.run(("task",))
    waited = accept(espresso.settings, RunOptions(espresso.run_dir, assignments=["budget_max=400"]))
    espresso.run((), assignments=["budget_max=300"])
    espresso.run((), assignments=waited.assignments, ticket=waited.ticket)
    assert espresso.read(schema.Task).parsed.budget_max == 300


def test_a_refused_change_leaves_the_queue_and_a_later_one_keeps_its_turn(espresso):
    espresso.run(("task", "candidates"))
    wrong, right = (
        accept(espresso.settings, RunOptions(espresso.run_dir, amendment=Amendment("drop", name)))
        for name in ("Unheard Of", TERRA)
    )
    with pytest.raises(BadInputError), without_dagster():
        running.run(wrong, espresso.settings)
    assert queued(espresso.run_dir) == [right.ticket]


def test_a_password_in_a_change_reaches_no_file(tmp_path):
    settings, kind = Settings(home=tmp_path), kind_named("answers")
    run_dir = running.create(demo_task(kind, settings), settings).run_dir
    options = accept(settings, RunOptions(run_dir, assignments=["sources=postgresql://me:hunter22@127.0.0.1/shop"]))
    assert "hunter22" not in next((run_dir.path / "queue").iterdir()).read_text()
    for assignments in ((), options.assignments):
        with open_mission(kind, run_dir, settings, "run", assignments=assignments, ticket="0" * (not assignments)):
            pass
    assert "me@127.0.0.1/shop" in (edits := (run_dir.path / "edits.json").read_text())
    assert "hunter22" not in edits
