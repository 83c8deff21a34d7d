"""One seeded trial: a run with one fault, then `resume`, then every promise."""

import gzip
import random
import shutil
import threading
from collections import Counter
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from research_assets.engine.claims import verify
from research_assets.engine.column_views import columns_in
from research_assets.engine.creation import task_for_query
from research_assets.engine.watches import alerts_of
from research_assets.errors import ResearchError
from research_assets.models.columns import ColumnQuestion
from research_assets.models.sources import Gathered
from research_assets.providers.http import connections
from research_assets.registry import kind_named
from research_assets.service import running, watching
from research_assets.service.inputs import source_assignments, upload
from research_assets.service.reading import results_of, validate_mission
from research_assets.service.running import RunOptions
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import RunDir
from research_assets_tests.soak import faults
from research_assets_tests.soak.worlds import KEY, without_models
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import without_dagster

KINDS = ("shopping", "literature", "answers")
FAULTS = (*faults.OF_PROVIDERS, *faults.OF_THE_MACHINE)
_EDIT = "edit during the run"
_EXTRAS = ((), (), (), ("column", "upload"), ("column", "upload", "models"))


@dataclass(frozen=True)
class Plan:
    kind: str
    fault: str
    is_refresh: bool
    """Of a watched mission with history and an edit, after its sources have changed. Otherwise a first run."""
    on_dagster: bool
    point: float
    lasting: int
    variant: int
    extras: tuple[str, ...]

    @classmethod
    def of(cls, seed):
        pick = random.Random(seed)
        kind, fault = KINDS[seed % len(KINDS)], FAULTS[seed // len(KINDS) % len(FAULTS)]
        is_refresh = pick.random() < 0.7 or fault == _EDIT
        chances = pick.random() < 0.2, pick.random(), pick.choice((1, 3, 999)), pick.randrange(99)
        return cls(kind, fault, is_refresh, *chances, _EXTRAS[seed // len(KINDS) // len(FAULTS) % len(_EXTRAS)])


class Trials:
    def __init__(self, worlds, folder):
        self._worlds, self._folder = worlds, folder
        self._template, self._undisturbed = cache(self._template), cache(self._undisturbed)

    def run(self, seed):
        """Returns `equal` or `gap`. A broken promise raises."""
        plan = Plan.of(seed)
        with nullcontext() if "models" in plan.extras else without_models(self._folder):
            return self._run(seed, plan)

    def _run(self, seed, plan):
        world, edited = self._worlds[plan.kind], plan.fault == _EDIT
        expected = self._undisturbed(plan.kind, plan.is_refresh, edited, plan.extras)
        scene = self._scene(world, f"seed-{seed}", plan.is_refresh, plan.extras)
        history = world.history(scene.mission) if plan.is_refresh else set()
        with nullcontext() if plan.on_dagster else without_dagster():
            _disturb(plan, world, scene, expected)
            # A refresh that never began is asked for again.
            again = scene.options if len(all_rounds(scene.run_dir)) == 1 else RunOptions(scene.run_dir)
            ending = running.run(again, scene.settings)

        validate_mission(scene.run_dir)
        assert not _holding_the_key(scene.settings.home), "a key is on disk"
        sent = [line for request in world.alerts.requests for line in request.json["message"].splitlines()]
        for alerts in (sent, [alert.text for alert in alerts_of(scene.run_dir)]):
            assert max(Counter(alerts).values(), default=0) < 2, f"an alert is doubled: {alerts}"
        if ending.error:
            assert plan.fault in faults.OF_PROVIDERS and "bug" not in str(ending.error), str(ending.error)
            assert not plan.is_refresh or history <= world.history(scene.mission), "price history is lost"
            outcome = "gap"
        else:
            outcome = _judged(plan, world, scene, expected, history)
        assert all(Path(path).read_text() == world.upload[1] for path in scene.uploads), "an upload is lost"
        shutil.rmtree(scene.settings.home)
        return outcome

    def _scene(self, world, name, is_refresh, extras):
        settings = world.settings_in(self._folder / name)
        shutil.rmtree(settings.home, ignore_errors=True)
        # In one place for all scenes, since a task names them by their paths.
        brought = [world.upload] if world.upload and "upload" in extras else []
        uploads = [str(upload(name, text.encode(), world.settings_in(self._folder))) for name, text in brought]
        if is_refresh:
            shutil.copytree(self._template(world.name, extras), settings.runs_dir / "m")
        else:
            kind = kind_named(world.name)
            assignments = [*world.assignments, *source_assignments(kind, uploads)]
            task = task_for_query(kind, world.query, settings, assignments, "m")
            task.asked_columns = [ColumnQuestion(question=world.column)] if "column" in extras else []
            running.create(task, settings)
        world.set_day(is_refresh)
        world.alerts.requests.clear()
        run_dir = RunDir.of(settings.runs_dir, "m")
        options = RunOptions(run_dir, refresh="refresh" if is_refresh else None)
        mission = Mission(run_dir.path)
        return SimpleNamespace(settings=settings, run_dir=run_dir, mission=mission, options=options, uploads=uploads)

    def _template(self, kind, extras):
        scene = self._scene(world := self._worlds[kind], f"template-{kind}-{len(extras)}", False, extras)
        with without_dagster():
            assert not running.run(scene.options, scene.settings).error
        watching.watch(scene.run_dir, scene.settings, "1d", None)
        world.edit(scene.mission, 1)
        return scene.run_dir.path

    def _undisturbed(self, kind, is_refresh, edited, extras):
        scene = self._scene(world := self._worlds[kind], "undisturbed", is_refresh, extras)
        writes, requests = [], []
        with without_dagster():
            with (
                faults.at_writes(lambda number, _path: writes.append(number)),
                faults.at_requests(world.server, lambda number, reply: requests.append(number) or reply),
            ):
                assert not running.run(scene.options, scene.settings).error
            alerts = [alert.text for alert in alerts_of(scene.run_dir)]
            assert bool(alerts) == is_refresh, "the change in the sources must raise an alert"
            if edited:
                world.edit(scene.mission, 2)
                running.run(RunOptions(scene.run_dir), scene.settings)
        answer, gaps = _answer(scene), _gaps(scene)
        assert bool(answer[2]) == ("column" in extras), "the column has no cells"
        assert "models" not in extras or "download" not in str(gaps), "run `research doctor --download` first"
        return SimpleNamespace(writes=len(writes), requests=len(requests), answer=answer, gaps=gaps, alerts=alerts)


def _disturb(plan, world, scene, expected):
    over, threads, struck = threading.Event(), [], []

    def run(options=scene.options):
        with suppress(ResearchError):
            running.run(options, scene.settings)

    def cancel():
        with suppress(ResearchError):
            running.cancel(scene.run_dir, scene.settings)

    def at_request(number, reply):
        is_due = 0 <= number - int(plan.point * expected.requests) < plan.lasting and not over.is_set()
        return struck.append(number) or faults.spoilt(plan.fault, reply, plan.variant, over) if is_due else reply

    def at_write(number, path):
        since = number - int(plan.point * expected.writes * 0.98)
        if plan.fault == "full disk" and 0 <= since < plan.lasting:
            struck.append(number)
            faults.fill_the_disk(path)
        elif since == 0:
            struck.append(number)
            {
                "kill": faults.die,
                "cancel": lambda: faults.alongside(cancel, threads, 0.1),
                "second writer": lambda: faults.alongside(lambda: run(RunOptions(scene.run_dir)), threads, 0.1),
                _EDIT: lambda: world.edit(scene.mission, 2),
            }[plan.fault]()

    is_providers = plan.fault in faults.OF_PROVIDERS
    with faults.at_requests(world.server, at_request) if is_providers else faults.at_writes(at_write):
        if plan.fault == "kill":
            connections._pool.cache_clear()  # Two processes must not share a connection.
            struck += [True] * faults.in_a_fork(run)
        else:
            run()
        over.set()
        for thread in threads:
            thread.join()
    assert struck, "the fault never struck"


def _judged(plan, world, scene, expected, history):
    assert running.status_of(scene.run_dir, scene.settings) in ("done", "partial"), "resume left work undone"
    assert verify(results_of(scene.run_dir)).failed == []
    for mark in [1] * plan.is_refresh + [2] * (plan.fault == _EDIT):
        assert world.has_edit(scene.mission, mark), f"edit {mark} is lost"
    assert history <= world.history(scene.mission), "price history is lost"
    if _answer(scene) == expected.answer:
        assert alerts_of(scene.run_dir) or not expected.alerts, "the alert is lost"
        return "equal"
    differs = f"{_answer(scene)} is not {expected.answer}"
    assert plan.fault in faults.OF_PROVIDERS and _gaps(scene) - expected.gaps, f"no gap says why {differs}"
    return "gap"


def _answer(scene):
    results = results_of(scene.run_dir)
    result = results.kind.result(results)
    asked = [each.question for each in results.task.asked_columns]
    cells = [cell.value for column in columns_in(results).columns if column.question in asked for cell in column.cells]
    return result.headline, [list(row) for row in result.table.rows], cells


def _gaps(scene):
    # By phase, not by model: each source of a question has a phase of its own, and they share one model.
    artifacts = results_of(scene.run_dir).written()
    return {(gap.what, gap.reason) for each in artifacts if isinstance(each, Gathered) for gap in each.gaps}


def _holding_the_key(home):
    def content(path):
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

    return [path for path in home.rglob("*") if path.is_file() and KEY.encode() in content(path)]
