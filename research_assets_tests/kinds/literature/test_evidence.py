"""Full texts, the evidence table and the answer, with a reader that answers by pattern."""

import json
import re
import shutil

import pytest

from research_assets.engine.claims import verify
from research_assets.errors import BadInputError
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.providers import arxiv
from research_assets.kinds.literature.reading.studies import DESIGN, SIZE, front_matter, study_answers
from research_assets.kinds.literature.reading.verdicts import research_answers
from research_assets.providers.encoders.catalog import ANSWER_KINDS
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.excerpts import Excerpt
from research_assets.service.exporting import export_to
from research_assets.service.reading import results_of
from research_assets.service.running import RunOptions, run
from research_assets_tests.kinds.literature.test_scan import scan
from research_assets_tests.support.documents import pdf_writer, saved
from research_assets_tests.support.library import QUESTION, SENSORS
from research_assets_tests.support.servers import Response
from research_assets_tests.support.services import CompatibleModel, stand_in_web

LIMIT = "One limitation is that every sensor hung in the shade."
PROSE = "The loggers were checked each week against a reference in the yard of the institute. " * 60
JATS = f"""<article><front><article-meta><title-group><article-title>{SENSORS}</article-title></title-group>
</article-meta></front><body><sec><title>Methods</title><p>{PROSE}</p></sec>
<sec><title>Discussion</title><p>{LIMIT}</p></sec></body></article>"""
PATTERNS = {
    "What was the study design?": {"value": r"sensor study|prospective cohort|meta-analysis|(two )?randomised trials?"},
    "How many took part?": {"value": r"212|\b30\b|one hundred|12 years"},
    "What did the study find?": {"value": "street trees cool the air|crowns kept streets"},
    "What limitations do the authors state?": {"value": "every sensor hung"},
    QUESTION: {"difference": "cooler|reduced|cools a whole|warmer", "yes": "So they do"},
    f"{QUESTION} decreased": {"yes": "cooler|reduced|cools a whole", "no": "warmer"},
    f"{QUESTION} increased": {"no": "cooler|reduced|cools a whole", "yes": "warmer"},
    "How many degrees do street trees cool cities in summer?": {"value": r"1\.\d degrees"},
}


@pytest.fixture(autouse=True)
def read(monkeypatch):
    """Every text and question that the reader was given."""

    def answer(text, question):
        asked.append((text, question))
        found = ((kind, re.search(pattern, text)) for kind, pattern in PATTERNS.get(question, {}).items())
        kind, match = next(((kind, match) for kind, match in found if match), ("not said", None))
        first, last = (len(text[: at + 1].split()) - 1 for at in (match.start(), match.end() - 1)) if match else (0, 0)
        return [*(float(each == kind) for each in ANSWER_KINDS), first, last, 1.0]

    asked = []
    monkeypatch.setattr(LocalModels, "answers", lambda _self, pairs: [answer(*pair) for pair in pairs])
    return asked


@pytest.fixture
def europe_pmc(library):
    records = [
        {"doi": "10.5555/INVENTED.1", "pmcid": "PMC1", "isOpenAccess": "Y"},
        {"doi": "10.5555/invented.2", "pmcid": "PMC2", "isOpenAccess": "N"},
    ]
    routes = library.server.routes
    routes["/europepmc/search"] = Response.of_json({"hitCount": 2, "resultList": {"result": records}})
    routes["/europepmc/PMC1/fullTextXML"] = Response(body=JATS, content_type="application/xml")
    return library.server


def packet(mission, title=SENSORS):
    return next(each for each in mission.read("evidence") if each["title"].startswith(title))


def pdf_of(title):
    return saved(pdf_writer([(50, 750, title, 14), (50, 700, "We hung sensors on lamp posts.")], [(50, 700, LIMIT)]))


