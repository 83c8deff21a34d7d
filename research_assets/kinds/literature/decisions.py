"""decisions.json: votes given one at a time, which the next run moves into screen.json.

The file has its own lock, not the lease, so that screening goes on while the scan runs.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from research_assets.engine.results import Results
from research_assets.engine.stored import ledger_of, revision_as
from research_assets.kinds.literature.models.judgements import MAX_NOTE_CHARS, Grade, Score, Screen, Vote
from research_assets.models.base import Model
from research_assets.store.atomic import explained, write_atomically
from research_assets.store.documents import Json, serialised
from research_assets.store.lease import brief_lock
from research_assets.store.run_dir import RunDir

DECISIONS_FILE = "decisions.json"
BY_A_REVIEWER, BY_AN_AGENT = "A reviewer decided.", "An agent decided."


class PendingVote(Vote):
    paper_id: str
    replaces_unnamed: bool = False
    """Whether the reviewer claims the decision that was made without a name."""


class Decisions(Model):
    votes: list[PendingVote] = []  # noqa: RUF012
    """Oldest first. A changed vote is here twice, so that the change can be undone."""
    scores: dict[str, Grade] = {}  # noqa: RUF012
    """By paper id, as earlier releases stored them."""


@contextmanager
def changing_votes(run_dir: RunDir) -> Iterator[list[PendingVote]]:
    path = run_dir.path / DECISIONS_FILE
    with brief_lock(run_dir.locks / "decisions"):
        stored = run_dir.read_if_present(DECISIONS_FILE, Decisions) or Decisions()
        before = [*(PendingVote(paper_id=key, score=score) for key, score in stored.scores.items()), *stored.votes]
        yield (votes := list(before))
        if not votes:
            with explained(path):
                path.unlink(missing_ok=True)
        elif votes != before:
            write_atomically(path, serialised(Decisions(votes=votes), DECISIONS_FILE))


def pending_votes(run_dir: RunDir) -> list[PendingVote]:
    if not (run_dir.path / DECISIONS_FILE).exists():
        return []
    with changing_votes(run_dir) as votes:
        return votes


def unrecorded_scores(results: Results) -> dict[str, Score]:
    """The decisions that no run has taken in, by paper id: those typed into screen.json, then those of the app."""
    # In this order, since a run writes screen.json before it empties the other file.
    pending, screened = pending_votes(results.run_dir), results.get(Screen)
    if screened is None:
        return {}
    record = ledger_of(results.run_dir).phases.get("screen")
    # While a run replaces the file, the ledger is ahead of it.
    written = revision_as(results.run_dir, record.written, Screen) if record and not record.replacing else None
    before = {entry.paper_id: entry for entry in (written or screened).scores}
    entries = {e.paper_id: e for e in as_a_reviewers(screened.model_copy(deep=True), written or screened).scores}
    return {key: e for key, e in entries.items() if e.is_decided and e != before.get(key)} | voted(entries, pending)


def voted(entries: Mapping[str, Score], votes: Iterable[PendingVote]) -> dict[str, Score]:
    """The entries that the votes change, in the order of each one's first vote."""
    changed: dict[str, Score] = {}
    turn = max((entry.turn or 0 for entry in entries.values()), default=0)
    for vote in (vote for vote in votes if vote.paper_id in entries):
        entry = changed.get(vote.paper_id, entries[vote.paper_id])
        replaced = {vote.name, ""} if vote.replaces_unnamed else {vote.name}
        own = Vote(**vote.model_dump(include=set(Vote.model_fields)))
        changed[vote.paper_id] = entry = _decided(entry, [*(v for v in entry.votes if v.name not in replaced), own])
        if entry.turn is None:
            entry.turn = turn = turn + 1
    return changed


def _decided(entry: Score, votes: list[Vote]) -> Score:
    """The entry as its votes decide it. A paper stays in until a conflict is settled."""
    counted = [vote for vote in votes if not vote.name] or votes
    entry = entry.model_copy(update={"votes": votes, "by": "reviewer"})
    entry.score = 2 if entry.is_conflict else min(vote.score for vote in counted)
    entry.excluded_by = next((vote.excluded_by for vote in counted if vote.excluded_by and entry.score < 2), None)
    notes = " ".join(f"{vote.name}: " * bool(vote.name) + vote.note for vote in counted if vote.note)
    entry.reason = f"The reviewers disagree. {notes}".strip() if entry.is_conflict else notes or BY_A_REVIEWER
    return entry


def as_a_reviewers(screened: Screen, before: Screen, _edits: object = None) -> Screen:
    """Marks each changed score as a reviewer's, unless an agent signed it. The judge's reasons no longer explain it."""
    earlier = {entry.paper_id: entry for entry in before.scores}
    for place, entry in enumerate(screened.scores):
        old = earlier.get(entry.paper_id)
        if entry.votes and entry.votes != (old.votes if old else []):
            screened.scores[place] = _decided(entry, entry.votes)
            continue
        if old and (old.score, old.by) != (entry.score, entry.by):
            is_agents = entry.by == "agent" and (old.by != "agent" or entry.reason != old.reason)
            entry.by = "agent" if is_agents else "reviewer"
            entry.reason = "" if entry.reason == old.reason else entry.reason
            entry.excluded_by = None if entry.score >= 2 else entry.excluded_by
            if entry.votes and not is_agents:
                agreed = Vote(score=entry.score, excluded_by=entry.excluded_by, note=entry.reason[:MAX_NOTE_CHARS])
                entry.votes = [*(vote for vote in entry.votes if vote.name), agreed]
        entry.reason = entry.reason or (BY_AN_AGENT if entry.by == "agent" else BY_A_REVIEWER)
    return screened


def as_an_agents(written: Json, before: Json) -> Json:
    """Signs the scores that an agent added or changed. The file is validated afterwards, so it may hold anything."""

    def entries(data: Json) -> list[Json]:
        scores = data.get("scores")
        return [entry for entry in scores if isinstance(entry, dict)] if isinstance(scores, list) else []

    earlier = {str(entry.get("paper_id")): entry for entry in entries(before)}
    for entry in entries(written):
        old = earlier.get(str(entry.get("paper_id")), {})
        if any(entry.get(key) != old.get(key) for key in ("score", "by", "reason")):
            reason = entry.get("reason")
            # A new reason tells its change from a person's change to the same entry.
            is_new = reason and reason != old.get("reason")
            entry.update(by="agent", reason=reason if is_new else f"An agent scored it {entry.get('score')}.")
        entry["votes"] = old.get("votes", [])
    return written
