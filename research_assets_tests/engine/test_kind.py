import pytest

from research_assets.errors import BadInputError
from research_assets.plugins import BaseTask, Document, Files, MissionKind, Phase, Results
from research_assets.store.run_dir import RunDir


class Notes(Document):
    pass


def phase(name="notes", output=Notes, run=lambda task: None, **options):
    return Phase(name=name, output=output, run=run, **options)


@pytest.mark.parametrize(
    ("phases", "words"),
    [
        ([], "no phase"),
        ([phase("My notes")], "small letters"),
        ([phase("manifest")], "already in use"),
        ([phase(), phase()], "already in use"),
        ([phase(output=dict)], "neither a Document nor Files"),
        ([phase(run=lambda later: None)], "needs later"),
        ([phase("page", Files("page.md")), phase(run=lambda page: None)], "needs page"),
        ([phase(task_fields=("config.colour",))], "reads config.colour"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_fault(phases, words):
    with pytest.raises(BadInputError, match=words):
        MissionKind(name="notes", task_model=BaseTask, phases=phases, result=lambda results: None)


def test_a_task_field_that_a_stored_task_lacks_changes_no_hash():
    stored = {"raw_query": "kettle", "config": {"allow_partial": True}}
    before, after = phase(task_fields=("raw_query",)), phase(task_fields=("raw_query", "config.added"))
    assert before.task_hash(stored) == after.task_hash(stored)
    assert after.task_hash(stored) != after.task_hash(stored | {"config": {"added": 1}})


def test_phases_that_share_a_model_are_told_apart_by_name(tmp_path):
    kind = MissionKind(name="notes", task_model=BaseTask, phases=[phase(), phase("again")], result=lambda results: None)
    for name in ("notes", "again"):
        (tmp_path / f"{name}.json").write_text(Notes(mission_id=name).model_dump_json())
    results = Results(kind, RunDir(tmp_path))
    assert [each.mission_id for each in results.written()] == ["notes", "again"]
    assert (results.of_phase("notes").mission_id, results[Notes].mission_id) == ("notes", "again")
