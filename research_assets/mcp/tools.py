"""The tools, for every kind of mission. Their docstrings are what an agent reads."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import anyio
from mcp.server.mcpserver import Context

from research_assets.engine.claims import verify
from research_assets.engine.contracts import json_schema
from research_assets.engine.creation import demo_task
from research_assets.engine.kind import Amendment
from research_assets.engine.status import FINISHED
from research_assets.errors import BadInputError, ResearchError
from research_assets.mcp import replies
from research_assets.mcp.remedies import calls_in, with_tools
from research_assets.mcp.replies import in_brief, page_of
from research_assets.models.sources import Gathered
from research_assets.registry import kind_named, kind_of
from research_assets.rendering.wording import shortened
from research_assets.service.artifacts import file_of, files_of, write_artifact
from research_assets.service.asking import Interpretation, kind_for, read_follow_up, read_question
from research_assets.service.background import Runner
from research_assets.service.checking import check_sentence
from research_assets.service.columns import ColumnAction, column_change
from research_assets.service.listing import overviews, thread_of
from research_assets.service.reading import State, results_of
from research_assets.service.running import RunOptions
from research_assets.store.run_dir import RunDir, find_mission, is_mission_id
from research_assets.text_files import decode_file, read_bytes

_LONGEST_WAIT_S = 50
_LOOK_EVERY_S = 0.2
_MAX_GAPS = _MAX_FOLLOW_UPS = 10
_LINE_CHARS = 2000
_NEXT_STEPS = {
    "running": "Call `status` again.",
    "paused": "Call `read_artifact` on each of `to_read`, `schema` and `write_artifact` for `awaited`, then `resume`.",
    "done": "Call `result`.",
    "partial": "Call `result`. Some evidence is missing, and its gaps say what.",
}


class Tools:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def start(
        self, query: str = "", kind: str | None = None, options: dict[str, Any] | None = None, demo: bool = False
    ) -> replies.Started:
        """Starts a mission and returns at once. The same query again resumes it, or researches it afresh.

        kind: `shopping` (what to buy or book), `literature` (papers; the query may be a brief of several lines),
        `answers` (a question to documents or a database), or a plug-in's. Without it, the wording decides.
        options: fields of the task, such as {"budget_max": 300}, {"year_from": 2015, "pause": true} or
        {"sources": ["https://docs.example.com/", "./notes", "shop.db"]}. With `pause`, you write a scan's judged files.
        demo: run that kind's offline example.
        """
        settings, assignments = self._runner.settings, _assignments(options)
        if demo:
            reading = Interpretation(chosen := kind_for(query, kind), demo_task(chosen, settings))
        else:
            reading = read_question(query, settings, kind, assignments)
        return self._start(reading, assignments)

    def ask(self, mission: str, question: str) -> replies.Started:
        """Asks a follow-up of all that a mission knows: its pages, abstracts, captions, files and findings.

        "It" and "the second one" may refer to its rows and earlier follow-ups; `read_as` says what they were taken for.
        The follow-up is a mission of its own, so call `status` and `result` with the id that this returns.
        """
        return self._start(read_follow_up(question, self._find(mission), self._runner.settings))

    async def status(self, context: Context[Any, Any], mission: str, wait_seconds: float = 20) -> replies.Status:
        """Where a mission stands. While it runs, this waits up to `wait_seconds` (at most 50) for its end."""
        run_dir, told = self._find(mission), -1
        deadline = time.monotonic() + min(wait_seconds, _LONGEST_WAIT_S)
        while True:
            progress = await anyio.to_thread.run_sync(self._runner.state_of, run_dir)
            if progress.status != "running" or not time.monotonic() < deadline:
                return self._status(run_dir, progress)
            if (done := sum(phase.state in FINISHED for phase in progress.phases)) > told:
                running = ", ".join(phase.name for phase in progress.phases if phase.state == "running")
                await context.report_progress(told := done, len(progress.phases), running or None)
            await anyio.sleep(_LOOK_EVERY_S)

    def result(self, mission: str, offset: int = 0, limit: int = 20) -> replies.MissionResult:
        """The answer, its table, what could not be had, its follow-ups, and the files that `read_artifact` opens.

        Rows are whole, with their URLs, DOIs or files. `quotes` has the words behind a short answer. Cite from these.
        """
        results = results_of(run_dir := self._find(mission))
        result, table = results.kind.result(results), results.table()
        rows, page = page_of([list(row) for row in table.rows], offset, limit)
        gaps = (gap for each in results.written() if isinstance(each, Gathered) for gap in each.gaps)
        lines = dict.fromkeys(with_tools(f"{gap.what}: {gap.reason}. {gap.remedy}".strip()) for gap in gaps)
        answer = replies.QuotedAnswer(
            headline=calls_in(result.headline),
            columns=list(table.headers),
            rows=rows,
            quotes=list(map(dict, result.quotes)),
            gaps=list(lines)[:_MAX_GAPS],
            follow_ups=thread_of(run_dir, self._runner.settings)[-_MAX_FOLLOW_UPS:],
        )
        status = self._runner.state_of(run_dir).status
        return replies.MissionResult(status=status, files=files_of(run_dir), quoted=answer, **page)

    def list_missions(self, search: str = "", offset: int = 0, limit: int = 20) -> replies.Missions:
        """The missions whose query has those words, the latest first."""
        keys = ("kind", "query", "status", "updated_at", "follows")
        found = [
            {"mission": m["mission_id"], **{key: m[key] for key in keys}}
            for m in overviews(self._runner.settings, search)
        ]
        missions, page = page_of(found, offset, limit)
        return replies.Missions(missions=missions, **page)

    def read_artifact(
        self, mission: str, name: str, key: str | None = None, offset: int = 0, limit: int = 200
    ) -> replies.Artifact:
        """A page of a file, such as `candidates.json`, `screen-batches/01.json`, `report.md` or `evidence.bib`.

        Of JSON, the items are those of the list `key` (a dotted path; by default the largest list). Of text, its lines.
        """
        path = file_of(self._find(mission), name)
        text = decode_file(read_bytes(path), path.name)
        if path.suffix == ".json":
            key, items, others = _parts(text, key)
        else:
            items, others = _lines(text), {}
        shown, page = page_of(items, offset, limit)
        return replies.Artifact(file=path.name, key=key, quoted=replies.Content(items=shown, others=others), **page)

    def write_artifact(self, mission: str, name: str, content: dict[str, Any], merge: bool = True) -> replies.Written:
        """Writes a judged file, or edits an artifact. `resume` takes it in, and keeps it through every refresh.

        With `merge`, give only what changes: list elements are matched by their id (`id`, `paper_id`,
        `candidate_id`), so scores can come in batches. To remove or reorder, give the whole file without `merge`.
        """
        if self._runner.is_busy(run_dir := self._find(mission)):
            raise ResearchError(f"{run_dir.name} is running. Wait with `status`, then write.")
        return replies.Written(file=write_artifact(run_dir, name, content, merge=merge))

    def schema(self, kind: str, name: str = "task") -> dict[str, Any]:
        """The JSON Schema of one of a kind's files. That of `task` lists the options."""
        return json_schema(kind_named(kind), name)

    def resume(self, mission: str, options: dict[str, Any] | None = None, refresh: bool = False) -> replies.Started:
        """Takes in edits and `options`, and runs what is missing, failed or stale. `refresh` asks the sources anew."""
        run_dir = self._find(mission)
        return self._submit(RunOptions(run_dir, "refresh" if refresh else None, assignments=_assignments(options)))

    def refine(self, mission: str, words: str, verb: str = "refine") -> replies.Started:
        """Changes a shopping mission in words: "under $300, no levers".

        The verb `add` takes a name or a URL. `drop` takes a candidate's id, or its whole name.
        """
        if verb not in ("refine", "add", "drop") or verb not in kind_of(run_dir := self._find(mission)).amendments:
            raise BadInputError(f"This mission has no {verb[:40]!r}. Use `write_artifact`, or `resume` with options.")
        return self._submit(RunOptions(run_dir, amendment=Amendment(verb, words)))

    def add_column(self, mission: str, question: str) -> replies.Started:
        """Asks one question of every candidate, paper or document, such as "How loud is it?", from the stored sources.

        `result` then has each row's short answer, or `unknown`, with its quote and source.
        """
        return self._submit(column_change(self._find(mission), "add", question))

    def correct_cell(self, mission: str, column: str, row: str, value: str | None) -> replies.Started:
        """Puts your value in a cell, for good. A null value undoes that. Give the question and the row's name."""
        action: ColumnAction = "undo" if value is None else "correct"
        return self._submit(column_change(self._find(mission), action, column, row, value or ""))

    def remove_column(self, mission: str, column: str) -> replies.Started:
        """Removes the column with that question. `add_column` brings it back, with its corrections."""
        return self._submit(column_change(self._find(mission), "remove", column))

    def cancel(self, mission: str) -> replies.Cancelled:
        """Stops a mission. What is finished is kept, and `resume` continues."""
        return replies.Cancelled(unfinished=self._runner.cancel(self._find(mission)).phases)

    def verify(self, mission: str, offset: int = 0, limit: int = 20) -> replies.Verified:
        """Checks that every figure and quote is in the stored evidence and, apart, that they support the findings.

        `quoted` lists the words that are not there, and then the findings that begin "Unsupported:".
        """
        found = verify(results_of(self._find(mission)), support=True)
        faults, page = page_of([*found.failed, *(f"Unsupported: {each}" for each in found.unsupported)], offset, limit)
        counts = asdict(found) | {"failed": len(found.failed), "unsupported": len(found.unsupported)}
        advice = list(map(with_tools, found.advice))
        return replies.Verified(**counts, entered_by_hand=len(found.entered), advice=advice, quoted=faults, **page)

    def check_sentence(self, mission: str, sentence: str) -> replies.Checked:
        """Whether a mission's stored sources support a sentence of yours. Call it before you state a fact from them.

        Give one fact in one short sentence that names its subject. The verdict is `supported`, `contradicted`,
        `disputed` (sources say both) or `not_said`, with the deciding quotes and their sources. A local model reads.
        """
        found = check_sentence(results_of(self._find(mission)), sentence)
        return replies.Checked(verdict=found.verdict, quoted=found)

    def _find(self, mission: str) -> RunDir:
        runs_dir = self._runner.settings.runs_dir
        if not is_mission_id(mission) or (run_dir := find_mission(runs_dir, mission)).path.parent != runs_dir:
            raise BadInputError(f"{mission[:120]!r} is no mission's id. `list_missions` has them.")
        return run_dir

    def _start(self, reading: Interpretation, assignments: Sequence[str] = ()) -> replies.Started:
        name = self._runner.start(reading.task, assignments).options.run_dir.name
        return replies.Started(mission=name, kind=reading.kind.name, read_as=dict(reading.description))

    def _submit(self, options: RunOptions) -> replies.Started:
        self._runner.submit(options)
        return replies.Started(mission=options.run_dir.name, kind=kind_of(options.run_dir).name)

    def _status(self, run_dir: RunDir, progress: State) -> replies.Status:
        ending = self._runner.ending_of(run_dir)
        error = str(ending.error) if ending and ending.error else progress.error
        remarks = replies.Remarks(
            notes={phase.name: shortened(calls_in(phase.note), 300) for phase in progress.phases if phase.note},
            found=progress.found,
            understood=with_tools(ending.understood) if ending else "",
            error=shortened(with_tools(error), replies.PAGE_CHARS),
        )
        advice = "The last call failed: see `error`." if error else _NEXT_STEPS.get(progress.status, "Call `resume`.")
        return replies.Status(
            mission=run_dir.name,
            kind=kind_of(run_dir).name,
            status=progress.status,
            phases=[replies.PhaseState(name=phase.name, state=phase.state) for phase in progress.phases],
            awaited=progress.awaited,
            to_read=_files_to_read(run_dir, progress.awaited),
            next_step=advice,
            quoted=remarks,
        )


