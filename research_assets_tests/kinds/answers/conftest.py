import pytest

from research_assets.settings import Settings
from research_assets_tests.support.direct import without_dagster


@pytest.fixture
def settings(tmp_path):
    with without_dagster():
        yield Settings(home=tmp_path / "home", search_providers="searxng")
