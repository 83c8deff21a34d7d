"""decisions.json: scores given one at a time, which the next run moves into screen.json.

The file has its own lock, not the lease, so that screening goes on while the scan runs.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from research_assets.models.base import Model
from research_assets.store.atomic import explained, write_atomically
from research_assets.store.documents import serialised
from research_assets.store.lease import brief_lock
from research_assets.store.run_dir import RunDir

DECISIONS_FILE = "decisions.json"


class Decisions(Model):
    scores: dict[str, Annotated[int, Field(ge=0, le=3)]] = {}  # noqa: RUF012
    """By paper id, oldest first."""


def pending_scores(run_dir: RunDir) -> dict[str, int]:
    with changing_scores(run_dir) as scores:
        return scores


@contextmanager
def changing_scores(run_dir: RunDir) -> Iterator[dict[str, int]]:
    path = run_dir.path / DECISIONS_FILE
    with brief_lock(run_dir.locks / "decisions"):
        before = (run_dir.read_if_present(DECISIONS_FILE, Decisions) or Decisions()).scores
        scores = dict(before)
        yield scores
        if not scores:
            with explained(path):
                path.unlink(missing_ok=True)
        elif list(scores.items()) != list(before.items()):
            write_atomically(path, serialised(Decisions(scores=scores), DECISIONS_FILE))
