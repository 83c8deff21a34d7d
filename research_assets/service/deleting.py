"""Deletes a mission, with all that is kept of it elsewhere."""

import shutil

from research_assets.engine.stored import kind_name_of
from research_assets.engine.watches import forget_settings
from research_assets.errors import BadInputError
from research_assets.orchestration.instance import open_instance
from research_assets.orchestration.runs import delete_partition
from research_assets.service.running import new_run_id
from research_assets.service.watching import unwatch
from research_assets.settings import Settings
from research_assets.store.atomic import explained
from research_assets.store.cache import forget_cached
from research_assets.store.lease import hold_lease
from research_assets.store.run_dir import TASK_FILE, RunDir, all_missions, find_mission, is_mission_id
from research_assets.store.uploads import forget_uploads


def delete(wanted: str, settings: Settings) -> RunDir:
    """Refuses a mission that is running. If it is stopped halfway, calling it again finishes the job."""
    with open_instance(settings) as instance:
        if is_mission_id(wanted) and not (run_dir := RunDir.of(settings.runs_dir, wanted)).path.exists():
            # Its directory was removed by hand.
            forget_settings(run_dir)
            if delete_partition(instance, wanted):
                return run_dir
        run_dir = _own_mission(wanted, settings)
        with hold_lease(run_dir, new_run_id()), explained(run_dir.path):
            unwatch(run_dir)
            others = [other for other in all_missions(settings.runs_dir) if other != run_dir]
            forget_cached(run_dir, others, settings.cache_dir)
            forget_uploads(settings.runs_dir, run_dir)
            unused_kinds = {kind_name_of(run_dir)} - set(map(kind_name_of, others))
            # task.json goes last: while it is there, the mission can be found and deleted again.
            for path in sorted(set(run_dir.path.iterdir()) - {run_dir.locks}, key=lambda p: p.name == TASK_FILE):
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink()
        shutil.rmtree(run_dir.path, ignore_errors=True)
        # After the directory, or the sensor would register it again.
        delete_partition(instance, run_dir.name, is_ours=True)
    for graph in settings.cache_dir.glob("graphs/*.json"):
        if graph.stem in unused_kinds:
            graph.unlink(missing_ok=True)
    return run_dir


def _own_mission(wanted: str, settings: Settings) -> RunDir:
    """Stricter than other verbs, since a task.json alone may be anyone's and a prefix may be a slip."""
    found = find_mission(settings.runs_dir, wanted)
    if found.path.resolve().parent != settings.runs_dir.resolve() or found.path.is_symlink():
        raise BadInputError(f"{found.path} lies outside {settings.runs_dir}, or is a link. Nothing was deleted.")
    if not (found.locks.is_dir() or (found.evidence / "rounds").is_dir()):
        raise BadInputError(f"{found.path} is no mission's directory. Nothing was deleted.")
    if is_mission_id(wanted) and wanted != found.name:
        raise BadInputError(f"Deleting needs the whole id. Did you mean `research delete {found.name}`?")
    return RunDir.of(settings.runs_dir, found.name)
