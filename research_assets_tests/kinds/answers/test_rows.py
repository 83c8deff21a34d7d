import pytest

from research_assets.errors import BadInputError
from research_assets.service.exporting import export_to
from research_assets.service.reading import results_of
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import ask


@pytest.fixture
def tables(tmp_path):
    for folder, text in (("north", f"n,note\n1,{'x' * 2500}\n2,b\n3,c\n"), ("south", "n,town\n7,Ayr\n")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "t.csv").write_text(text)
    return tmp_path / "north" / "t.csv", tmp_path / "south" / "t.csv"


def test_the_rows_of_every_database_are_given_and_what_was_cut_says_so(settings, tables):
    run_dir = ask("All?", settings, *tables, also=["sql=select * from t", "max_rows=2"]).run_dir
    results = results_of(run_dir)
    result, (headers, rows) = results.kind.result(results), results.table()

    assert headers == ["n", "note", "town", "database"]
    assert result.table.rows == rows[:3]
    assert rows[2] == [7, None, "Ayr", str(tables[1])]
    assert rows[0][1].endswith("(cut from 2,500 characters)")
    assert all("were cut" in text for text in (result.headline, rows[3][0], Mission(run_dir.path).report))


def test_an_export_replaces_no_source_and_no_file_of_a_mission(settings, tables, tmp_path):
    first, second = (results_of(ask("All?", settings, t, also=["sql=select * from t"]).run_dir) for t in tables)
    (link := tmp_path / "link.csv").symlink_to(tables[0])
    own = [first.run_dir.path / "task.json", second.run_dir.path / "report.html", first.run_dir.evidence / "x.csv"]

    for path in (*tables, link, *own):
        with pytest.raises(BadInputError, match="Name another file"):
            export_to(path, first)
    for results in (first, second):
        export_to(tmp_path / "out.csv", results)
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == tables[1].read_text()
