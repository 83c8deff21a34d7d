import pytest

from research_assets import schema
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.why_not import answers
from research_assets_tests.support import artifacts as build


@pytest.fixture
def ask(monkeypatch):
    def decision(name, reason):
        return schema.Decision(phase="candidates", kind="candidate", name=name, reason=reason)

    inputs = build.report_inputs(
        candidates=build.candidate_list(
            build.candidate("Alba"), build.candidate("Brisa", aliases=["Brisa del Mar"], researched=False)
        ),
        ranking=build.ranking(build.entry("Alba", 1), build.entry("Brisa", 2, why_not="It costs more.")),
        manifest=schema.Manifest(
            **build.HEADER, kept=[decision("Duna", "listed")], dropped=[decision("Casa Elba", "it is a place")]
        ),
    )
    monkeypatch.setattr(ReportInputs, "of", lambda _: inputs)
    return lambda name: answers(None, name)


@pytest.mark.parametrize(
    ("typed", "name", "opening"),
    [
        ("alba", "Alba", "It is the pick."),
        ("Brisa del Mar", "Brisa", "It is no. 2 of 2. It costs more. The lists put it too far behind"),
        (" ELBA ", "Casa Elba", "It was not compared: it is a place."),
        ("Duna", "Duna", "You dropped it."),
    ],
)
def test_every_listed_name_has_an_answer(ask, typed, name, opening):
    assert {each: answer[: len(opening)] for each, answer in ask(typed).items()} == {name: opening}


@pytest.mark.parametrize("typed", ["Zafiro", " "])
def test_a_name_that_nothing_listed_is_refused_with_the_way_to_add_it(ask, typed):
    with pytest.raises(BadInputError, match="research add"):
        ask(typed)
