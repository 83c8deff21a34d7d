import gc
import os
import re
import tempfile
from contextlib import ExitStack
from datetime import date

# It reads the environment once. That must not happen in a test that has turned the models off.
import huggingface_hub.constants  # noqa: F401
import pytest

from research_assets.models.evidence import Round
from research_assets.providers.access import Access
from research_assets.settings import Settings
from research_assets.store.evidence import Evidence
from research_assets.store.lease import hold_lease
from research_assets.store.rounds import round_path, save_round
from research_assets.store.run_dir import RunDir
from research_assets_tests.support import loopback_only, shortcuts
from research_assets_tests.support.command import Research
from research_assets_tests.support.direct import WITHOUT_DAGSTER
from research_assets_tests.support.preloaded import preloaded_command
from research_assets_tests.support.servers import Proxy
from research_assets_tests.support.shop_web import QUERY, ShopWeb

loopback_only.install()
shortcuts.install()
# The developer's own settings and keys take no part.
for name in [name for name in os.environ if re.match(r"RESEARCH_|DAGSTER_|.*_API_KEY$", name)]:
    del os.environ[name]
# A watch keeps its settings there.
_state = tempfile.TemporaryDirectory()
os.environ["XDG_STATE_HOME"] = _state.name

# These take longest. Starting them first keeps every worker busy to the end.
SLOW_FILES = ("test_ui.py", "test_app.py", "test_unreliable_machine.py", "test_cluster.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (item.path.name not in SLOW_FILES, item.path.parent.name != "cli"))


def pytest_collection_finish():
    # Otherwise each full collection walks every imported module and every test again.
    gc.freeze()


@pytest.fixture(autouse=True)
def dagster_where_it_matters(request, monkeypatch):
    """Its events are half of a small mission's time. Shared missions and cold commands always go through it."""
    if not any(map(request.node.get_closest_marker, ("slow", "dagster"))):
        monkeypatch.setenv(WITHOUT_DAGSTER, "1")


@pytest.fixture
def web():
    with Proxy() as proxy:
        yield ShopWeb(proxy)


@pytest.fixture(scope="session")
def preloaded():
    with preloaded_command() as executable:
        yield executable


@pytest.fixture
def research(tmp_path, web, preloaded):
    return Research(tmp_path / "home", web.environment, preloaded)


@pytest.fixture(scope="session")
def finished_elsewhere(tmp_path_factory, preloaded):
    with Proxy() as proxy:
        research = Research(tmp_path_factory.mktemp("elsewhere"), ShopWeb(proxy).environment, preloaded)
        return research.run(QUERY, "--id", "espresso")


@pytest.fixture
def mission(research, finished_elsewhere):
    """A finished mission on `web`. Copying one is quicker than running one."""
    return research.adopt(finished_elsewhere)


@pytest.fixture
def run_dir(tmp_path):
    return RunDir.of(tmp_path / "runs", "mission")


@pytest.fixture
def new_access(tmp_path, run_dir):
    """Each call starts another run in round 1 of the same mission, with the given settings."""
    with ExitStack() as stack:

        def start(*, replaying=False, max_paid_calls=30, **settings):
            stack.close()
            lease = stack.enter_context(hold_lease(run_dir, os.urandom(4).hex()))
            if not round_path(run_dir, 1).exists():
                save_round(lease, Round(mission_id=run_dir.name, number=1, today=date(2027, 3, 10), scope=[]))
            chosen = Settings(home=tmp_path, **settings)
            return Access(chosen, Evidence(lease, 1, replaying=replaying, secrets=chosen.secrets()), max_paid_calls)

        yield start
