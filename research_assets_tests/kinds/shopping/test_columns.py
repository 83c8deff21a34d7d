from research_assets.engine.claims import verify
from research_assets.models.columns import Columns
from research_assets.service.columns import column_change, rows_with_cells
from research_assets_tests.engine.in_process import EVERY_PHASE, InProcess
from research_assets_tests.support.figure_reader import FigureReader
from research_assets_tests.support.shop_web import BRISA, NOVA, TERRA

LOUD = "How loud is it?"


def test_each_candidate_answers_from_its_own_stored_sections(tmp_path, monkeypatch):
    FigureReader(monkeypatch)
    espresso = InProcess(tmp_path, monkeypatch)
    espresso.web.details = {
        BRISA: "<p>Its pump peaked at 62 dB on our meter, which is fine for an early start.</p>",
        NOVA: "<table><tr><th>Noise</th><td>71 dB</td></tr><tr><th>Weight</th><td>6 kg</td></tr></table>",
        TERRA: f"<p>We never measured this one, though the {NOVA} reached 71 dB in the same kitchen.</p>",
    }
    espresso.run(EVERY_PHASE)
    espresso.web.take_requests()
    espresso.run(EVERY_PHASE, amendment=column_change(espresso.run_dir, "add", LOUD).amendment)
    values = {row["label"]: row["cells"][LOUD]["value"] for row in rows_with_cells(espresso.read(Columns))}
    assert [values[name] for name in (BRISA, NOVA, TERRA)] == ["62 dB", "71 dB", "unknown"]
    assert espresso.web.take_requests() == []
    headers, rows = espresso.results().table()
    assert {row[headers.index("name")]: row[headers.index(LOUD)] for row in rows} == values
    assert "Its pump peaked at 62 dB" in (espresso.run_dir.path / "report.html").read_text()
    espresso.run(EVERY_PHASE, refresh="refresh")
    assert verify(espresso.results()).failed == []
    assert espresso.replay_differences(tmp_path / "replayed") == []
