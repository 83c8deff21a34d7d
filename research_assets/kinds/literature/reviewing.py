"""Screening one paper at a time. The order learns from each decision, with no run."""

from collections.abc import Mapping

from research_assets.engine.results import Results
from research_assets.engine.screening import Check, Decision, Item, Progress, Row, Standing
from research_assets.errors import BadInputError
from research_assets.kinds.literature.decisions import BY_A_REVIEWER, PendingVote, changing_votes, pending_votes, voted
from research_assets.kinds.literature.models.evidence import Findings
from research_assets.kinds.literature.models.judgements import (
    MAX_NAME_CHARS,
    MAX_NOTE_CHARS,
    CriterionFinding,
    Score,
    Screen,
    Vote,
)
from research_assets.kinds.literature.models.papers import Expanded, Pool
from research_assets.kinds.literature.models.task import Criterion, ScanTask
from research_assets.kinds.literature.phases.eligibility import stated_criteria
from research_assets.kinds.literature.phases.flow import JUDGES, exclusion_reasons
from research_assets.kinds.literature.phases.judge import best_first
from research_assets.kinds.literature.phases.judging import judge_with, learnt_probabilities
from research_assets.kinds.literature.phases.progress import found_in_turn, progress_of
from research_assets.kinds.literature.pools import papers_of
from research_assets.kinds.literature.previews import progress_in_words
from research_assets.kinds.literature.reading.abstracts import marked_sections
from research_assets.kinds.literature.reading.criteria import findings_on
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.rendering.wording import capitalized, listed
from research_assets.settings import Settings
from research_assets.text.folding import fold


