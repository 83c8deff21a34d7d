"""Runs missions through the service, but their phases one after another and without Dagster, which is slow to start."""

import json
from contextlib import contextmanager
from unittest.mock import patch

from research_assets.engine.commit import materialize
from research_assets.engine.creation import task_for_query
from research_assets.errors import ResearchError
from research_assets.registry import kind_named
from research_assets.service import running

WITHOUT_DAGSTER = "TEST_WITHOUT_DAGSTER"
"""Set for a preloaded command that is to run in this way."""


@contextmanager
def without_dagster():
    def run_assets(mission, _job_name, phases):
        try:
            for name in phases:
                materialize(mission, name)
        except ResearchError:
            return False
        return True

    with patch("research_assets.orchestration.running.run_assets", run_assets):
        yield


def start(kind, query, settings, *assignments, mission_id=None):
    task = task_for_query(kind_named(kind) if isinstance(kind, str) else kind, query, settings, assignments, mission_id)
    return running.run(running.create(task, settings), settings)


def ask(question, settings, *sources, also=()):
    sources = list(map(str, sources))
    return start("answers", question, settings.knowing(sources), f"sources={json.dumps(sources)}", *also)
