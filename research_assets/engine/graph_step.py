"""A step that graph files can name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from research_assets.models.base import Document, Model


@dataclass(frozen=True, kw_only=True)
class GraphStep:
    run: Callable[..., Any]
    """Takes `step`, `task`, its options, and the artifacts that it needs as a list."""
    output: type[Document] | None
    """None for the report."""
    options: type[Model] = Model
    accepts: tuple[type[Document], ...] = ()
    """The models that it can be given. If there are any, it needs at least one."""
    description: str = ""
