import dagster as dg

from research_assets.orchestration.instance import open_instance
from research_assets.orchestration.internals import delete_run
from research_assets.orchestration.runs import fail_dead_runs
from research_assets.settings import Settings
from research_assets.store.lease import hold_lease
from research_assets_tests.support.command import wait_for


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


def test_the_ui_sees_events_while_the_run_keeps_its_database_open(tmp_path):
    seen = []
    with open_instance(Settings(home=tmp_path)) as running, open_instance(Settings(home=tmp_path)) as ui:
        runs = [running.add_run(dg.DagsterRun("job", f"run{number}")) for number in range(10)]
        ui.watch_event_logs("run0", None, lambda event, _cursor: seen.append(event.message))
        for run in [*runs, runs[0]]:
            running.report_engine_event(f"in {run.run_id}", run)
        wait_for(lambda: seen == ["in run0", "in run0"], 30)

        delete_run(running, "run0")
        assert not list((tmp_path / ".dagster/history/runs").glob("run0*"))
        assert [event.message for event in ui.all_logs("run9")] == ["in run9"]