def test_an_open_full_text_fills_what_the_abstract_leaves_open_in_every_export(settings, europe_pmc, tmp_path):
    ending, mission = scan(settings)

    found = packet(mission)
    assert (ending.status, found["read"], found["method"]) == ("done", "full text", "sensor study")
    assert (found["limitations"], packet(mission, "Tree canopy")["limitations"]) == ([LIMIT], [])
    assert found["key_finding"] == "We conclude that street trees cool the air most where their crowns meet."
    assert packet(mission, "Tree canopy")["read"] == "abstract"
    assert "/europepmc/PMC2/fullTextXML" not in europe_pmc.paths
    assert not verify(results_of(ending.run_dir), support=True).faults
    for name in ("list.csv", "list.bib", "list.ris", "list.json"):
        export_to(tmp_path / name, results_of(ending.run_dir))
        assert all(words in (tmp_path / name).read_text() for words in (LIMIT, "full text")), name
    cell = re.search(r'<td><a class="plain" href="#(\w+)" title="[^"]*" data-claim="\w+">212<', page(mission))
    assert f'<article id="{cell[1]}">' in page(mission)


def page(mission):
    return (mission.path / "report.html").read_text()


def test_the_report_opens_with_the_count_of_answers_and_leaves_out_a_retracted_paper(settings):
    _, mission = scan(settings)

    tallies = {tally["answer"]: tally for tally in mission.read("summary")["tallies"]}
    assert packet(mission, "One street tree")["paper_id"] not in tallies["decreased"]["papers"]
    assert (tallies["decreased"]["reviews"], tallies["decreased"]["sizes"]) == (1, [212])
    opening = (mission.path / "evidence.md").read_text().partition("\n## ")[0]
    for words in ("found a decrease; 1 found an increase", "0.4 degrees warmer", "disagree", "not a meta-analysis"):
        assert words in opening


def test_a_question_of_fact_gets_each_papers_value(settings):
    _, mission = scan(settings, question="How many degrees do street trees cool cities in summer?")

    assert {tally["answer"] for tally in mission.read("summary")["tallies"]} == {"1.8 degrees", "1.1 degrees"}


def test_a_paper_that_gives_the_figure_is_listed_however_unlike_the_question_it_is(settings, tmp_path):
    (own := tmp_path / "own.ris").write_text(
        "TY  - JOUR\nTI  - Ledgers of a municipal nursery\nAB  - We read invoices for seed, twine and wages. "
        "In summer, street trees cool cities by 1.4 degrees.\nER  - \n"
    )
    _, mission = scan(settings, f"imports={own}", question="How many degrees do street trees cool cities in summer?")

    assert "1.4 degrees" in {tally["answer"] for tally in mission.read("summary")["tallies"]}
    [entry] = [each for each in mission.read("screen")["scores"] if each["title"].startswith("Ledgers")]
    assert (entry["score"], "It gives a figure" in entry["reason"]) == (3, True)


@pytest.mark.parametrize(
    ("abstract", "body", "said"),
    [
        ("Aim: To see if trees made streets cooler. Results: It was windy.", "Introduction", []),
        ("Aim: To see if trees help. Results: It was windy.", "Discussion", []),
        ("Aim: To see if trees help. Results: It was windy.", "Results", ["increased"]),
        ("We hung sensors in 2020.Streets were cooler.", "Results", ["decreased"]),
        ("Aim: To see. Results: Streets were cooler. So they do.", "Results", ["decreased"]),
    ],
)
def test_only_a_papers_own_findings_answer_the_question(abstract, body, said):
    said_there = Excerpt("Under street trees, the cities were warmer in summer.", body)
    passages = [*front_matter(Paper(title="Limes", abstract=abstract)), said_there]
    assert [each.text for each in research_answers(QUESTION, passages, LocalModels())] == said


@pytest.mark.parametrize(
    ("abstract", "said"),
    [
        ("We enrolled 30 walkers (12 women and 18 men).", ["30"]),
        ("We enrolled 30 walkers aged between 18 and 65.", ["30"]),
        ("We enrolled 30 walkers and 28 cyclists.", []),
        ("We enrolled one hundred walkers.", ["one hundred"]),
        ("We enrolled one hundred one walkers.", []),
        ("Only 30 walkers completed the summer.", []),
        ("We enrolled walkers of 12 years or older.", []),
    ],
)
def test_one_groups_size_is_not_the_number_studied(abstract, said):
    passages = front_matter(Paper(title="Limes", abstract=abstract))
    assert [each.text for each in study_answers(SIZE.question, passages, LocalModels())] == said


