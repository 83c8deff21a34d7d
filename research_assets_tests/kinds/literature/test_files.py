"""What an export gives back of an import."""

import pytest

from research_assets.kinds.literature.models.evidence import Findings
from research_assets.kinds.literature.models.judgements import Screen
from research_assets.kinds.literature.reading.imports import read_references
from research_assets.kinds.literature.report.bibliography import export_ris
from research_assets.service.exporting import export_to
from research_assets.service.reading import results_of
from research_assets_tests.support.direct import start
from research_assets_tests.support.library import QUESTION

OWN = r"""TY  - CHAP
TI  - Street trees cool cities by 50% & more in summer: {CO_2}, $5, ~3^2 \ and São Paulo
AU  - Müller, Zoë
AU  - Smith J.A.
AU  - King, Martin, Jr.
AU  - Heat and Health Study Group
AU  - Shade Now,
A2  - Li, Bo
PY  - 2020
T2  - Trees & Towns
VL  - 2
IS  - 4
SP  - 10
EP  - 19
PB  - Elm Press
UR  - https://press.example/a_b?c=1&copy=2
AB  - Street trees cool cities in summer by 5% of CO<sub>2</sub>.
KW  - Trees, urban
KW  - to read
N1  - Ask Bo.
ER  -
"""


@pytest.fixture
def scanned(settings, tmp_path):
    (own := tmp_path / "own.ris").write_text(f"{OWN}TY  - JOUR\nAU  - Lost, A\nER  -\n", "utf-8")
    return results_of(start("literature", QUESTION, settings, f"imports={own}").run_dir)


def own_paper(path):
    return next(paper for paper in read_references([str(path)])[0] if "Paulo" in paper.title)


def test_every_export_gives_back_what_was_imported(scanned, tmp_path):
    imported = own_paper(tmp_path / "own.ris")
    in_tables = {"title", "authors", "year", "venue", "type", "volume", "issue", "pages", "url", "tags"}
    assert imported.authors[1:] == ["Smith, J.A.", "King, Martin, Jr.", "Heat and Health Study Group", "Shade Now"]

    for suffix in (".ris", ".bib", ".json", ".csv", ".xlsx"):
        export_to(out := tmp_path / f"out{suffix}", scanned)
        more = {"editors", "publisher", "abstract"}
        fields = in_tables - {"authors"} if suffix in (".csv", ".xlsx") else in_tables | more
        assert own_paper(out).model_dump(include=fields) == imported.model_dump(include=fields), suffix
        assert own_paper(out).notes[0] == "Ask Bo.", suffix


def test_the_report_names_a_record_that_was_left_out(scanned):
    assert "(Lost, A) has no title" in (scanned.run_dir.path / "evidence.md").read_text("utf-8")


def test_ris_tags_only_the_papers_that_a_reviewer_decided(scanned):
    assert "cluded\n" not in export_ris(scanned)

    own_id = next(packet.paper_id for packet in scanned[Findings].packets if "Paulo" in packet.title)
    own = next(entry for entry in scanned[Screen].scores if entry.paper_id == own_id)
    other = next(entry for entry in scanned[Screen].scores if entry is not own)
    own.by, own.score, other.by, other.score = "reviewer", 1, "reviewer", 2
    records = export_ris(scanned).split("ER  - ")

    assert ["Paulo" in record for record in records if "KW  - excluded" in record] == [True]
    assert ["Paulo" in record for record in records if "KW  - included" in record] == [False]
