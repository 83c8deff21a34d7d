"""A mission's screening, kept in memory between decisions."""

from functools import lru_cache

from research_assets.engine.kind import MissionResults
from research_assets.engine.screening import Screening
from research_assets.engine.stored import ledger_of
from research_assets.errors import BadInputError
from research_assets.service.reading import results_of
from research_assets.settings import Settings
from research_assets.store.run_dir import RunDir


def screening_of(run_dir: RunDir, settings: Settings) -> Screening:
    return _loaded(run_dir, settings, tuple(record.output for record in ledger_of(run_dir).phases.values()))


def only_kept(results: MissionResults) -> MissionResults:
    """The results without all that no person has screened and kept."""
    if results.kind.kept is None:
        raise BadInputError(f"A {results.kind.name} mission has nothing to screen, so nothing is kept.")
    return MissionResults(results.kind, results.run_dir, results.kind.kept(results).loaded)


@lru_cache(maxsize=2)
def _loaded(run_dir: RunDir, settings: Settings, _revision: object) -> Screening:
    results = results_of(run_dir)
    if results.kind.controls.screening is None:
        raise BadInputError(f"A {results.kind.name} mission has nothing to screen.")
    return results.kind.controls.screening(results, settings)