def _files_to_read(run_dir: RunDir, awaited: str) -> list[str]:
    """What the writer of a judged file reads: the files of the phase before it."""
    for before, phase in pairwise(kind_of(run_dir).graph.values()):
        if phase.file_name == awaited:
            return [name for name in files_of(run_dir) if name.split("/")[0] == before.file_name.split("/")[0]]
    return []


def _assignments(options: Mapping[str, Any] | None) -> list[str]:
    return [f"{key}={v if isinstance(v, str) else json.dumps(v)}" for key, v in (options or {}).items()]


def _lines(text: str) -> list[Any]:
    return [line[at : at + _LINE_CHARS] for line in text.splitlines() for at in range(0, len(line) or 1, _LINE_CHARS)]


def _parts(text: str, key: str | None) -> tuple[str | None, list[Any], dict[str, Any]]:
    try:
        data = json.loads(text)
    except ValueError:
        return None, _lines(text), {}
    if isinstance(data, dict) and key is None:
        lists = [name for name, value in data.items() if isinstance(value, list) and name not in ("sources", "gaps")]
        key = max(lists, key=lambda name: len(str(data[name])), default=None)
        others = {name: in_brief(value) for name, value in data.items() if name != key}
        return key, data[key] if key else [], others
    for step in key.split(".") if key else ():
        try:
            data = data[int(step) if isinstance(data, list) else step]
        except (LookupError, ValueError, TypeError):
            raise BadInputError(f"The file has nothing at {(key or '')[:80]!r}.") from None
    return key, data if isinstance(data, list) else _lines(data) if isinstance(data, str) else [data], {}