class Reviewing:
    def __init__(self, results: Results, settings: Settings) -> None:
        task, pools = results[ScanTask], (results[Pool].papers, results[Expanded].papers)
        self._task, self._run_dir, self._papers = task, results.run_dir, papers_of(results)
        self._stored = {e.paper_id: e for e in results[Screen].scores if e.paper_id in self._papers}
        self._models = None if task.config.sample_web else LocalModels(cache_dir=settings.cache_dir, may_download=False)
        self._judge = judge_with(self._models, task, *pools)
        self._criteria = stated_criteria(task)
        self._findings = {key: entry.findings for key, entry in self._stored.items() if entry.findings}
        packets = findings.packets if (findings := results.get(Findings)) else []
        self._warnings = {packet.paper_id: packet.verification.warning.upper() for packet in packets}
        self.reasons: Mapping[str, str] = exclusion_reasons(task)

    def progress(self, reviewer: str = "", search: str = "") -> Progress:
        pending = pending_votes(self._run_dir)
        entries = self._entries(pending)
        given = {key: entry.score for key, entry in entries.items() if entry.by != "builtin"}
        probabilities = learnt_probabilities(self._judge, given)
        chances = {self._judge.papers[at].id: float(probabilities[at]) for at in best_first(probabilities)}
        scores = [entries[key].model_copy(update={"chance": each}) for key, each in chances.items() if key in entries]
        decided = sorted((entry for entry in scores if entry.is_decided), key=lambda entry: entry.turn or 0)
        left = sorted((entry for entry in scores if not entry.is_decided), key=_precedence)
        # A second reviewer first sees what the first has, so that each paper is screened twice.
        owed = [e for e in decided if reviewer and e.votes and not {reviewer, ""} & {vote.name for vote in e.votes}]
        undoable = [v.paper_id for v in pending if v.name in (reviewer, "") and not v.replaces_unnamed]
        words = fold(search).split()
        return Progress(
            rows=[self._row(entry) for entry in (*reversed(decided), *left) if not words or self._has(entry, words)],
            next=next((entry.paper_id for entry in (*owed, *left)), None),
            last=next((self._row(entries[key]) for key in reversed(undoable) if key in entries), None),
            found=found_in_turn(scores),
            figures=list(progress_in_words(progress_of(self._task, scores))),
            reviewers=sorted({vote.name for entry in decided for vote in entry.votes if vote.name}),
            unnamed=sum(map(_is_unnamed, decided)),
            pending=len({vote.paper_id for vote in pending}),
        )

    def item(self, item_id: str, *, read: bool = False) -> Item:
        entry = self._entry(item_id, pending_votes(self._run_dir))
        if read and item_id not in self._findings:
            self._findings[item_id] = findings_on(self._papers[item_id], self._criteria, self._models)
        return self._item(entry)

    def decide(self, item_id: str, decision: Decision, reviewer: str = "", seen: str | None = None) -> None:
        if decision.score not in range(4) or decision.reason not in ("", *self.reasons):
            raise BadInputError("Give a score from 0 to 3, and one of the reasons offered.")
        if len(decision.note) > MAX_NOTE_CHARS:
            raise BadInputError(f"A note may have {MAX_NOTE_CHARS:,} characters. Shorten it.")
        name, reason = _checked(reviewer), decision.reason if decision.reason and decision.score < 2 else None
        vote = PendingVote(paper_id=item_id, name=name, score=decision.score, excluded_by=reason, note=decision.note)
        with changing_votes(self._run_dir) as votes:
            item = self._item(self._entry(item_id, votes))
            if vote in votes[-1:]:
                return
            if seen not in (None, item.revision(reviewer)):
                title = item.row.title
                raise BadInputError(f"“{title}” was decided elsewhere since you opened it. That decision stands.")
            votes.append(vote)

    def undo(self, item_id: str, reviewer: str = "") -> None:
        with changing_votes(self._run_dir) as votes:
            own = [at for at, vote in enumerate(votes) if vote.paper_id == item_id and vote.name in (reviewer, "")]
            if not own:
                raise BadInputError("That decision is undone already, or in the report. Change it under All papers.")
            del votes[own[-1]]

    def claim(self, reviewer: str) -> None:
        own = {"name": _checked(reviewer)}
        with changing_votes(self._run_dir) as votes:
            for entry in filter(_is_unnamed, self._entries(votes).values()):
                vote = _votes(entry)[0].model_copy(update=own)
                votes.append(PendingVote(paper_id=entry.paper_id, replaces_unnamed=True, **vote.model_dump()))

    def _entries(self, pending: list[PendingVote]) -> dict[str, Score]:
        return self._stored | voted(self._stored, pending)

    def _entry(self, item_id: str, pending: list[PendingVote]) -> Score:
        if item_id not in self._stored:
            raise BadInputError("That paper is no longer in the scan.")
        return self._entries(pending)[item_id]

    def _item(self, entry: Score) -> Item:
        paper, found = self._papers[entry.paper_id], {f.criterion: f for f in self._findings.get(entry.paper_id, ())}
        checks = [_check(criterion, found.get(criterion.id)) for criterion in self._criteria]
        sections = marked_sections(paper.abstract or "", {n: check.quote for n, check in enumerate(checks, 1)})
        decisions = {vote.name: Decision(vote.score, vote.excluded_by or "", vote.note) for vote in _votes(entry)}
        return Item(self._row(entry), paper.link, sections, checks, decisions, is_read=bool(found) or not checks)

    def _has(self, entry: Score, words: list[str]) -> bool:
        paper, notes = self._papers[entry.paper_id], (f"{vote.name} {vote.note}" for vote in _votes(entry))
        text = fold(" ".join([paper.text, *paper.authors, str(paper.year or ""), paper.doi or "", *notes]))
        return all(word in text for word in words)

    def _row(self, entry: Score) -> Row:
        paper = self._papers[entry.paper_id]
        warning = self._warnings.get(paper.id) or "RETRACTED" * paper.retracted
        about = [warning, listed(paper.authors, 3), str(paper.year or ""), paper.venue]
        unnamed = "agreed" if len(entry.votes) > 1 else "you"
        given = [(vote.name or unnamed, vote.score, vote.excluded_by, vote.note) for vote in _votes(entry)]
        if entry.by != "reviewer":
            given.append((JUDGES[entry.by], entry.score, entry.excluded_by, entry.reason * (entry.by != "builtin")))
        decided = [
            " · ".join(filter(None, [f"{capitalized(who)}: {score} of 3", self.reasons.get(reason or ""), note]))
            for who, score, reason, note in given
        ]
        settled: Standing = "kept" if entry.is_kept else "excluded" if entry.is_decided else "unscreened"
        standing = "conflict" if entry.is_conflict else settled
        return Row(paper.id, paper.title, " · ".join(filter(None, about)), standing, decided)


def _precedence(entry: Score) -> int:
    """What a language model wants comes first, and what it or a criterion has ruled out comes last."""
    return 2 if entry.excluded_by else 0 if entry.by == "builtin" else -entry.score if entry.score >= 2 else 1


def _votes(entry: Score) -> list[Vote]:
    """A score that was typed into screen.json is a vote without a name."""
    if entry.votes or entry.by != "reviewer":
        return entry.votes
    note = entry.reason[:MAX_NOTE_CHARS] * (entry.reason != BY_A_REVIEWER)
    return [Vote(score=entry.score, excluded_by=entry.excluded_by, note=note)]


def _is_unnamed(entry: Score) -> bool:
    return bool(entry.turn) and [vote.name for vote in _votes(entry)] == [""]


def _checked(reviewer: str) -> str:
    if len(reviewer) > MAX_NAME_CHARS:
        raise BadInputError(f"A name may have {MAX_NAME_CHARS} characters.")
    return reviewer


def _check(criterion: Criterion, found: CriterionFinding | None) -> Check:
    text = f"Leave out: {criterion.text}" if criterion.excludes else criterion.text
    if found is None or found.status not in ("met", "not_met"):
        return Check(text, "Not found", "unknown") if found else Check(text)
    is_met = found.status == "met"
    verdict = ("Does not apply", "Applies")[is_met] if criterion.excludes else ("Not met", "Met")[is_met]
    style = "met" if is_met != criterion.excludes else "not_met"
    return Check(text, verdict, style, found.quote.text if found.quote else "")
