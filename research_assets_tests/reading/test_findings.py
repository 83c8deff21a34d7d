import pytest

from research_assets.models.findings import BaseFinding
from research_assets.models.sources import Quote
from research_assets.reading.findings import is_backed, is_verbatim, merge_findings, quote_for, supports
from research_assets.text.quotes import PageText

PASSAGE = "Lockers cost 1250.00 EUR a year. Keys are kept for 30 days by Facilities. Version 3.10 scored 8.7 on 16GB."
MIRROR = "The mirror is at https://mirror.example/files"


def finding(quote, **fields):
    return BaseFinding(quote=Quote(text=quote, source_id="s"), **fields)


@pytest.mark.parametrize(
    "claim",
    ["Facilities keeps keys for 30 days.", "A locker costs 1,250 EUR.", "It scored 8,7.", "The Nook 2 scored 8.7."],
)
def test_a_claim_may_respell_a_figure_and_name_its_subject(claim):
    assert supports(PASSAGE, claim, subject="Nook 2")


@pytest.mark.parametrize(
    "claim",
    [
        "Keys are kept for 90 days.",
        "Lockers cost 250 EUR a year.",
        "Version 3.1 scored 8.7.",
        "Version 3.10 scored 7.8.",
        "Version 3.10 scored 8.7 on 16TB.",
        "Keys are kept for 30 days by Security.",
        "Keys were stolen during renovations.",
        "Keys are kept at www.keys.example",
        "Keys are kept. " * 60,
        "It is.",
        " ",
    ],
)
def test_a_claim_that_adds_to_its_source_is_refused(claim):
    assert not supports(PASSAGE, claim)


def test_the_question_lends_words_but_no_figures():
    question = "Are spare badges kept for 90 days?"
    assert supports(PASSAGE, "Spare badges: 30.", question=question)
    assert not supports(PASSAGE, "Spare badges: 90.", question=question)


@pytest.mark.parametrize(
    ("quote", "is_there"),
    [
        ("45 patients had an insignificant fall of 2.5 points.", True),
        ("In 2019", True),
        ("改善", True),
        ("significant fall", False),
        ("fall of 2", False),
        ("fall of 2.", False),
        ("5 points", False),
        ("5 patients", False),
        ("45  patients", False),
        (" ", False),
    ],
)
def test_a_verbatim_quote_cuts_no_word_or_figure(quote, is_there):
    assert is_verbatim(quote, "In 2019. 45 patients had an insignificant fall of 2.5 points. 显著改善了") is is_there


def test_a_finding_needs_a_quote_that_is_there_and_supports_it():
    def backed(found, source=PASSAGE):
        return is_backed(found, source, subject="", question="How long are keys kept?")

    assert backed(finding("Keys are kept for 30 days", text="30 days"))
    assert backed(finding("Has a pool", status="met"), PageText(b"<li>Has a <b>pool</b></li>", "text/html"))
    assert not backed(finding("Keys are kept for 90 days", text="90 days"))
    assert not backed(finding("Lockers cost 1250.00 EUR a year.", text="30 days"))
    assert not backed(BaseFinding(status="met"))


@pytest.mark.parametrize(("by", "is_kept"), [("local_model", True), ("language_model", False)])
def test_a_language_model_may_not_pass_on_a_link(by, is_kept):
    found = finding(MIRROR, text="https://mirror.example/files", by=by)
    assert is_backed(found, MIRROR, subject="", question="Where is the mirror?") is is_kept


def test_the_quote_is_the_sentence_asked_about_or_else_the_whole_passage():
    passage = "Logs are kept for 30 days. Backups last 30 days. Both are encrypted."
    assert quote_for("30 days", passage, "How long do backups last?") == "Backups last 30 days."
    assert quote_for("Backups are encrypted.", passage, "Are they safe?") == passage


def test_findings_that_disagree_are_a_conflict_with_both_quotes():
    has, lacks = finding("Has a pool", status="met"), finding("No pool", status="not_met")
    assert merge_findings([has, finding("A pool", status="met")]) == has
    assert merge_findings([lacks, has]) == finding("Has a pool", status="unknown", conflict=lacks.quote)
    new, old = finding("55 euros a day", text="55"), finding("40 euros a day", text="40")
    assert merge_findings([new, old]) == finding("55 euros a day", status="unknown", conflict=old.quote)
