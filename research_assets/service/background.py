"""Runs missions in warm child processes, for a caller that lives on. Those of one mission take turns."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name

from research_assets.engine.edits import URL, without_passwords
from research_assets.engine.status import PhaseStatus
from research_assets.engine.step import found_so_far
from research_assets.engine.stored import ledger_of
from research_assets.errors import CancelledError, ResearchError
from research_assets.models.state import PhaseRecord
from research_assets.models.task import BaseTask
from research_assets.orchestration.environment import environment_for
from research_assets.providers.background import in_background
from research_assets.service import running
from research_assets.service.reading import State, results_of, state_of
from research_assets.service.running import Ending, RunOptions, how_to_continue
from research_assets.service.workers import Worker, WorkerDiedError, Workers
from research_assets.settings import Settings
from research_assets.store.lease import MissionBusyError, is_leased
from research_assets.store.queue import QueuedChange, enqueue, new_ticket, queued
from research_assets.store.run_dir import RunDir, all_missions

MAX_WORKERS = 4
MAX_RECENT_RUNS = 500
_MAX_NAMES = 30
_WAIT_S = 0.1


@dataclass
class Run:
    options: RunOptions
    ending: Future[Ending] = field(default_factory=Future)
    """Bad input too is an ending, with its error."""
    worker: Worker | None = None
    cancelled: bool = False
    meaning: str = ""
    """What its assignments do, in the caller's words."""


class Runner:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._workers = Workers(MAX_WORKERS, environment_for(settings), _warm_up)
        self._lock = threading.Lock()
        self._open: dict[RunDir, list[Run]] = {}
        self._recent: deque[Run] = deque(maxlen=MAX_RECENT_RUNS)

    def start(self, task: BaseTask, assignments: Sequence[str] = ()) -> Run:
        """`assignments` are those that made the task. A password in them stays in memory, for later runs."""
        self.settings = self.settings.knowing(URL.findall(" ".join(assignments)))
        return self.submit(running.create(task, self.settings))

    def submit(self, options: RunOptions, meaning: str = "") -> Run:
        """Returns at once. Its change is on disk by then, so that it outlasts this process."""
        with self._lock:
            self.settings = self.settings.knowing(URL.findall(" ".join(options.assignments)))
            ticket, assignments = new_ticket(), list(map(without_passwords, options.assignments))
            if assignments or options.amendment:
                enqueue(options.run_dir, ticket, QueuedChange(assignments=assignments, amendment=options.amendment))
            run = Run(replace(options, ticket=ticket), meaning=meaning)
            queue = self._open.setdefault(options.run_dir, [])
            ahead = list(queue)
            queue.append(run)
            self._recent.append(run)
        in_background(lambda: self._supervise(run, ahead))
        return run

    def resume_queued(self) -> None:
        """Carries out the changes that an earlier process accepted, and did not get to."""
        for run_dir in filter(queued, all_missions(self.settings.runs_dir)):
            self.submit(RunOptions(run_dir))

    def is_busy(self, run_dir: RunDir) -> bool:
        return run_dir in self._open or is_leased(run_dir)

    def state_of(self, run_dir: RunDir) -> State:
        return _state_so_far(run_dir) if self.is_busy(run_dir) else state_of(run_dir, self.settings)

    def ending_of(self, run_dir: RunDir, ticket: str | None = None) -> Ending | None:
        """Of that run, or else of the mission's latest. None while it is not over."""
        with self._lock:
            runs = [r for r in self._recent if r.options.run_dir == run_dir and ticket in (None, r.options.ticket)]
        return runs[-1].ending.result() if runs and runs[-1].ending.done() else None

    def cancel(self, run_dir: RunDir) -> running.Cancellation:
        with self._lock:
            runs = list(self._open.get(run_dir, ()))
            for run in runs:
                run.cancelled = True
                # One that has no lease yet would not notice.
                if run.worker and not is_leased(run_dir):
                    run.worker.stop()
        return running.cancel(run_dir, self.settings)

    def close(self) -> None:
        self._workers.close()

    def _supervise(self, run: Run, ahead: list[Run]) -> None:
        run_dir, ending = run.options.run_dir, None
        for other in ahead:
            other.ending.result()
        try:
            while not (ending or run.cancelled):
                ending = None if is_leased(run_dir) else self._attempt(run)
                time.sleep(0 if ending else _WAIT_S)
        except WorkerDiedError as error:
            died = ResearchError(f"{error} {how_to_continue(run_dir)}")
            ending = None if run.cancelled else Ending(run_dir, "failed", error=died)
        except ResearchError as error:
            ending = Ending(run_dir, "failed", error=error)
        except Exception as error:
            fault = self.settings.redact(f"{type(error).__name__}: {error}")
            ending = Ending(run_dir, "failed", error=ResearchError(f"The run failed ({fault})."))
        stopped = Ending(run_dir, "cancelled", error=CancelledError(f"Stopped. {how_to_continue(run_dir)}"))
        with self._lock:
            self._open[run_dir].remove(run)
            run.ending.set_result(ending or stopped)
            if not self._open[run_dir]:
                del self._open[run_dir]

    def _attempt(self, run: Run) -> Ending | None:
        with self._workers.one() as worker:
            with self._lock:
                if run.cancelled:
                    return None
                run.worker = worker
            try:
                ending = worker.call(running.run, run.options, self.settings)
            except MissionBusyError:
                return None
            except Exception as error:
                if not isinstance(error, ResearchError):
                    worker.stop()
                raise
            finally:
                with self._lock:
                    run.worker = None
            if ending.error:
                worker.stop()
            return ending if ending.error else replace(ending, understood=ending.understood or run.meaning)


def _state_so_far(run_dir: RunDir) -> State:
    """From the ledger alone: validating every file at each look would slow the run."""
    results, ledger = results_of(run_dir), ledger_of(run_dir).phases
    records = {name: ledger.get(name, PhaseRecord()) for name in results.kind.graph}
    found = found_so_far(run_dir)
    for phase in results.kind.phases:
        if phase.failure and phase.display.preview and records[phase.name].state in ("done", "partial"):
            with suppress(ResearchError):
                found = [str(row[0]) for row in phase.display.preview(results.of_phase(phase.name), results).rows]
    phases = [PhaseStatus(name, record.state, record.summary) for name, record in records.items()]
    return State("running", phases, found=found[:_MAX_NAMES])


def _warm_up() -> None:
    # By name, so that the caller need not import Dagster.
    resolve_name("research_assets.orchestration.running:warm_up")()
