"""runs/.uploads: files that were brought in through the app. A task names them by path, as it does any file.

They lie outside the run directory, since a mission's id follows from its sources.
"""

import hashlib
import re
import shutil
import time
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from research_assets.errors import BadInputError
from research_assets.store.atomic import content_of, keep_private, write_atomically
from research_assets.store.history import revisions
from research_assets.store.run_dir import TASK_FILE, RunDir, all_missions

MAX_UPLOAD_MB = 50
_FOLDER = ".uploads"
_MAX_STEM_BYTES = 150
_UNUSED_KEPT_S = 24 * 3600
_KEY = re.compile(r"\.uploads[/\\]+([0-9a-f]{16})[/\\]+")
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)\.)', re.IGNORECASE)


def safe_name(name: str) -> str:
    """The last part of the name, as every file system takes it."""
    last = "".join(filter(str.isprintable, " ".join(re.split(r"[/\\]", name)[-1].split())))
    path = PurePosixPath(_NOT_IN_A_NAME.sub("_", last.strip(". ")) or "file")
    return path.stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore") + path.suffix[:20]


def save_upload(runs_dir: Path, name: str, content: bytes) -> Path:
    """The same file always gets the same path, in a folder of its own."""
    name = safe_name(name)
    if not content:
        raise BadInputError(f"{name} is empty.")
    path = runs_dir / _FOLDER / hashlib.sha256(name.encode() + b"/" + content).hexdigest()[:16] / name
    keep_private(runs_dir / _FOLDER)
    write_atomically(path, content)
    return path


def forget_uploads(runs_dir: Path, deleted: RunDir | None = None) -> None:
    """Removes those that no other mission names: the deleted mission's at once, and any other after a day."""
    own = _keys_in([*_tasks_of(deleted), *revisions(deleted, TASK_FILE)]) if deleted else set()
    old = time.time() - _UNUSED_KEPT_S
    if due := [path for path in runs_dir.glob(f"{_FOLDER}/*") if path.name in own or path.stat().st_mtime < old]:
        used = _keys_in(path for other in all_missions(runs_dir) if other != deleted for path in _tasks_of(other))
        for folder in (path for path in due if path.name not in used):
            shutil.rmtree(folder, ignore_errors=True)


def without_upload_folders(text: str, runs_dir: Path) -> str:
    """The text with each upload's name in place of its path."""
    return re.sub(rf"{re.escape(str(runs_dir))}[/\\]{_KEY.pattern}", "", text)


def _tasks_of(run_dir: RunDir) -> list[Path]:
    """The changes that wait come first, so that one which is made meanwhile is not missed."""
    return [*run_dir.path.glob("queue/*.json"), run_dir.path / TASK_FILE]


def _keys_in(files: Iterable[Path]) -> set[str]:
    return {key for path in files for key in _KEY.findall((content_of(path) or b"").decode(errors="replace"))}
