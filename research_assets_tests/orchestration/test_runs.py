import dagster as dg

from research_assets.orchestration.runs import fail_dead_runs
from research_assets.settings import Settings
from research_assets.store.lease import hold_lease


def test_only_our_own_runs_that_hold_no_lease_are_failed_as_dead(tmp_path, run_dir):
    run_dir.path.mkdir(parents=True)
    (run_dir.path / "task.json").touch()
    with dg.DagsterInstance.ephemeral() as instance:
        runs = {"dead": run_dir.name, "alive": run_dir.name, "foreign": "2027-03-10"}
        for run_id, partition in runs.items():
            tags = {"dagster/partition": partition}
            instance.add_run(dg.DagsterRun("job", run_id, status=dg.DagsterRunStatus.STARTED, tags=tags))
        with hold_lease(run_dir, "alive"):
            fail_dead_runs(instance, Settings(home=tmp_path))
        assert [run_id for run_id in runs if instance.get_run_by_id(run_id).is_failure] == ["dead"]
