import pytest

from research_assets.errors import BadInputError
from research_assets.settings import load_settings
from research_assets_tests.support.servers import Response


@pytest.mark.parametrize(
    "name",
    ["SEARCH_PROVIDERS", "SEARXNG_URL", "LLM_URL", "REGION", "YOUTUBE", "ALLOW_PRIVATE_HOSTS", "REQUEST_TIMEOUT_S"],
)
def test_a_wrong_value_is_refused_by_its_variables_name(name, monkeypatch):
    monkeypatch.setenv("RESEARCH_LLM_MODEL", "invented")
    monkeypatch.setenv(f"RESEARCH_{name}", "?")
    with pytest.raises(BadInputError, match=f"RESEARCH_{name}:"):
        load_settings().is_on("youtube")


def test_a_broker_needs_a_database(monkeypatch):
    monkeypatch.setenv("RESEARCH_BROKER_URL", "redis://broker.example")
    with pytest.raises(BadInputError, match="needs RESEARCH_DATABASE_URL"):
        load_settings()
    monkeypatch.setenv("RESEARCH_DATABASE_URL", "postgresql://database.example")
    assert load_settings().broker_url


def test_the_home_says_where_missions_are(research, mission, tmp_path):
    assert len(research.json("list")) == 1
    research.environment["RESEARCH_HOME"] = str(tmp_path / "another")
    assert research.json("list") == []


def test_keys_and_model_names_reach_their_providers_and_an_alert_url_turns_alerts_on(research, web):
    web.proxy.routes["*"] = Response(400)
    keys = ("TAVILY_API_KEY", "SERPAPI_API_KEY", "PERPLEXITY_API_KEY", "RESEARCH_LLM_API_KEY")
    names = (*keys, "RESEARCH_PERPLEXITY_MODEL", "RESEARCH_LLM_MODEL")
    values = {name: f"invented-{number}-value" for number, name in enumerate(names)}
    research.environment |= values | {"RESEARCH_SEARCH_PROVIDERS": "tavily,google"}
    research("doctor", code=None)
    research.environment |= {"RESEARCH_LLM_URL": "https://llm.example/v1", "RESEARCH_NOTIFY": "json://alerts.example"}
    checks = research.json("doctor", code=None)["checks"]

    assert [name for name, value in values.items() if value not in str(web.proxy.requests)] == []
    assert next(check["state"] for check in checks if check["subject"] == "alerts") != "off"
