"""What becomes of an exception in a phase."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pydantic import ValidationError

from research_assets.engine.mission import Mission
from research_assets.errors import InvalidArtifactError, ResearchError
from research_assets.models.base import now
from research_assets.models.state import PhaseState
from research_assets.store.documents import problems_of


class BugError(ResearchError):
    """An exception that nothing expected."""


@contextmanager
def failures_recorded(mission: Mission, name: str) -> Iterator[None]:
    """Marks the phase as failed, and raises an error whose text holds no secret."""
    try:
        yield
    except Exception as cause:
        error = _as_research_error(mission, name, cause)
        mission.errors.append(error)
        terminal = isinstance(error, InvalidArtifactError | BugError)
        state: PhaseState = "failed_terminal" if terminal else "failed_retryable"
        with suppress(ResearchError):  # The failure may be that nothing can be written.
            with mission.record(name) as record:
                record.state, record.error, record.finished_at = state, str(error), now()
            mission.log(name, state, traceback.format_exc() if isinstance(error, BugError) else str(error))
        raise error from None


def _as_research_error(mission: Mission, name: str, cause: Exception) -> ResearchError:
    if isinstance(cause, ResearchError):
        return cause
    if isinstance(cause, ValidationError):
        return InvalidArtifactError(
            map(mission.settings.redact, problems_of(cause, f"{mission.kind.graph[name].file_name} ({cause.title})"))
        )
    text = mission.settings.redact(f"{type(cause).__name__}: {cause}")
    return BugError(f"{name} hit a bug ({text}). logs/mission.log has the traceback; please report it.")
