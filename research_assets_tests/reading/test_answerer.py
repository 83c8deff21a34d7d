from unittest.mock import Mock

import pytest

from research_assets.providers.encoders.catalog import ANSWER_KINDS
from research_assets.reading.answerer import ShortAnswer, read
from research_assets.reading.excerpts import Excerpt

SAME = "no significant difference"


@pytest.mark.parametrize(
    ("tests", "is_kept"),
    [
        ("(p = 0.07)", True),
        ("(P > .05)", True),
        ("(p = 0.01 for pain, p = 0.3 for sleep)", True),
        ("", True),
        ("(p = 0.04)", False),
        ("(P < 0.05)", False),
        ("(p-value ≤ .001)", False),
    ],
)
def test_no_difference_is_not_said_against_the_p_values(tests, is_kept):
    models = Mock(answers=lambda _: [[*(float(kind == SAME) for kind in ANSWER_KINDS), 0, 0, 1]])
    [answer] = read("Did it help?", [(0, Excerpt(f"The means were 4.6 and 4.0 {tests}."))], models)
    assert (answer.kind, answer.chance) == (SAME, is_kept)


@pytest.mark.parametrize(("other", "agrees"), [("7", True), ("seven", True), ("8", False), ("eight times", False)])
def test_a_number_in_words_agrees_with_its_digits(other, agrees):
    assert ShortAnswer(0, Excerpt(""), "value", "seven times", 1, "How often?").agrees_with(other) is agrees
