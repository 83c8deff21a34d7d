import pytest

from research_assets.providers.access import Access
from research_assets_tests.support.servers import Server


@pytest.fixture
def site():
    with Server() as server:
        yield server


@pytest.fixture
def other_site():
    with Server() as server:
        yield server


@pytest.fixture
def access(new_access):
    return new_access(allow_private_hosts=True)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that were asked for. None is really made."""
    asked = []
    monkeypatch.setattr(Access, "wait", lambda _access, seconds: asked.append(seconds))
    return asked
