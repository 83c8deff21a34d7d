from research_assets.engine.claims import verify
from research_assets.service.columns import column_change
from research_assets.service.reading import results_of
from research_assets.service.running import run
from research_assets_tests.support.direct import start
from research_assets_tests.support.figure_reader import FigureReader
from research_assets_tests.support.library import QUESTION, SENSORS

SIZE = "How many streets took part?"


def test_each_listed_paper_answers_from_its_abstract(settings, monkeypatch):
    FigureReader(monkeypatch)
    run_dir = start("literature", QUESTION, settings).run_dir
    assert run(column_change(run_dir, "add", SIZE), settings).error is None
    headers, rows = results_of(run_dir).table()
    values = {row[headers.index("title")]: row[headers.index(SIZE)] for row in rows}
    assert (values.pop(SENSORS), set(values.values())) == ("212 streets", {"unknown"})
    assert SIZE in (run_dir.path / "evidence.md").read_text()
    assert verify(results_of(run_dir)).failed == []
