import pytest

from research_assets.settings import Settings
from research_assets_tests.support.library import Library
from research_assets_tests.support.servers import Server
from research_assets_tests.web.front_support import App, runs_in_process


@pytest.fixture
def app(tmp_path):
    with runs_in_process(), Server() as server:
        yield App(Settings(home=tmp_path, region="en-US", **Library(server).settings))
