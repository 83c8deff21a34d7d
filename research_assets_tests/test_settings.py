import pickle

import pytest

from research_assets.errors import BadInputError
from research_assets.settings import Settings, load_settings, reveal, setting_variables

ENV_FILE = '# Für mich\r\nRESEARCH_REGION=de_de \r\nexport TAVILY_API_KEY="invented-key"\r\nRESEARCH_YOUTUBE=False\r\n'


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".env"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_an_env_file_reads_the_same_as_windows_saves_it(env_file, encoding):
    env_file.write_bytes(ENV_FILE.encode(encoding))
    settings = load_settings()
    assert (settings.region, reveal(settings.tavily_api_key), settings.is_on("youtube")) == (
        "de-DE",
        "invented-key",
        False,
    )


def test_the_environment_comes_before_the_env_file(env_file, monkeypatch):
    env_file.write_text("RESEARCH_REGION=de-DE")
    monkeypatch.setenv("RESEARCH_REGION", "fr-FR")
    assert load_settings().region == "fr-FR"


def test_every_wrong_setting_is_named_and_no_value_is_shown(env_file):
    env_file.write_text("RESEARCH_SEARXNG_URL=me:planted@search.example\nRESEARCH_SEARCH_PROVIDERS=tavily,oracle\n")
    with pytest.raises(BadInputError, match=r"(?s)RESEARCH_SEARCH_PROVIDERS.*RESEARCH_SEARXNG_URL") as raised:
        load_settings()
    assert "planted" not in str(raised.value)


def test_a_broken_line_is_named(env_file):
    env_file.write_text("RESEARCH_REGION=de-DE\nthis is no setting\n")
    with pytest.raises(BadInputError, match="line 2"):
        load_settings()


def test_search_falls_back_on_the_keyless_provider_unless_the_order_is_set():
    assert Settings(serpapi_api_key="invented-key").search_chain == ("google", "duckduckgo", "tavily")
    assert Settings(serpapi_api_key="invented-key", search_providers="SearXNG, tavily").search_chain == (
        "searxng",
        "tavily",
    )


def test_keys_passwords_and_alert_urls_are_redacted_also_as_a_url_spells_them():
    settings = Settings(
        serpapi_api_key="key/with+signs", searxng_url="https://me:password@s.example", notify="json://a.example/token"
    )
    assert settings.redact("key%2Fwith%2Bsigns password json://a.example/token") == "*** *** ***"


def test_a_quoted_windows_path_keeps_its_backslashes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text('RESEARCH_HOME="D:\\tools\\research"\n')
    assert setting_variables()["RESEARCH_HOME"] == "D:\\tools\\research"


def test_the_homes_env_file_comes_last(env_file, tmp_path, monkeypatch):
    monkeypatch.delenv("RESEARCH_HOME", raising=False)
    (tmp_path / "home").mkdir()
    (tmp_path / "home/.env").write_text("RESEARCH_REGION=fr-FR\nRESEARCH_YOUTUBE=false\nTAVILY_API_KEY=invented-key\n")
    env_file.write_text("RESEARCH_HOME=home\nresearch_region=de-DE\nOTHER_PROGRAM=1\n")
    monkeypatch.setenv("TAVILY_API_KEY", "")
    settings = load_settings()
    assert (settings.home, settings.region, settings.is_on("youtube")) == (tmp_path / "home", "de-DE", False)
    assert settings.tavily_api_key is None
    assert "OTHER_PROGRAM" not in setting_variables()


def test_a_value_is_taken_literally(env_file):
    env_file.write_text("TAVILY_API_KEY=pa${ss}word\n")
    assert reveal(load_settings().tavily_api_key) == "pa${ss}word"


def test_settings_built_directly_ignore_the_environment(env_file, monkeypatch):
    env_file.write_text("SERPAPI_API_KEY=invented-key")
    monkeypatch.setenv("TAVILY_API_KEY", "invented-key")
    assert Settings(region="de-DE").secrets() == []


def test_loaded_settings_can_be_pickled(env_file):
    env_file.write_text("SERPAPI_API_KEY=invented-key")
    assert reveal(pickle.loads(pickle.dumps(load_settings())).serpapi_api_key) == "invented-key"
