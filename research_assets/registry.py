"""The kinds of mission: those built in, and those that packages register. Each is loaded when first needed."""

import logging
from functools import cache
from pkgutil import resolve_name
from typing import Any

from research_assets.engine.kind import MissionKind
from research_assets.engine.stored import kind_name_of
from research_assets.errors import BadInputError
from research_assets.store.run_dir import RunDir

ENTRY_POINT_GROUP = "research_assets.kinds"

_BUILT_IN = {name: f"research_assets.kinds.{name}.kind:KIND" for name in ("shopping", "literature")}

logger = logging.getLogger(__name__)


@cache
def kind_named(name: str) -> MissionKind[Any]:
    if (target := _BUILT_IN.get(name) or _plug_ins().get(name)) is None:
        raise BadInputError(
            f"There is no kind of mission {name[:80]!r}. Install the package that has it, "
            f"or use one of these: {', '.join(_BUILT_IN | _plug_ins())}."
        )
    try:
        kind = resolve_name(target)
    except Exception as error:
        raise BadInputError(f"The kind {name} cannot be loaded from {target}: {error}") from error
    if not isinstance(kind, MissionKind) or kind.name != name:
        raise BadInputError(f"{target} must be a MissionKind with the name of its entry point, {name!r}.")
    return kind


def kind_of(run_dir: RunDir) -> MissionKind[Any]:
    return kind_named(kind_name_of(run_dir))


def all_kinds() -> list[MissionKind[Any]]:
    """A broken plug-in is left out with a warning, so that it stops no other kind."""
    kinds = [kind_named(name) for name in _BUILT_IN]
    for name in sorted(_plug_ins().keys() - _BUILT_IN.keys()):
        try:
            kinds.append(kind_named(name))
        except BadInputError as error:
            logger.warning("%s", error)
    return kinds


def _plug_ins() -> dict[str, str]:
    # Imported here, as it is slow and the built-in kinds do not need it.
    from importlib.metadata import entry_points

    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)}
