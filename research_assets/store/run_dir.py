"""Where a mission's files are, and finding a mission by what the user typed."""

import re
from dataclasses import dataclass
from pathlib import Path

from research_assets.errors import BadInputError
from research_assets.models.base import MISSION_ID_PATTERN
from research_assets.store.documents import M, read_document

TASK_FILE = "task.json"


@dataclass(frozen=True)
class RunDir:
    path: Path

    @classmethod
    def of(cls, runs_dir: Path, mission_id: str) -> "RunDir":
        """The only way from an id or a partition key to a path, so that none can leave `runs_dir`."""
        if not is_mission_id(mission_id):
            raise BadInputError(
                f"{mission_id[:120]!r} is not a mission id. Use up to 100 letters, digits, hyphens and underscores, "
                "starting with a letter or digit."
            )
        return cls(runs_dir / mission_id)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def evidence(self) -> Path:
        return self.path / "evidence"

    @property
    def history(self) -> Path:
        return self.path / "history"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def locks(self) -> Path:
        return self.path / ".locks"

    def exists(self) -> bool:
        return (self.path / TASK_FILE).is_file()

    def read(self, file_name: str, model: type[M]) -> M:
        return read_document(self.path / file_name, model)

    def read_if_present(self, file_name: str, model: type[M]) -> M | None:
        return self.read(file_name, model) if (self.path / file_name).exists() else None


def is_mission_id(text: str) -> bool:
    return re.fullmatch(MISSION_ID_PATTERN, text) is not None


def all_missions(runs_dir: Path) -> list[RunDir]:
    folders = sorted(runs_dir.iterdir(), key=lambda path: path.name) if runs_dir.is_dir() else []
    return [run for run in map(RunDir, folders) if is_mission_id(run.name) and run.exists()]


def find_mission(runs_dir: Path, wanted: str) -> RunDir:
    """By id, else by a unique prefix of one, else as a run directory."""
    if is_mission_id(wanted):
        if (exact := RunDir.of(runs_dir, wanted)).exists():
            return exact
        matches = [run for run in map(RunDir, sorted(runs_dir.glob(f"{wanted}*"))) if run.exists()]
        if len(matches) == 1:
            return matches[0]
        if matches:
            names = ", ".join(run.name for run in matches[:8]) + (", ..." if len(matches) > 8 else "")
            raise BadInputError(f"{wanted!r} fits {len(matches)} missions: {names}. Give more of the id.")
    try:
        if wanted and (given := RunDir(Path(wanted).resolve())).exists():
            return given
    except (OSError, ValueError):
        pass  # Too long or otherwise no path at all.
    similar = [run.name for run in all_missions(runs_dir) if wanted and wanted.lower() in run.name.lower()]
    hint = f"Did you mean {' or '.join(similar[:3])}?" if similar else "`research list` shows those there are."
    raise BadInputError(f"There is no mission {wanted[:120]!r} in {runs_dir}. {hint}")
