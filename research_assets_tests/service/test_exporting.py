import openpyxl
import pytest

from research_assets import api
from research_assets.errors import BadInputError
from research_assets.rendering.tables import Table
from research_assets.service.exporting import check_target, write_table
from research_assets_tests.support.shop_web import BRISA


def test_a_workbook_keeps_numbers_as_numbers_and_text_as_text(tmp_path):
    write_table(tmp_path / "out.XLSX", Table(["=name", "price"], [("=1+1", 4.5), ("#N/A", None), ("a\x00b", 2)]))
    with (tmp_path / "out.XLSX").open("rb") as file:
        rows = list(openpyxl.load_workbook(file).active)
    assert [(row[0].data_type, row[1].value) for row in rows] == [("s", "price"), ("s", 4.5), ("s", None), ("s", 2)]
    assert rows[1][0].value == "=1+1"


def test_a_format_that_is_not_written_is_refused(tmp_path):
    with pytest.raises(BadInputError, match=r"out\.xlsx"):
        check_target(tmp_path / "out.ods", tmp_path, [])


def test_the_api_and_the_workbook_hold_the_exported_comparison(research, mission):
    exported, frame = research.json("export", mission.id, "--out", "out.xlsx"), api.load_mission(mission.path).table()
    assert list(frame.columns) == list(exported[0])
    assert frame.set_index("name").loc[BRISA, "price"] == 449
    sheet = openpyxl.load_workbook(research.home / "out.xlsx").active
    assert [row[1] for row in sheet.values] == ["name", *frame["name"]]
