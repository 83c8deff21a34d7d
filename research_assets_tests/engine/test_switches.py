import json

import pytest

from research_assets.engine.doctor import outlook
from research_assets.engine.validation import problems_in_file
from research_assets.models.diagnosis import Diagnosis
from research_assets.registry import kind_named
from research_assets.settings import Settings, load_settings


def test_any_kinds_switch_is_on_until_its_variable_is_false_and_no_other_value_is_kept(monkeypatch):
    monkeypatch.setenv("RESEARCH_PODCASTS", "off")
    monkeypatch.setenv("RESEARCH_ARCHIVE_TOKEN", "invented-token")
    settings = load_settings()
    assert (settings.is_on("podcasts"), settings.is_on("radio")) == (False, True)
    assert "invented-token" not in settings.model_dump_json()


def test_the_outlook_names_a_kinds_provider_that_is_down():
    states = {"tavily": "ok", "pages": "ok", "arxiv": "ok", "youtube": "warning"}
    diagnoses = [Diagnosis(subject, state, "") for subject, state in states.items()]
    expected = "Expect reports with gaps, until these work: youtube."
    assert outlook(diagnoses, Settings(tavily_api_key="invented-key"), [kind_named("shopping")]) == expected


@pytest.mark.parametrize(
    ("kind", "keys", "unknown"),
    [
        ("literature", {"below": None, "alerted_prices": {}}, []),
        ("literature", {"below": 300, "notify": False}, ["below", "notify"]),
        ("shopping", {"below": 300, "providers": {"youtube": False, "youtub": False}}, ["providers.youtub"]),
    ],
)
def test_a_watch_may_hold_only_its_kinds_keys_and_those_that_earlier_releases_left_empty(tmp_path, kind, keys, unknown):
    (path := tmp_path / "watch.json").write_text(json.dumps({"mission_id": "m", "every": "1d", **keys}))
    assert problems_in_file(kind_named(kind), path) == [f"watch.json: {key}: unknown key" for key in unknown]
