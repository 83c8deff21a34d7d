"""Starts and stops watching a mission."""

from collections.abc import Collection

from research_assets.engine import watches
from research_assets.engine.alerts import start_watch
from research_assets.engine.watches import forget_settings
from research_assets.errors import BadInputError
from research_assets.models.state import Watch
from research_assets.service.reading import results_of
from research_assets.settings import Settings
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
