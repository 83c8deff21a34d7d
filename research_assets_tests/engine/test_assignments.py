import pytest

from research_assets.engine.assignments import assigned
from research_assets.errors import BadInputError
from research_assets.schema import Task


@pytest.mark.parametrize(
    ("assignment", "result"),
    [
        ("budget_max=300", {"parsed": {"budget_max": 300}}),
        ("parsed.budget_max=null", {"parsed": {"budget_max": None}}),
        ("Allow-Partial = False", {"config": {"allow_partial": False}}),
        ("weights.fit=0.5", {"config": {"weights": {"fit": 0.5}}}),
        ("topic=1984", {"parsed": {"topic": "1984"}}),
        ("location=Paris, Texas", {"parsed": {"location": "Paris, Texas"}}),
        ("start_date=2027-07-01", {"parsed": {"start_date": "2027-07-01"}}),
        ("constraints=pool, 24", {"parsed": {"constraints": ["pool", "24"]}}),
        ('constraints=["hot, dry"]', {"parsed": {"constraints": ["hot, dry"]}}),
        ("constraints=", {"parsed": {"constraints": []}}),
        ("child_ages=4,9", {"parsed": {"child_ages": [4, 9]}}),
        ("searches.prices={name} a=b", {"searches": {"prices": ["{name} a=b"]}}),
    ],
)
def test_a_value_takes_the_type_of_its_field(assignment, result):
    assert assigned(Task, {}, [assignment]) == result


@pytest.mark.parametrize(
    ("assignment", "words"),
    [("budget_max", "KEY=VALUE"), ("budget_mx=3", "Did you mean budget_"), ("mission_id=other", "no field")],
)
def test_a_wrong_assignment_is_refused_with_a_hint(assignment, words):
    with pytest.raises(BadInputError, match=words):
        assigned(Task, {}, [assignment])
