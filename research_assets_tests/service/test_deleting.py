import shutil
import sqlite3
from contextlib import closing

import pytest

from research_assets.engine.watches import settings_file
from research_assets.errors import BadInputError
from research_assets.orchestration.instance import open_instance
from research_assets.service.deleting import delete
from research_assets.settings import Settings
from research_assets.store.cache import DOCUMENTS
from research_assets.store.lease import MissionBusyError, hold_lease
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.direct import ask, without_dagster

pytestmark = pytest.mark.dagster


@pytest.mark.slow
def test_deleting_leaves_nothing_of_the_mission_and_all_of_the_others(research, web, mission):
    research("resume", mission.id, "--only", "report")
    doomed = research.run("espresso machine for my zebra under $500", "--id", "doomed")
    research("drop", "doomed", "Mundo Terra 9")
    research("watch", "doomed")

    assert research.json("delete", "doomed") == {"mission_id": "doomed", "deleted": True}
    with open_instance(Settings(home=research.home)) as instance:
        assert instance.get_dynamic_partitions("missions") == [mission.id]
        assert [run.tags["dagster/partition"] for run in instance.get_runs()] == [mission.id]
    assert not doomed.path.exists()
    assert not settings_file(RunDir(doomed.path)).exists()
    files = [path for path in research.home.rglob("*") if path.is_file()]
    assert not [path for path in files if b"zebra" in path.read_bytes() or b"doomed" in path.read_bytes()]
    assert research.json("refresh", mission.id)["status"] == "done"


def test_only_what_no_other_mission_read_leaves_the_cache(tmp_path):
    def cached():
        with closing(sqlite3.connect(settings.cache_dir / DOCUMENTS)) as connection:
            return set(connection.execute("select key from entries"))

    settings, shared, own = Settings(home=tmp_path / "home"), tmp_path / "shared.md", tmp_path / "own.md"
    shared.write_text("The notice period is ten days.")
    own.write_text("The notice period of Zenith is thirty days.")
    with without_dagster():
        ask("What is the notice period?", settings, shared)
        before = cached()
        doomed = ask("What is the notice period?", settings, shared, own).run_dir

    assert cached() > before
    delete(doomed.name, settings)
    assert cached() == before


def test_a_running_mission_is_not_deleted(research, mission):
    with hold_lease(RunDir(mission.path), "running"), pytest.raises(MissionBusyError, match="research cancel"):
        delete(mission.id, Settings(home=research.home))
    assert mission.report


def test_only_a_mission_of_this_home_that_is_named_in_full_is_deleted(research, mission, tmp_path):
    elsewhere = shutil.copytree(mission.path, tmp_path / "copy")
    (runs := research.home / "runs").joinpath("link").symlink_to(elsewhere)
    (runs / "training").mkdir()
    (runs / "training/task.json").write_text("{}")

    for wanted in ("esp", "link", "training", "unknown", "", str(elsewhere), str(runs), str(research.home)):
        with pytest.raises(BadInputError):
            delete(wanted, Settings(home=research.home))
    assert all((path / "task.json").exists() for path in (mission.path, elsewhere, runs / "training"))
    assert not delete(str(mission.path), Settings(home=research.home)).path.exists()


def test_the_partition_of_a_directory_that_was_removed_by_hand_is_deleted(tmp_path):
    with open_instance(settings := Settings(home=tmp_path)) as instance:
        instance.add_dynamic_partitions("literature_missions", ["gone"])
        delete("gone", settings)
        assert instance.get_dynamic_partitions("literature_missions") == []
