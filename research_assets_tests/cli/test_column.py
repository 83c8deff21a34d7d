import pytest

pytestmark = pytest.mark.lengthy

BREAKFAST = "Is breakfast included?"


def test_a_column_is_added_corrected_listed_and_removed(research):
    mission = research.json("demo")["mission_id"]
    added = research.json("column", mission, BREAKFAST)
    assert (added["ran"], added["columns"]) == (["columns", "report"], [BREAKFAST])
    row = added["rows"][0]
    research("column", mission, "breakfast", "--row", row["label"], "--value", "until ten")
    assert "until ten  as you entered" in research("column", mission).stdout
    assert "--row with --value" in research("column", mission, BREAKFAST, "--undo", code=2).stderr
    undone = research.json("column", mission, BREAKFAST, "--row", row["id"], "--undo")
    assert undone["rows"][0] == row
    assert "No columns" in research("column", mission, BREAKFAST, "--remove").stdout
