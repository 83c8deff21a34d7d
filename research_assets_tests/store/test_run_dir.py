import pytest

from research_assets.errors import BadInputError
from research_assets.store.run_dir import RunDir, find_mission


@pytest.mark.parametrize(
    "key", ["", ".", "..", "../other", "a/b", "/other", "a\\b", "C:other", "a\n", "a\0", "-a", "é", "a" * 101]
)
def test_no_id_or_partition_key_leaves_the_runs_directory(tmp_path, key):
    with pytest.raises(BadInputError, match="not a mission id"):
        RunDir.of(tmp_path, key)


@pytest.fixture
def runs(tmp_path):
    for name in ("tea", "tea-pot", "tent"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "task.json").touch()
    return tmp_path


def test_a_mission_is_found_by_id_then_prefix_then_directory(runs):
    found = [find_mission(runs, wanted).name for wanted in ("tea", "tea-", str(runs / "tent"))]
    assert found == ["tea", "tea-pot", "tent"]


@pytest.mark.parametrize(("wanted", "words"), [("te", "fits 3"), ("*", "no mission"), ("x" * 300, "no mission")])
def test_an_ambiguous_or_unknown_mission_is_refused(runs, wanted, words):
    with pytest.raises(BadInputError, match=words):
        find_mission(runs, wanted)
