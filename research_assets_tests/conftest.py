import os
from contextlib import ExitStack
from datetime import date

import pytest

from research_assets.providers.access import Access
from research_assets.schema.evidence import Round
from research_assets.settings import Settings
from research_assets.store.evidence import Evidence
from research_assets.store.lease import hold_lease
from research_assets.store.rounds import round_path, save_round
from research_assets.store.run_dir import RunDir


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
