"""decisions.json: scores given one at a time, which the next run moves into screen.json.

The file has its own lock, not the lease, so that screening goes on while the scan runs.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from research_assets.engine.results import Results
from research_assets.engine.stored import ledger_of, revision_as
from research_assets.kinds.literature.models import Score, Screen
from research_assets.models.base import Model
from research_assets.store.atomic import explained, write_atomically
from research_assets.store.documents import serialised
from research_assets.store.lease import brief_lock
from research_assets.store.run_dir import RunDir

DECISIONS_FILE = "decisions.json"
BY_A_REVIEWER = "A reviewer decided."


class Decisions(Model):
    scores: dict[str, Annotated[int, Field(ge=0, le=3)]] = {}  # noqa: RUF012
    """By paper id, oldest first."""


def pending_scores(run_dir: RunDir) -> dict[str, int]:
    if not (run_dir.path / DECISIONS_FILE).exists():
        return {}
    with changing_scores(run_dir) as scores:
        return scores


def unrecorded_scores(results: Results) -> dict[str, Score]:
    """The decisions that no run has taken in, by paper id: those typed into screen.json, then those of the app."""
    # In this order, since a run writes screen.json before it empties the other file.
    pending, screened = pending_scores(results.run_dir), results.get(Screen)
    if screened is None:
        return {}
    record = ledger_of(results.run_dir).phases.get("screen")
    # While a run replaces the file, the ledger is ahead of it.
    written = revision_as(results.run_dir, record.written, Screen) if record and not record.replacing else None
    before = {entry.paper_id: entry for entry in (written or screened).scores}
    entries = as_a_reviewers(screened.model_copy(deep=True), written or screened).scores
    typed = {e.paper_id: e for e in entries if e.by == "reviewer" and e != before.get(e.paper_id)}
    return typed | {e.paper_id: decided(e, pending[e.paper_id]) for e in entries if e.paper_id in pending}


def decided(entry: Score, score: int) -> Score:
    reason = entry.reason if (entry.score, entry.by) == (score, "reviewer") else BY_A_REVIEWER
    return entry.model_copy(update={"score": score, "by": "reviewer", "reason": reason})


def as_a_reviewers(screened: Screen, before: Screen, _edits: object = None) -> Screen:
    """Marks each changed score as a reviewer's. The judge's reason no longer explains it."""
    earlier = {entry.paper_id: entry for entry in before.scores}
    for entry in screened.scores:
        old = earlier.get(entry.paper_id)
        if old and (old.score, old.by) != (entry.score, entry.by):
            entry.by = "reviewer"
            entry.reason = BY_A_REVIEWER if entry.reason == old.reason else entry.reason
        entry.reason = entry.reason or BY_A_REVIEWER
    return screened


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
