"""What the real models answer from an office's files."""

import pytest

from research_assets import api
from research_assets.kinds.answers.previews import headline_of
from research_assets.providers.encoders.catalog import ANSWERER, EMBEDDER, RERANKER
from research_assets_tests.support.local_models import real_model

FILES = {
    "expenses-2021.md": "# Expenses (2021)\n\n## Mileage\n\nThe mileage rate is 30 cents a kilometre.",
    "expenses-2024.md": (
        "# Expenses (2024)\n\n## Mileage\n\nDrivers may claim 42 cents for each kilometre.\n\n"
        "## Hotels\n\n| City | Nightly limit |\n|---|---|\n| Oslo | 190 euros |\n| Porto | 120 euros |\n\n"
        "## Trains\n\nFirst class is not allowed."
    ),
    "january.md": (
        "# Board meeting, 9 January 2024\n\nProject Osprey is led by Ines Varga. Osprey will ship on 2 April 2024."
    ),
    "march.md": "# Board meeting, 5 March 2024\n\nA supplier is late, so Osprey will now ship on 17 June 2024.",
    "trial.md": (
        "# Standing desks or sitting: a trial\n\n## Methods\n\nWe tested the effect of standing desks on neck pain and "
        "typing speed, compared with sitting.\n\n## Results\n\nTable 2 Neck pain with standing desks and sitting.\n\n"
        "Neck pain was significantly lower with standing desks than with sitting (p = 0.01).\n\n"
        "Typing speed did not differ between the groups (p = 0.64)."
    ),
    "staff.md": (
        "# Staff\n\n## Ines Varga\n\nDesigner. Works from the Porto office. Reports to Karl Odum.\n\n"
        "## Karl Odum\n\nManaging director. Works from the Oslo office."
    ),
}


@pytest.fixture
def ask(tmp_path, monkeypatch):
    for spec in (EMBEDDER, RERANKER, ANSWERER):
        real_model(spec)
    monkeypatch.setenv("RESEARCH_HOME", str(tmp_path / "home"))
    (folder := tmp_path / "office").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return lambda question: api.find_answer(question, folder)


@pytest.mark.parametrize(
    ("question", "answer", "quoted"),
    [
        ("Who does Ines Varga report to?", "Karl Odum", "Reports to Karl Odum"),
        ("What is the hotel limit in Porto?", "120 euros", "Porto | 120 euros"),
        ("whats the most I can claim a night in Porto?", "120 euros", "Porto | 120 euros"),
        ("Who is Ines's boss?", "Karl Odum", "Reports to Karl Odum"),
        ("Can I travel first class by train?", "no", "not allowed"),
        ("Which office does the leader of Project Osprey work from?", "Porto", "Works from the Porto office"),
        ("Which office does Ines Varga's manager work from?", "Oslo", "Works from the Oslo office"),
        ("What was the effect of standing desks on neck pain, compared with sitting?", "decreased", "p = 0.01"),
        ("What was the effect of standing desks on typing speed, compared with sitting?", "no signif", "p = 0.64"),
    ],
)
def test_the_answer_comes_with_its_quote(ask, question, answer, quoted):
    found = ask(question)
    assert answer in found.short_answer.text
    assert quoted in found.short_answer.quote.text
    assert found.disagreeing == []


@pytest.mark.parametrize(
    ("question", "newer", "older"),
    [("What is the mileage rate?", "42", "30"), ("When will Osprey ship?", "17 June 2024", "2 April 2024")],
)
def test_of_documents_that_disagree_the_newer_comes_first(ask, question, newer, older):
    found = ask(question)
    assert newer in found.short_answer.text
    assert [older in each.text for each in found.disagreeing] == [True]
    assert "disagree" in headline_of(found)


def test_dates_disagree_though_only_one_document_is_dated(ask, tmp_path):
    (tmp_path / "office/lease.md").write_text("# Warehouse lease\n\nThe warehouse lease ends on 8 July 2027.")
    (tmp_path / "office/may.md").write_text("# Meeting, 6 May 2024\n\nThe warehouse lease now ends on 1 March 2028.")
    found = ask("When does the warehouse lease end?")
    assert {each.text for each in found.short_answers} == {"8 July 2027", "1 March 2028"}


def test_a_passage_near_the_subject_that_does_not_say_is_no_answer(ask):
    found = ask("Who does Karl Odum report to?")
    assert (found.answered, found.short_answer) == (False, None)


def test_a_general_rule_is_shown_but_gives_no_verdict_on_a_name_that_it_lacks(ask):
    found = ask("Is first class allowed on Eurostar trains?")
    assert (found.answered, found.short_answer, found.passages[0].text) == (True, None, "First class is not allowed.")


def test_an_answer_in_other_words_than_the_questions_is_found(ask, tmp_path):
    (tmp_path / "office/absence.md").write_text("# Absence\n\nIllness must be reported to your team lead by 9:15.")
    assert "9:15" in ask("By when do I have to call in sick?").short_answer.text


def test_a_year_in_a_columns_name_is_not_its_value(ask, tmp_path):
    (tmp_path / "office/costs.csv").write_text("Team,Spend 2024 (EUR)\nDesign,64000\nLegal,91000\n")
    assert ask("what's the design spend?").short_answer.text == "64000"


def test_the_chain_holds_only_the_hops_that_led_to_the_answer(ask):
    assert [hop.name for hop in ask("Which office does the leader of Project Osprey work from?").hops] == ["Ines Varga"]


def test_a_passage_with_an_old_and_a_new_value_does_not_give_the_old_one(ask, tmp_path):
    (tmp_path / "office/desks.md").write_text(
        "# Desks\n\nSince the office opened in 2009, the default desk height has been 72 cm. That was a "
        "reasonable choice for the chairs of that time, which were bought second-hand from a school that was closing "
        "and had very short legs. "
        "But taller desks suit the new chairs. So from this year the default desk height is 75 cm."
    )
    found = ask("What is the default desk height?")
    assert found.answered
    assert "72" not in (found.short_answer.text if found.short_answer else "")


def test_the_part_without_an_answer_is_named(ask):
    found = ask("Who leads Project Osprey, and what is its budget?")
    assert (found.short_answer.text, found.unanswered) == ("Ines Varga", ["what is its budget?"])


def test_a_question_in_another_language_is_told_so(ask):
    found = ask("Wie hoch ist die Kilometerpauschale für Fahrer?")
    assert found.short_answer is None
    assert "another model" in headline_of(found)


def test_a_few_words_from_some_steps_are_not_given_as_the_way_to_do_it(ask, tmp_path):
    steps = "To lock your screen, press Ctrl+L. That works only once a password is set."
    (tmp_path / "office/screen.md").write_text(f"# Screens\n\n{steps}")

    assert ask("Which keys lock my screen?").short_answer.text == "Ctrl+L"
    found = ask("How do I lock my screen?")
    assert found.passages[0].text == steps
    assert found.short_answer is None or found.short_answer.text == found.short_answer.quote.text
