"""What code does around the judge's model."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.reading.judge import Verdict, as_input, verdict_on

YES, NO, MAYBE, SILENT = (0, 0.99), (0.99, 0), (0, 0.5), (0, 0)


def judging(is_consistent=True, **chances):
    """A judge that goes by a word in the statement. `_` stands for the bracket before a marked figure."""

    def of(statement):
        return next((said for word, said in chances.items() if word.replace("_", "[") in statement), SILENT)

    def inference(pairs):
        return [of(statement)[:: -1 if "no " in claim and is_consistent else 1] for statement, claim in pairs]

    return SimpleNamespace(inference=inference, nearness=lambda *_: None)


def test_support_counts_only_if_the_claims_denial_is_contradicted():
    assert verdict_on("pool", ["A pool table"], "", judging(is_consistent=False, table=YES)) == Verdict(doubtful=(0,))


@pytest.mark.parametrize(
    ("statement", "chances", "status"),
    [
        ("A heated pool", (0, 0.82), "met"),
        ("A warm pool", (0, 0.82), "unknown"),
        ("A warm pool", (0, 0.92), "met"),
        ("A warm lido", (0, 0.92), "unknown"),
        ("A warm lido", (0, 0.96), "met"),
        ("A cold pool", (0.92, 0), "unknown"),
        ("A cold pool", (0.96, 0), "not_met"),
    ],
)
def test_the_fewer_of_the_claims_words_the_surer_the_judge_must_be(statement, chances, status):
    assert verdict_on("heated pool", [statement], "", judging(A=chances)).status == status


def test_both_sides_are_heard():
    models = judging(Indoor=YES, No=NO, maybe=MAYBE)
    assert verdict_on("pool", ["Big rooms", "Indoor pool"], "", models) == Verdict("met", 1, by="local_model")
    assert verdict_on("pool", ["No pool", "Indoor pool"], "", models) == Verdict("unknown", 1, 0, "local_model")
    assert verdict_on("pool", ["Big rooms", "A pool, maybe"], "", models) == Verdict(doubtful=(1,))


@pytest.mark.parametrize(
    ("chances", "status"),
    [({"_13": YES}, "met"), ({"_22": YES}, "not_met"), ({"_13": YES, "_22": YES}, "unknown"), ({"_22": NO}, "unknown")],
)
def test_code_compares_the_figure_that_the_judge_chooses(chances, status):
    assert verdict_on("under 7 kg", ["It is 13 lb, and holds 22 kg."], "", judging(**chances)).status == status


def test_a_pages_own_brackets_mark_no_figure():
    assert verdict_on("under 7 kg", ["[22 stars] at 5 kg"], "", judging(_22=YES)).status == "unknown"


def test_the_model_sees_no_name_and_no_figure_to_compare():
    assert as_input("The Slate 3 outdoes the Slate Max at [2 kg].", "under 7 kg", "Alto Slate 3") == (
        "The ITEM outdoes the ITEM Max at [2 kg].",
        "ITEM: under [2 kg]",
    )
    assert as_input("Alto Wireless Buds", "wireless", "Alto Wireless Buds")[0] == "ITEM Wireless ITEM"


@pytest.mark.parametrize(
    ("claim", "statement", "status"),
    [
        ("free parking", "Free parking", "met"),
        ("steam wand", "Steam wand: yes", "met"),
        ("steam wand", "Steam wand: no", "not_met"),
        ("16GB RAM", "RAM: 8 GB", "not_met"),
        ("16GB RAM", "Storage: 512 GB", "unknown"),
        ("parking", "No parking", "unknown"),
    ],
)
def test_without_the_model_only_the_very_words_settle_a_claim(claim, statement, status):
    assert verdict_on(claim, [statement], "", None).status == status


TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(["7", "kg", "-", "under", "[", "a", ",", " ", "1.2"])).map(
    "".join
)


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(TEXTS, st.lists(TEXTS, max_size=3), TEXTS)
def test_any_text_gives_a_verdict_that_points_at_a_statement_or_is_unknown(claim, statements, subject):
    verdict = verdict_on(claim, statements, subject, judging(a=YES, k=NO))
    assert verdict.index in range(len(statements)) or (verdict.status, verdict.index) == ("unknown", None)


@pytest.mark.parametrize(
    ("claim", "statement", "status"),
    [
        ("unlimited message history", "Unlimited messaging for all", "unknown"),
        ("unlimited message history", "Unlimited messages, and a month of history", "unknown"),
        ("unlimited message history", "Messaging is unlimited.", "unknown"),
        ("unlimited photo storage", "Unlimited photo uploads", "unknown"),
        ("calls for at least 12 people", "Unlimited calls", "unknown"),
        ("unlimited message history", "Unlimited searchable history", "met"),
        ("unlimited message history on some plan", "Message history: unlimited", "met"),
    ],
)
def test_unlimited_counts_only_for_the_noun_that_is_asked_about(claim, statement, status):
    assert verdict_on(claim, [statement], "", judging(_Unlimited=YES, _unlimited=YES)).status == status
