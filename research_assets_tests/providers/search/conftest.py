import pytest

from research_assets.providers.access import Access
from research_assets_tests.support.servers import Proxy


@pytest.fixture(scope="module")
def proxy():
    with Proxy() as server:
        yield server


@pytest.fixture
def web(proxy, monkeypatch):
    """Answers for every provider's real host."""
    proxy.routes.clear()
    proxy.requests.clear()
    for name, value in proxy.environment.items():
        monkeypatch.setenv(name, value)
    return proxy


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that were asked for. None is really made."""
    asked = []
    monkeypatch.setattr(Access, "wait", lambda _access, seconds: asked.append(seconds))
    return asked
