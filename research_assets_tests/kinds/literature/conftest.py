import pytest

from research_assets.settings import Settings
from research_assets_tests.support.direct import without_dagster
from research_assets_tests.support.library import Library
from research_assets_tests.support.servers import Server


@pytest.fixture
def library():
    with Server() as server:
        yield Library(server)


@pytest.fixture
def settings(tmp_path, library):
    with without_dagster():
        yield Settings(home=tmp_path, **library.settings)
