import pytest

from research_assets.engine.claims import verify
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.models.task import Criterion
from research_assets.kinds.literature.reading.criteria import alternatives_of, findings_on
from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.service.exporting import export_to
from research_assets.service.reading import results_of
from research_assets_tests.kinds.literature.test_scan import scan, titles
from research_assets_tests.support.judges import Credulous, Doubting
from research_assets_tests.support.library import QUESTION
from research_assets_tests.support.local_models import real_model


def finding(text, title, abstract, models, *, excludes=False):
    criterion = Criterion(id="c1", text=text, excludes=excludes)
    return findings_on(Paper(title=title, abstract=abstract), [criterion], models)[0]


@pytest.mark.parametrize(
    ("text", "excludes", "claims"),
    [
        ("Editorials, letters and case reports", True, ["editorials", "letters", "case reports"]),
        ("Yoga or Tai Chi (any style)", False, ["yoga", "tai chi"]),
        ("Randomised and blinded", False, ["randomised and blinded"]),
        ("Patients with gout and diabetes", True, ["patients with gout and diabetes"]),
    ],
)
def test_only_a_list_of_alternatives_is_read_item_by_item(text, excludes, claims):
    assert alternatives_of(Criterion(id="c1", text=text, excludes=excludes)) == claims


@pytest.mark.parametrize(
    ("text", "title", "status"),
    [
        ("Children", "Yoga for children with asthma", "met"),
        ("Children", "Yoga for children and adults", "unknown"),
        ("Children", "Yoga for parents of children with asthma", "unknown"),
        ("Randomised trials", "Yoga: a non-randomised trial", "unknown"),
        ("Reviews", "Peer-reviewed yoga", "unknown"),
        ("Reviews", "Yoga injuries: a chart review", "unknown"),
        ("Reviews and meta-analyses", "Yoga: a systematic review and meta-analysis", "met"),
    ],
)
def test_a_title_meets_what_it_names_unless_it_widens_or_denies_that(text, title, status):
    assert finding(text, title, None, Doubting(), excludes=True).status == status


def test_some_of_an_exclusions_words_exclude_nothing_whatever_the_judge_says():
    abstract = "This study followed a fixed protocol."
    assert finding("Study protocols", "A cooling protocol", abstract, Credulous(), excludes=True).status == "unknown"


@pytest.mark.parametrize(
    ("text", "excludes", "title", "abstract"),
    [
        ("Drug trials", True, "Talking therapy v. usual care", None),
        ("Reviews", True, "Backs after yoga", "We did a retrospective review of 80 charts."),
        ("Adults with asthma", False, "Yoga for patients with asthma", None),
        ("Randomised trials", False, "Yoga", "Background: Randomised trials are few. Methods: We asked 9 teachers."),
        ("Randomised trials", False, "Yoga", "A randomised trial of yoga was published in 2002."),
        ("Treatment lasts at least 12 weeks", False, "Yoga", "Pain was assessed by post at 6 months."),
    ],
)
def test_words_about_something_else_settle_nothing_whatever_the_judge_says(text, excludes, title, abstract):
    assert finding(text, title, abstract, Credulous(), excludes=excludes).status == "unknown"


@pytest.mark.parametrize(("lasted", "status"), [("1 year", "met"), ("8 weeks", "not_met")])
def test_a_duration_is_compared_in_any_unit(lasted, status):
    real_model(JUDGE)
    said = f"The treatment lasted {lasted}."
    found = finding("Treatment lasts at least 12 weeks", "Yoga", f"Backs often hurt. {said}", LocalModels())
    assert (found.status, found.quote.text) == (status, said)


def test_a_paper_that_meets_an_exclusion_is_excluded_for_it_everywhere(settings, tmp_path):
    real_model(JUDGE)
    brief = (
        f"{QUESTION}\n\nInclude:\n- Air temperature was measured\n\nExclude:\n- Reviews and meta-analyses\n- Deserts"
    )
    ending, mission = scan(settings, question=brief)

    scores = mission.read("screen")["scores"]
    (excluded,) = [entry for entry in scores if entry["excluded_by"] == "c2"]
    assert (excluded["score"], excluded["title"][-35:]) == (0, "a meta-analysis of 64 field studies")
    assert excluded["reason"].startswith("Ruled out: Reviews and meta-analyses. It says “")
    assert excluded["title"] not in titles(mission)
    assert not [entry for entry in scores if entry["excluded_by"] == "c3"]
    met = [e for e in scores if e["score"] >= 2 and e["findings"] and e["findings"][0]["status"] == "met"]
    assert mission.read("coverage")["criteria"][0]["papers"] == len(met) > 0
    assert "Ruled out: Reviews and meta-analyses" in (mission.path / "evidence.md").read_text()
    checked = verify(results_of(ending.run_dir), support=True)
    assert not checked.faults
    with mission.editing("screen") as screen:
        screen["scores"][scores.index(met[0])]["findings"][0]["quote"]["text"] = "Ice."
    assert "does not have this sentence" in verify(results_of(ending.run_dir)).failed[0]
    export_to(tmp_path / "all.ris", results_of(ending.run_dir))
    assert "by builtin: Ruled out: Reviews and meta-analyses" in (tmp_path / "all.ris").read_text()
