import re
import subprocess
import sys

import dagster as dg
import pytest

from research_assets.definitions import defs
from research_assets_tests.support.shop_web import BRISA, CHALLENGE

pytestmark = pytest.mark.dagster


@pytest.fixture
def materialize(research, monkeypatch):
    """Through Dagster's own Python API, as a user's program would."""
    for name, value in {**research.environment, "RESEARCH_HOME": str(research.home)}.items():
        monkeypatch.setenv(name, value)

    def run(key, *assets):
        with dg.DagsterInstance.ephemeral() as instance:
            instance.add_dynamic_partitions("missions", [key])
            selection = list(map(dg.AssetKey, assets)) or None
            job = defs.resolve_job_def("mission")
            return job.execute_in_process(
                instance=instance, partition_key=key, asset_selection=selection, raise_on_error=False
            )

    return run


def test_one_asset_materializes_with_no_config_and_metadata_worth_opening(mission, materialize):
    result = materialize(mission.id, "prices")
    (materialization,) = result.asset_materializations_for_node("prices")

    assert materialization.tags["dagster/data_version"] == mission.records["prices"]["output"]
    assert materialization.metadata["path"].value == str(mission.path / "prices.json")
    assert BRISA in materialization.metadata["preview"].value
    assert [check.passed for check in result.get_asset_check_evaluations()] == [True, True]


def test_the_reports_check_fails_when_its_evidence_is_gone(mission, materialize):
    (mission.path / "evidence/blobs" / f"{mission.series(BRISA)['sources'][0]['evidence']}.gz").unlink()
    result = materialize(mission.id, "report")

    (check,) = result.get_asset_check_evaluations()
    assert (check.check_name, check.passed) == ("verified", False)
    assert result.asset_materializations_for_node("report")[0].metadata["report"].value == mission.report


def test_a_report_is_not_materialized_from_a_stale_ranking(mission, materialize):
    with mission.editing("candidates") as listing:
        listing["candidates"] = [candidate for candidate in listing["candidates"] if candidate["name"] != BRISA]
    assert materialize(mission.id, "prices").success

    refused = materialize(mission.id, "report")

    assert refused.asset_materializations_for_node("report") == []
    assert "ranking, columns, synthesis first" in refused.failure_data_for_node("report").error.message
    assert mission.states["report"] == "stale"
    rest = ("reviews", "youtube_search", "transcripts", "ranking", "columns", "synthesis", "report")
    assert materialize(mission.id, *rest).success
    assert BRISA not in mission.ranked


def test_an_invalid_artifact_marks_its_phase_and_halts_the_run(mission, materialize):
    with mission.editing("candidates") as listing:
        listing["candidates"][0]["confidence"] = 7
    prices = mission.files()["prices.json"]

    assert not materialize(mission.id, "prices").success
    assert mission.states["candidates"] == "failed_terminal"
    assert "candidates[0].confidence" in mission.records["candidates"]["error"]
    assert mission.files()["prices.json"] == prices


def test_a_partition_added_by_hand_serves_as_its_query(research, materialize):
    assert materialize("quiet-espresso-machine", "task").success
    assert research.mission("quiet-espresso-machine").read("task")["raw_query"] == "quiet espresso machine"


@pytest.mark.parametrize("key", ["../outside", "a/b", "..", "gone-1a2b3c"])
def test_a_partition_key_that_is_no_mission_creates_nothing(research, materialize, key):
    assert not materialize(key, "task").success
    assert [path.name for path in research.home.parent.rglob("*")] == ["home"]


@pytest.mark.parametrize(
    "arguments", [["--help"], ["list"], ["show", "espresso"], ["validate", "espresso"], ["schema"]]
)
def test_commands_that_only_read_do_not_import_dagster(research, mission, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "research_assets", *arguments]
    done = subprocess.run(command, **research.options, capture_output=True, check=True)
    assert "typer" in done.stderr
    assert "dagster" not in done.stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"query": "Type your query in place of these words\t"}, "placeholder"),
        ({"query": "kettle", "alert_below": 40.0}, "needs watch_every"),
        ({"query": "kettle", "watch_every": "1d", "alert_below": -1.0}, "above 0"),
        ({"query": "kettle", "watch_every": "often"}, "interval"),
    ],
)
@pytest.mark.usefixtures("materialize")
def test_a_refused_form_says_why_and_leaves_no_mission(research, config, cause):
    result = defs.resolve_job_def("new_mission").execute_in_process(config, raise_on_error=False)

    assert cause in result.failure_data_for_node("create_and_queue").error.message
    assert not (research.home / "runs").exists()


@pytest.mark.parametrize("job", ["new_mission", "literature_new_mission", "answers_new_mission"])
def test_only_shoppings_form_offers_an_alert_on_a_price(job):
    launcher = defs.resolve_job_def(job)
    in_schema = "alert_below" in launcher.config_mapping.config_schema.config_type.fields
    assert in_schema == ("alert_below" in launcher.description) == (job == "new_mission")


def test_defining_the_assets_neither_warns_nor_silences_a_warning():
    program = "import dagster, warnings, research_assets.definitions as ours"
    program += "; ours.defs.get_repository_def().load_all_definitions()"
    program += "; [warnings.warn('theirs', each) for each in (dagster.PreviewWarning, dagster.BetaWarning)]"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert re.findall(r"Warning: (.*)", done.stderr) == ["theirs", "theirs"]


def test_metadata_names_the_site_that_failed_and_survives_an_edit(mission, materialize, web):
    web.faults["shop.example"] = CHALLENGE
    with mission.editing("candidates") as listing:
        listing["candidates"][0]["urls"] = ["https://shop.example/another"]

    with dg.DagsterInstance.ephemeral() as instance:
        instance.add_dynamic_partitions("missions", [mission.id])
        defs.resolve_job_def("mission").execute_in_process(
            instance=instance, partition_key=mission.id, asset_selection=[dg.AssetKey("prices")]
        )
        edited, prices = (
            instance.get_latest_materialization_event(dg.AssetKey(name)).asset_materialization.metadata
            for name in ("candidates", "prices")
        )

    assert BRISA in edited["preview"].value
    assert re.search(r"shop\.example \(.*challenge", prices["summary"].value)
    assert "a shop's offer" in prices["preview"].value
