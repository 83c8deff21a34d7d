import pytest

from research_assets.errors import InvalidArtifactError
from research_assets.schema import CandidateList, Task
from research_assets.store.documents import as_json, content_hash, read_document, serialised, validated
from research_assets_tests.support import artifacts as a


def test_every_offending_path_is_named():
    data = as_json(a.candidate_list(a.candidate("Alba")))
    data["candidates"] += [{"name": " ", "confidence": "1", "colour": "red"}, {"urls": ["javascript:alert(1)"]}]
    with pytest.raises(InvalidArtifactError) as raised:
        validated(data, CandidateList, "candidates.json")
    paths = {problem.split(": ")[1].removeprefix("candidates") for problem in raised.value.problems}
    assert paths == {"[1].name", "[1].confidence", "[1].colour", "[2].name", "[2].urls[0]"}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{\n  "a": 1\n  "b": 2}', "line 3, column 3"),
        (b'{"a": 1, "a": 2}', "appears twice"),
        (b"[]", "one JSON object"),
        (b'{"schema_version": 2, "novel": 1}', "upgrade"),
        (b'{\n"a": "caf\xe9"}', "line 2 is not UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_an_unusable_file_gets_one_problem_that_names_the_cause(tmp_path, content, words):
    (tmp_path / "task.json").write_bytes(content)
    with pytest.raises(InvalidArtifactError) as raised:
        read_document(tmp_path / "task.json", Task)
    [problem] = raised.value.problems
    assert words in problem


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_reads_the_same_as_windows_saves_it(tmp_path, encoding):
    task = a.task("hotel in Málaga under 200 €")
    (tmp_path / "task.json").write_bytes(serialised(task, "task.json").decode().replace("\n", "\r\n").encode(encoding))
    assert read_document(tmp_path / "task.json", Task) == task


def test_the_content_hash_ignores_only_the_time_of_writing():
    rewritten = a.task().model_copy(update={"created_at": a.days_ago(3)})
    assert content_hash(as_json(rewritten)) == content_hash(as_json(a.task()))
    assert content_hash(as_json(a.task())) != content_hash(as_json(a.task(budget_max=201)))
