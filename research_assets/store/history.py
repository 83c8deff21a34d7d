"""history/: earlier revisions of the artifacts, numbered, for people and ordinary tools."""

from pathlib import Path

from research_assets.store.lease import Lease
from research_assets.store.run_dir import RunDir

REVISIONS_KEPT = 20


def revisions(run_dir: RunDir, file_name: str) -> list[Path]:
    """Oldest first."""
    name = Path(file_name)
    numbered = run_dir.history.glob(f"{name.stem}.*{name.suffix}")
    return sorted((path for path in numbered if path.suffixes[0][1:].isdecimal()), key=_number)


def archive(lease: Lease, file_name: str, content: bytes) -> None:
    earlier = revisions(lease.run_dir, file_name)
    if earlier and earlier[-1].read_bytes() == content:
        return
    name, number = Path(file_name), _number(earlier[-1]) + 1 if earlier else 1
    lease.write(lease.run_dir.history / f"{name.stem}.{number:04}{name.suffix}", content)
    for path in earlier[: 1 - REVISIONS_KEPT]:
        lease.remove(path)


def _number(path: Path) -> int:
    return int(path.suffixes[0][1:])
