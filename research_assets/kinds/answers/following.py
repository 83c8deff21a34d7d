"""Makes a question to a mission one of its follow-ups."""

from contextlib import suppress
from pathlib import Path

from research_assets.engine.kind import MissionResults
from research_assets.engine.stored import follow_ups_of
from research_assets.errors import BadInputError, ResearchError
from research_assets.kinds.answers.models import AskTask
from research_assets.kinds.answers.previews import answer_of
from research_assets.kinds.answers.references import Conversation, Turn, understand
from research_assets.kinds.answers.sources import missions_in, named
from research_assets.models.task import MAX_QUERY_CHARS
from research_assets.reading.tagger import tag
from research_assets.registry import kind_of
from research_assets.store.ledger import PHASE_FILE
from research_assets.store.run_dir import TASK_FILE, RunDir


def follow(task: AskTask, runs_dir: Path) -> None:
    """Joins the task to the thread of the first mission that it names, and puts names in place of its references."""
    asked = first = missions_in(task.config.sources)[0]
    earlier = _results(asked).task
    if isinstance(earlier, AskTask) and earlier.follows and (root := RunDir.of(runs_dir, earlier.follows)).exists():
        first = root
    if first.name == task.mission_id:
        return
    task.follows = first.name
    # A site's passages may go to a remote model with the question, which must then hold no name from a mission.
    if named(task, "site"):
        return
    thread = sorted(follow_ups_of(first.name, runs_dir), key=_last_run, reverse=True)
    # Asked again under its own id, a question must mean what it did.
    thread = [each for each in thread if _last_run(each) < _last_run(RunDir(runs_dir / task.mission_id))]
    said = understand(task.raw_query, _conversation(first, [*(thread if asked == first else [asked]), first]))
    if len(said.question) > MAX_QUERY_CHARS:
        raise BadInputError(f"With the names that it refers to, the question has over {MAX_QUERY_CHARS:,} characters.")
    if said.meanings:
        task.as_typed, task.raw_query, task.meanings = task.raw_query, said.question, said.meanings


def _conversation(first: RunDir, thread: list[RunDir]) -> Conversation:
    results, rows, has_pick = _results(first), [], False
    is_ranking = not isinstance(results.task, AskTask)
    with suppress(ResearchError):
        passages = () if is_ranking else answer_of(results).passages
        rows = results.row_names() if is_ranking else [passage.title for passage in passages]
        has_pick = any(name in results.kind.result(results).headline for name in rows[:1])
    nouns = [span.text.split()[-1].removesuffix("s") for span in tag(results.task.raw_query).marked("thing")]
    return Conversation(rows, list(filter(None, map(_turn, thread))), nouns * is_ranking, is_ranking, has_pick)


def _turn(run_dir: RunDir) -> Turn | None:
    turn = None
    # One that has no answer yet still has its question.
    with suppress(ResearchError):
        if isinstance(task := (results := _results(run_dir)).task, AskTask):
            turn = Turn(task.raw_query, task.meanings, "")
            if (found := answer_of(results).short_answer) and not (found.quote and found.text == found.quote.text):
                turn = turn._replace(answer=found.text)
    return turn


def _results(run_dir: RunDir) -> MissionResults:
    return MissionResults(kind_of(run_dir), run_dir)


def _last_run(run_dir: RunDir) -> float:
    paths = (run_dir.path / name for name in (PHASE_FILE, TASK_FILE))
    return next((path.stat().st_mtime_ns for path in paths if path.exists()), float("inf"))
