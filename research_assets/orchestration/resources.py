"""How assets reach their mission: a resource that holds it, and the IO manager that stores its artifacts."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from research_assets.engine.commit import commit
from research_assets.engine.execution import Outcome, load_input
from research_assets.engine.mission import Mission
from research_assets.errors import ResearchError
from research_assets.orchestration.runs import mission_of_run


class MissionResource(dg.ConfigurableResource[Mission]):
    """The mission of the run's partition. It has no config: options are in task.json, and keys in the environment."""

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Mission]:
        assert context.instance is not None
        assert context.run is not None
        with mission_of_run(context.instance, context.run) as mission:
            yield mission


class ArtifactIOManager(dg.ConfigurableIOManager):
    """Validated JSON in the run directory, replaced atomically."""

    mission: dg.ResourceDependency[Mission]

    def handle_output(self, context: dg.OutputContext, obj: Outcome) -> None:
        with as_step_failure():
            commit(self.mission, obj)

    def load_input(self, context: dg.InputContext) -> object:
        with as_step_failure():
            return load_input(self.mission, context.asset_key.path[-1])


_mission = MissionResource()
RESOURCES = {"mission": _mission, "io_manager": ArtifactIOManager(mission=_mission)}


@contextmanager
def as_step_failure() -> Iterator[None]:
    """So that the UI shows the sentence and not a traceback."""
    try:
        yield
    except ResearchError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
