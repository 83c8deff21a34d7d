import pytest

from research_assets_tests.engine.in_process import InProcess


@pytest.fixture
def espresso(tmp_path, monkeypatch):
    return InProcess(tmp_path, monkeypatch)