@pytest.mark.parametrize(
    ("abstract", "said"),
    [
        ("The ELM study was published in 2002: a randomised trial in 30 towns. Councils should plant limes.", []),
        ("Ash et al. ran a randomised trial in 30 towns.", []),
        ("A recent randomised trial had 30 towns. We followed a prospective cohort.", ["prospective cohort"]),
        ("This review covers limes. A single randomised trial found them cool.", []),
        ("Comments on the article Limes: a randomised trial.", []),
        ("So far, randomised trials show that limes cool.", []),
        ("Limes were tested in two randomised trials.", ["two randomised trials"]),
        ("We ran a randomised trial by the method of Ash et al.", ["randomised trial"]),
        ("We review the charts of a randomised trial.", ["randomised trial"]),
        ("Recently published work was pooled in a meta-analysis by our team.", ["meta-analysis"]),
    ],
)
def test_a_papers_design_and_size_are_its_own(abstract, said):
    passages = front_matter(Paper(title="Limes", abstract=abstract))

    assert [each.text for each in study_answers(DESIGN.question, passages, LocalModels())] == said
    assert study_answers(SIZE.question, passages, LocalModels()) == []


def test_europe_pmc_is_not_asked_if_it_is_neither_a_source_nor_named(settings, monkeypatch):
    monkeypatch.setattr("research_assets.kinds.literature.providers.europe_pmc._service", pytest.fail)
    ending, mission = scan(settings.model_copy(update={"europepmc_url": None}), "top=1")

    assert (ending.status, packet(mission)["read"]) == ("done", "abstract")


def test_a_resume_reads_no_cell_again(settings, europe_pmc, read):
    ending, mission = scan(settings)
    before = {(text, question) for text, question in read if question == QUESTION}
    read.clear()
    with mission.editing("screen") as screen:
        next(entry for entry in screen["scores"] if entry["title"] == SENSORS)["score"] = 2

    assert "columns" in run(RunOptions(ending.run_dir), settings).ran
    assert before
    assert not before.intersection(read)
    assert europe_pmc.paths.count("/europepmc/PMC1/fullTextXML") == 1


def test_a_language_models_write_up_keeps_only_what_its_quote_says(settings, library):
    def write(text):
        papers = [paper for paper in json.loads(text).get("papers", ()) if "quote" in paper]
        said = [{"paper_id": p["paper_id"], "text": text} for p in papers[:1] for text in (p["quote"], "It fell by 9.")]
        return {"sentences": said, "queries": [{"text": "street trees", "kind": "keyword", "criterion": None}]}

    model = CompatibleModel(library.server, write)
    _, mission = scan(settings.model_copy(update={"llm_url": model.url, "llm_model": model.MODEL}))

    (kept,) = mission.read("summary")["prose"]
    assert kept["text"] == kept["quote"]["text"]
    assert "said what its quote does not" in mission.read("summary")["gaps"][0]["reason"]
    assert "It fell by 9" not in page(mission)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Response(body=f"<h1>{SENSORS}</h1><p>{PROSE}</p>"), ""),
        (Response(body=f"<h1>{SENSORS}</h1><p>{PROSE[:900]}</p>"), "little more than the abstract"),
        (Response(body=f"<h1>Our journals</h1><p>{PROSE}</p>"), "another title"),
        (Response(403), "refused access"),
    ],
)
def test_an_open_location_counts_only_if_it_holds_the_paper(settings, library, reply, reason):
    library.changed["W1"] = {"open_access": {"oa_url": f"{library.server.url}/copy"}}
    library.server.routes["/copy"] = reply
    ending, mission = scan(settings.model_copy(update={"allow_private_hosts": True}), "top=1")

    (text,) = mission.read("full_texts")["papers"]
    assert (ending.status, bool(text["source"])) == ("done", not reason)
    assert reason in text["reason"]


