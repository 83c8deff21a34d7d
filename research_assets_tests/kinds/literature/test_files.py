"""Briefs and bibliographies, in and out."""

import pytest

from research_assets.errors import InvalidArtifactError
from research_assets.kinds.literature.reading.brief import read_brief
from research_assets.kinds.literature.reading.imports import read_imports
from research_assets.service.exporting import export_to
from research_assets.service.reading import results_of
from research_assets_tests.support.direct import start
from research_assets_tests.support.library import QUESTION

TITLE = "Street trees cool cities by 50% & more in summer: {CO_2}, $5 and São Paulo"
AUTHORS = ["Müller, Zoë", "Heat and Health Study Group"]


@pytest.mark.parametrize("suffix", [".bib", ".ris"])
def test_an_export_reads_back_whole(settings, tmp_path, suffix):
    (own := tmp_path / "own.csv").write_text(f'title,authors,year\n"{TITLE}","{"; ".join(AUTHORS)}",2020\n', "utf-8")
    ending = start("literature", QUESTION, settings, f"imports={own}")
    export_to(out := tmp_path / f"out{suffix}", results_of(ending.run_dir))

    paper = next(paper for paper in read_imports([str(out)]) if "Paulo" in paper.title)
    assert (paper.title, paper.authors, paper.year) == (TITLE, AUTHORS, 2020)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Title,Year\nLimes,2020\n"),
        ("a.csv", "My export\n\nYEAR;TITLE\r\n\r\n2020; Limes\r\n;\r\n"),
        ("a.txt", "Provider: x\n\nTY - JOUR\r\nT1 - Limes\r\nPY - 2020/01/02/\r\nER -\r\n"),
        ("a.BIB", "% mine\n@Article{k, Title = {{Limes}}, YEAR = 2020}"),
    ],
)
def test_an_import_is_read_however_it_was_saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))

    assert [(paper.title, paper.year) for paper in read_imports([str(tmp_path / name)])] == [("Limes", 2020)]


def test_every_broken_import_is_named(tmp_path):
    files = {"a.ris": "TY  - JOUR\nTI  - Cut", "b.bib": "@article{k, title = {Open", "c.csv": "title,year\n,2020"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    with pytest.raises(InvalidArtifactError) as raised:
        read_imports([str(tmp_path / name) for name in files])
    assert [problem.partition(":")[0] for problem in raised.value.problems] == list(files)


def test_a_brief_gives_its_question_criteria_and_seeds():
    brief = read_brief(
        "# My review\n\nDoes exercise ease depression?\n\n## Include\n- Adults\n\n## Exclude\n- Athletes\n\n"
        "Known papers: doi:10.5555/AB(1)2."
    )

    assert (brief.question, brief.seeds) == ("Does exercise ease depression?", ["10.5555/ab(1)2"])
    assert [(criterion.text, criterion.excludes) for criterion in brief.criteria] == [
        ("Adults", False),
        ("Athletes", True),
    ]
