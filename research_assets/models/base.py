"""What every model shares."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

SCHEMA_VERSION = 1
DEFAULT_KIND = "shopping"
"""The kind of a mission whose files name none. Its assets and jobs have no prefix."""
MISSION_ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$"

Timestamp = Annotated[AwareDatetime, AfterValidator(lambda moment: moment.astimezone(UTC))]
Amount = Annotated[float, Field(ge=0, le=1e12)]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0)]
Name = Annotated[str, Field(min_length=1, max_length=300, pattern=r"\S")]


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Model(BaseModel):
    """No unknown keys, no coerced types, no NaN."""

    # Deferred, so that a command pays only for the models it uses.
    model_config = ConfigDict(
        strict=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )


class Document(Model):
    """A JSON file of the run directory."""

    schema_version: Literal[1] = 1
    """The format version."""
    mission_id: Annotated[str, Field(pattern=MISSION_ID_PATTERN)]
    """The name of the run directory, and the Dagster partition key."""
    created_at: Timestamp = Field(default_factory=now)
    """When this revision was written, in UTC."""