def test_an_articles_preprint_is_fetched_from_arxivs_host_for_programs(new_access):
    number = arxiv.number_of(Paper(title="Limes", doi="10.5555/x", also_known_as=["10.48550/arxiv.2001.00042"]))
    with stand_in_web() as web:
        web.routes["export.arxiv.org/pdf/2001.00042"] = Response(body=pdf_of("Limes"), content_type="application/pdf")
        entry = arxiv.full_text(access := new_access(), number)
    assert access.evidence.body(entry).startswith(b"%PDF-")


def test_own_pdfs_are_matched_by_title_or_doi_also_when_added_later_and_outlive_their_folder(settings, tmp_path):
    (folder := tmp_path / "my papers").mkdir()
    (folder / "a.PDF").write_bytes(pdf_of(SENSORS.upper()))
    (folder / "tax.pdf").write_bytes(pdf_of("Your tax return for the past year"))
    (folder / "broken.pdf").write_bytes(b"%PDF-")
    ending, mission = scan(settings, f"pdfs={folder}")

    assert (packet(mission)["read"], packet(mission)["limitations"]) == ("full text", [LIMIT])
    assert {gap["what"] for gap in mission.read("full_texts")["gaps"]} == {"Your file tax.pdf", "Your file broken.pdf"}
    (folder / "b.pdf").write_bytes(pdf_of("Accepted manuscript, doi:10.5555/invented.2"))
    run(RunOptions(ending.run_dir), settings)
    assert packet(mission, "Tree canopy")["read"] == "full text"
    shutil.rmtree(folder)
    run(RunOptions(ending.run_dir, refresh="refresh"), settings)
    assert packet(mission)["read"] == "full text"


def test_a_missing_folder_of_pdfs_is_refused(settings, tmp_path):
    with pytest.raises(BadInputError, match="nowhere is not a file or a folder"):
        scan(settings, f"pdfs={tmp_path / 'nowhere'}")


def test_europe_pmc_is_not_told_of_an_imported_record(settings, library, tmp_path):
    (own := tmp_path / "own.ris").write_text(
        "TY  - JOUR\nTI  - Street trees cool my town\nDO  - 10.5555/mine\nER  - \n"
    )
    scan(settings, f"imports={own}")

    (asked,) = [str(request.query) for request in library.server.requests if request.path == "/europepmc/search"]
    assert "invented" in asked
    assert "mine" not in asked


@pytest.mark.parametrize(
    ("question", "finding", "said"),
    [
        ("Do trees make streets cooler than awnings?", "Streets were cooler with limes than with oaks.", []),
        ("Do trees make streets cooler than awnings?", "Streets were cooler with trees than awnings.", ["yes"]),
        ("Do trees lower the risk of heat stroke?", "Streets were cooler, and sunburn was rarer.", []),
        ("Do trees lower the risk of heat stroke in cities?", "It was cooler, with less heat stroke.", ["yes"]),
    ],
)
def test_another_comparison_or_risk_does_not_answer_the_question(monkeypatch, question, finding, said):
    monkeypatch.setitem(PATTERNS, question, {"yes": "cooler"})
    monkeypatch.setitem(PATTERNS, "What was it compared with?", {"value": "awnings"})
    passages = front_matter(Paper(title="Limes", abstract=f"Aim: To see. Results: {finding}"))
    assert [each.text for each in research_answers(question, passages, LocalModels())] == said


@pytest.mark.parametrize(
    ("treatment", "question"),
    [("shade", "Does shade make streets cooler?"), ("trees", "Do trees make streets cooler than limes?")],
)
def test_a_question_on_a_papers_other_arm_is_not_put_with_its_own_treatment(monkeypatch, treatment, question):
    monkeypatch.setitem(PATTERNS, "What was the intervention?", {"value": "shade|trees|Limes"})
    monkeypatch.setitem(PATTERNS, "What was it compared with?", {"value": "limes"})
    for asked in (question, question.replace(treatment, "Limes"), f"Is Limes one of the {treatment}?"):
        monkeypatch.setitem(PATTERNS, asked, {"yes": "cooler"})
    abstract = f"Aim: To see. Conclusions: Streets were cooler with {treatment} than with limes."

    [found] = research_answers(question, front_matter(Paper(title="Limes", abstract=abstract)), LocalModels())
    assert found.question == question
