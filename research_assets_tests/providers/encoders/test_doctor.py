import pytest

from research_assets.cli.doctor import UnhealthyError, run_doctor
from research_assets.providers.encoders.catalog import MODELS, MULTILINGUAL
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.settings import load_settings


@pytest.fixture
def downloaded(monkeypatch, tmp_path):
    """The models that the doctor allows to be downloaded. No provider is tried."""
    specs = []
    monkeypatch.setenv("RESEARCH_HOME", str(tmp_path))
    monkeypatch.setenv("RESEARCH_REGION", "en-GB")
    monkeypatch.setattr("research_assets.cli.doctor.settings_for_dagster", load_settings)
    monkeypatch.setattr("research_assets.service.doctor.examine", lambda *_: [])
    monkeypatch.setattr("research_assets.cli.doctor.outlook", lambda *_: "")
    monkeypatch.setattr(
        "research_assets.providers.encoders.encoder.Encoder", lambda spec, download: download and specs.append(spec)
    )
    return specs


def test_the_doctor_downloads_only_when_asked_and_only_for_the_regions_language(downloaded, monkeypatch):
    run_doctor(as_json=False, download=False)
    assert downloaded == []
    run_doctor(as_json=False, download=True)
    assert set(MODELS) - set(downloaded) == {MULTILINGUAL}
    monkeypatch.setenv("RESEARCH_REGION", "de-DE")
    run_doctor(as_json=False, download=True)
    assert MULTILINGUAL in downloaded


def test_a_missing_model_fails_the_doctor_only_if_it_was_to_be_downloaded(downloaded, monkeypatch, capsys):
    def missing(spec, download):
        raise ModelUnavailableError(f"{spec.title} is not there.")

    monkeypatch.setattr("research_assets.providers.encoders.encoder.Encoder", missing)
    run_doctor(as_json=True, download=False)
    assert "research doctor --download" in capsys.readouterr().out
    with pytest.raises(UnhealthyError, match="Not every model"):
        run_doctor(as_json=True, download=True)
