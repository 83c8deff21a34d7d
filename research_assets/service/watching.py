"""Watches missions, and refreshes those that are due."""

from collections.abc import Collection, Iterator, Sequence

from research_assets.engine import watches
from research_assets.engine.alerts import start_watch
from research_assets.engine.lifecycle import Refresh
from research_assets.engine.watch_settings import forget_settings, watch_settings
from research_assets.errors import BadInputError, ResearchError
from research_assets.models import Watch
from research_assets.service.reading import results_of
from research_assets.service.running import Ending, Observer, RunOptions, run, unobserved
from research_assets.settings import Settings
from research_assets.store.lease import MissionBusyError
from research_assets.store.run_dir import RunDir

NO_PRICES = "No shop's price was found, and an article's is not watched. Add a shop's page to get price alerts."


def lacks_prices(run_dir: RunDir) -> bool:
    """Whether a kind that alerts on prices has none from a shop."""
    results = results_of(run_dir)
    alerting = results.kind.alerting
    return bool(alerting and alerting.read_amount and not any(results.kind.controls.history(results)))


def watch(run_dir: RunDir, settings: Settings, every: str, below: str | None, keep: Collection[str] = ()) -> Watch:
    if run_dir.path.resolve().parent != settings.runs_dir.resolve():
        raise BadInputError(f"Only missions in {settings.runs_dir} are refreshed. Move this one there first.")
    results = results_of(run_dir)
    read_amount = results.kind.alerting and results.kind.alerting.read_amount
    if below is not None and not read_amount:
        raise BadInputError(f"A {results.kind.name} mission has no prices to alert below.")
    amount, currency = read_amount(below.strip(), results) if read_amount and below is not None else (None, None)
    return start_watch(results, settings, every, amount, currency, keep)


def unwatch(run_dir: RunDir) -> bool:
    """Whether it was watched."""
    was_watched = watches.unwatch(run_dir)
    forget_settings(run_dir)
    return was_watched


def refresh_each(
    missions: Sequence[RunDir], settings: Settings, refresh: Refresh, observer: Observer = unobserved
) -> Iterator[Ending]:
    """Each with the settings of its watch. One mission's trouble stops no other."""
    for run_dir in missions:
        try:
            yield run(RunOptions(run_dir, refresh=refresh), watch_settings(run_dir, settings), observer)
        except MissionBusyError:
            yield Ending(run_dir, "running")
        except ResearchError as error:
            yield Ending(run_dir, "failed", error=error)
