"""A phase's context, for tests that call its work directly."""

from research_assets.engine.results import Results
from research_assets.engine.step import Step
from research_assets.models.base import now
from research_assets.models.evidence import Providers, Round
from research_assets.models.task import BaseTask


def step_with(access, at=None, **providers):
    at, task = at or now(), BaseTask(mission_id="m", raw_query="limes")
    round_ = Round(mission_id="m", number=1, today=at.date(), created_at=at, scope=[])
    return Step("phase", task, access, Providers(**providers), round_, Results(None, access.evidence.lease.run_dir))
