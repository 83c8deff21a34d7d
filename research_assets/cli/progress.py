"""Shows a run: each phase's progress on stderr, and then how it ended."""

import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from textwrap import fill

from research_assets.cli.output import WIDTH, printable, say, say_json, table, tell
from research_assets.cli.reading import result_text
from research_assets.engine.mission import Mission
from research_assets.engine.stored import ledger_of
from research_assets.errors import ResearchError
from research_assets.models.state import PhaseRecord
from research_assets.providers.encoders.hub import stderr_console
from research_assets.service.reading import result_so_far, results_of
from research_assets.service.running import Ending
from research_assets.store.ledger import PHASE_FILE

_LOOK_EVERY_S = 0.1
_COLOURS = {"done": "green", "partial": "yellow", "running": "cyan", "failed": "red"}

Started = dict[str, PhaseRecord | None]
"""By asset: its record, or None while it waits for its turn."""


def conclude(ending: Ending, as_json: bool) -> None:
    run_dir = ending.run_dir
    for notice in ending.notices:
        tell(notice)
    if not (ending.ran or ending.awaited):
        tell(f"Nothing to do: {run_dir.name} is up to date. `research refresh` asks its sources again.")
    if as_json:
        say_json(ending.as_json())
    elif ending.ran and not (ending.error or ending.awaited):
        if ending.status in ("done", "partial"):
            _say_result(ending)
        else:
            say(f"Ran {', '.join(ending.ran)}. `research resume {run_dir.name}` runs what is now out of date.")
    if ending.error:
        raise ending.error


def _say_result(ending: Ending) -> None:
    results = results_of(ending.run_dir)
    if result := result_so_far(results):
        say(f"\n{result_text(result)}\n")
    if ending.status == "partial":
        say("Some evidence is missing; the report says what, and why.")
    if results.files:
        say("Report: " + "\n        ".join(map(str, results.files)))


@contextmanager
def introduced_progress(mission: Mission, assets: Collection[str]) -> Iterator[None]:
    """Says first how the query was read."""
    tell(table(None, [("Mission", mission.run_dir.name), *mission.kind.describe(mission.task())]) + "\n")
    with progress(mission, assets):
        yield


@contextmanager
def progress(mission: Mission, assets: Collection[str]) -> Iterator[None]:
    """Follows phase.json, which works wherever the steps run."""
    run_dir = mission.run_dir
    if mission.understood:
        tell(fill(mission.understood, WIDTH))
    elif mission.edited:
        tell(f"Kept your changes to {', '.join(mission.kind.graph[name].file_name for name in mission.edited)}.")
    attempts = {name: record.attempts for name, record in ledger_of(run_dir).phases.items()}
    done = threading.Event()

    def follow(show: Callable[[Started], None]) -> None:
        seen, last = None, False
        while not last:
            last = done.wait(_LOOK_EVERY_S)
            with suppress(ResearchError, OSError):
                if (content := (run_dir.path / PHASE_FILE).read_bytes()) != seen:
                    seen, records = content, ledger_of(run_dir).phases
                    show({name: records[name] if records[name].attempts > attempts[name] else None for name in assets})

    with _live_table() if sys.stderr.isatty() else _line_by_line() as show:
        follower = threading.Thread(target=follow, args=[show], daemon=True)
        follower.start()
        try:
            yield
        finally:
            done.set()
            follower.join()


@contextmanager
def _line_by_line() -> Iterator[Callable[[Started], None]]:
    shown: dict[str, str] = {}

    def show(started: Started) -> None:
        for name, record in started.items():
            if record and shown.get(name) != record.state + _note(record):
                shown[name] = record.state + _note(record)
                tell(f"  {name:<15}{record.state:<17}{_note(record)}".rstrip())

    yield show


@contextmanager
def _live_table() -> Iterator[Callable[[Started], None]]:
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.table import Table
    from rich.text import Text

    spinner = Spinner("dots", style="cyan")

    def show(started: Started) -> None:
        grid = Table.grid(padding=(0, 2))
        for name, record in started.items():
            state = record.state if record else "·"
            label = Text(state, _COLOURS.get(state.partition("_")[0], "dim"))
            note = Text(printable(_note(record)) if record else "")
            grid.add_row(spinner if state == "running" else " ", name, label, note)
        live.update(grid)

    with Live(console=stderr_console(), redirect_stdout=False) as live:
        yield show


def _note(record: PhaseRecord) -> str:
    return record.summary if record.state in ("running", "done", "partial", "skipped") else ""
