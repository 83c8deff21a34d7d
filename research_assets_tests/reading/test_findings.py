import pytest

from research_assets.models.findings import BaseFinding
from research_assets.models.sources import Quote
from research_assets.reading.findings import in_units_of, is_verbatim, merge_findings, quote_for, supports
from research_assets_tests.support.judges import Credulous, Doubting

PASSAGE = "Lockers cost 1250.00 EUR a year. Keys are kept for 30 days by Facilities. Version 3.10 scored 8.7 on 16GB."
MIRROR = "The mirror is at https://mirror.example/files"


def finding(quote, **fields):
    return BaseFinding(quote=Quote(text=quote, source_id="s"), **fields)


@pytest.mark.parametrize(
    "claim",
    ["Facilities keeps keys for 30 days.", "A locker costs 1,250 EUR.", "It scored 8,7.", "The Nook 2 scored 8.7."],
)
def test_a_claim_may_respell_a_figure_and_name_its_subject(claim):
    assert supports(PASSAGE, claim, Credulous(), subject="Nook 2")


@pytest.mark.parametrize(
    "claim",
    [
        "Keys are kept for 90 days.",
        "Lockers cost 250 EUR a year.",
        "Version 3.1 scored 8.7.",
        "Version 3.10 scored 7.8.",
        "Version 3.10 scored 8.7 on 16TB.",
        "Keys are kept for 30 days by Security.",
        "Keys are kept at www.keys.example",
        "Keys are kept and " * 20,
        " ",
    ],
)
def test_a_claim_that_adds_to_its_source_is_refused(claim):
    assert not supports(PASSAGE, claim, Credulous())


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


@pytest.mark.parametrize("models", [None, Doubting()])
def test_without_the_judges_word_only_a_sources_own_sentences_are_supported(models):
    assert supports(PASSAGE, "Keys are kept for 30 days by Facilities.", models)
    assert not supports(PASSAGE, "Keys are kept for 30 days by Facilities. Keys are kept.", models)


def test_a_figure_counts_only_in_the_passage_that_the_judge_read():
    class ReadsKeys(Credulous):
        def inference(self, pairs):
            return [(0.0, float("Keys" in statement)) for statement, _ in pairs]

    source = f"Keys are kept for 30 days. {'The hall is swept often. ' * 30}Post is held for 90 days."
    assert supports(source, "We keep keys for 30 days.", ReadsKeys())
    assert not supports(source, "We keep keys for 90 days.", ReadsKeys())


def test_a_converted_figure_reaches_the_judge_in_the_sources_unit():
    source = "The lease runs for 36 months."
    assert in_units_of(source, "It lasts three years.") == "It lasts 36 months."
    assert in_units_of(source, "It lasts two years.") is None


def test_a_link_is_passed_on_only_where_allowed_and_as_the_source_has_it():
    assert supports(MIRROR, "See https://mirror.example/files.", Credulous(), may_link=True)
    assert not supports(MIRROR, "See https://mirror.example/other.", Credulous(), may_link=True)
    assert not supports(MIRROR, MIRROR, Credulous())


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
