"""A graph of phases, and which of them are out of date. Staleness is by content, all the way down."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce

from research_assets.models.base import Document
from research_assets.store.documents import Json, digest


@dataclass(frozen=True)
class Phase:
    name: str
    """The asset's name, and the stem of its file."""
    code: str
    model: type[Document] | None
    """None for a phase that writes text files for people."""
    needs: tuple[str, ...] = ()
    """The artifacts that it reads, apart from the task."""
    task_fields: tuple[str, ...] = ()
    """The parts of the task that it reads, as dotted paths."""
    code_version: str = "1"
    """Raise it when the same inputs would now give another result."""
    optional: bool = False
    """Its file may rightly be absent."""

    @property
    def file_name(self) -> str:
        return f"{self.name}.json" if self.model else f"{self.name}.md"

    def inputs(self, task: Json, hashes: Mapping[str, str]) -> dict[str, str]:
        """What the phase would read now. It is stale when this differs from what it last read."""
        fields = [reduce(dict.__getitem__, path.split("."), task) for path in self.task_fields]
        return {
            "code": self.code_version,
            "task": digest(fields),
            **{name: hashes.get(name, "") for name in self.needs},
        }


def with_descendants(graph: Iterable[Phase], names: Collection[str]) -> list[str]:
    """The named phases and all that depend on them. `graph` lists each phase after those it needs."""
    reached: list[str] = []
    for phase in graph:
        if phase.name in names or any(need in reached for need in phase.needs):
            reached.append(phase.name)
    return reached
