"""A mission's artifacts together with its kind's whole declaration, for the engine and the layers above it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import Files
from research_assets.engine.results import Results
from research_assets.rendering.tables import Table


@dataclass(frozen=True)
class MissionResults(Results):
    kind: MissionKind[Any]

    @property
    def files(self) -> list[Path]:
        """The last phase's files for people that exist, a page before any other."""
        written = [phase for phase in self.kind.phases if isinstance(phase.output, Files)]
        names = written[-1].file_names if written else ()
        paths = (self.run_dir.path / name for name in sorted(names, key=lambda name: not name.endswith(".html")))
        return [path for path in paths if path.exists()]

    def row_names(self) -> list[str]:
        """The whole name of each row of `table`."""
        return [next((cell for cell in row if isinstance(cell, str)), "") for row in self.table().rows]

    def table(self) -> Table:
        """What `export` writes."""
        return self.kind.export(self) if self.kind.export else self.kind.result(self).table
