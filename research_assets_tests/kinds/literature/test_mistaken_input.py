"""Files and replies that look like something else."""

from research_assets.kinds.literature.reading.imports import read_references
from research_assets.service.running import RunOptions, run
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import start
from research_assets_tests.support.library import QUESTION
from research_assets_tests.support.servers import Response


def test_a_table_whose_cell_holds_the_end_of_a_ris_record_is_still_a_table(tmp_path):
    (tmp_path / "mine.csv").write_text('Title,Abstract,Year\nOak shade,"It cools.\nER  - ",2018\n')

    [paper], _ = read_references([str(tmp_path / "mine.csv")])

    assert (paper.title, paper.year) == ("Oak shade", 2018)


def test_ris_without_types_is_still_ris(tmp_path):
    (tmp_path / "mine.ris").write_text("T1  - Oak shade\nY1  - 2018\nER  - \nT1  - Elm shade\nER  - \n")

    papers, _ = read_references([str(tmp_path / "mine.ris")])

    assert [paper.title for paper in papers] == ["Oak shade", "Elm shade"]


def test_a_refresh_whose_searches_get_a_404_keeps_the_pool_and_says_so(settings, library):
    run_dir = start("literature", QUESTION, settings).run_dir
    mission = Mission(run_dir.path)
    before = {entry["paper_id"] for entry in mission.read("screen")["scores"]}
    library.fault = lambda _request: Response(404)

    assert run(RunOptions(run_dir, refresh="refresh"), settings).status == "partial"
    assert {entry["paper_id"] for entry in mission.read("screen")["scores"]} == before
    assert "is not at its address" in (mission.path / "evidence.md").read_text()
