"""Makes a kind of mission from a graph of steps. `ask` is one such graph."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from research_assets.engine.columns import columns_phase
from research_assets.engine.controls import Controls, probability_of
from research_assets.engine.draft import TaskDraft
from research_assets.engine.graph_file import read_graph
from research_assets.engine.graph_step import GraphStep
from research_assets.engine.kind import Alerting, Demo, MissionKind
from research_assets.engine.lazy import LazyModule
from research_assets.engine.phase import Display, Editing, Memory, Phase
from research_assets.errors import BadInputError
from research_assets.kinds.answers import claims, controls, previews
from research_assets.kinds.answers.models import Answer, AskTask, Documents, Hops, Passages, Rows
from research_assets.kinds.answers.sources import checked, missions_in, named, with_their_databases
from research_assets.kinds.answers.steps import options
from research_assets.models.base import Model
from research_assets.models.columns import Columns
from research_assets.settings import load_settings

if TYPE_CHECKING:
    from research_assets.kinds.answers import following, sheet
    from research_assets.kinds.answers.providers import sample_manual
    from research_assets.kinds.answers.steps import answering, columns, finding, gathering, querying, reporting
else:
    following = LazyModule(__package__, "following")
    sheet = LazyModule(__package__, "sheet")
    sample_manual = LazyModule(__package__, "providers.sample_manual")
    answering = LazyModule(__package__, "steps.answering")
    columns = LazyModule(__package__, "steps.columns")
    finding = LazyModule(__package__, "steps.finding")
    gathering = LazyModule(__package__, "steps.gathering")
    querying = LazyModule(__package__, "steps.querying")
    reporting = LazyModule(__package__, "steps.reporting")


def _step(
    run: Callable[..., Any], description: str, output: Any, *accepts: Any, given: type[Model] = Model
) -> GraphStep:
    return GraphStep(run=run, output=output, options=given, accepts=accepts, description=description)


_STEPS = {
    "crawl": _step(gathering.crawl, "The pages of a documentation site.", Documents, given=options.CrawlOptions),
    "files": _step(gathering.files, "Files, folders and earlier missions.", Documents, given=options.FilesOptions),
    "search": _step(gathering.web, "The pages that a web search finds.", Documents, given=options.SearchOptions),
    "sql": _step(querying.query, "The rows of a read-only query.", Rows, given=options.SqlOptions),
    "passages": _step(finding.passages, "Passages found by words and meaning, and reranked.", Passages, Documents),
    "hops": _step(finding.hops, "The passages after following the names in them.", Hops, Passages),
    "answer": _step(answering.answer, "The answer, with its sources.", Answer, Documents, Passages, Rows),
    "columns": _step(columns.columns, "Your questions, each asked of every document.", Columns, Documents, Passages),
    "report": _step(reporting.report, "The answer for people, and what failed.", None, Answer, Rows, Columns),
}
_ASK = """
name: answers
phases:
  sites:    {step: crawl}
  files:    {step: files}
  web:      {step: search}
  rows:     {step: sql}
  passages: {step: passages, needs: [sites, files, web]}
  hops:     {step: hops, needs: [passages]}
  answer:   {step: answer, needs: [hops, rows]}
  columns:  {step: columns, needs: [passages]}
  report:   {step: report, needs: [answer, columns]}
"""


_kinds: dict[tuple[str, str], MissionKind[AskTask]] = {}


def graph_kind(text: str, folder: str, file_name: str) -> MissionKind[AskTask]:
    """Made once for each graph, wherever it came from."""
    if (text, folder) not in _kinds:
        _kinds.setdefault((text, folder), _kind(text, folder, *read_graph(text, file_name, _STEPS)))
    return _kinds[text, folder]


def _kind(text: str, folder: str, name: str, phases: list[Phase[Any]]) -> MissionKind[AskTask]:
    own = {} if text is _ASK else {"graph": text, "graph_folder": folder}
    task: Phase[AskTask] = Phase(
        name="task",
        output=AskTask,
        run=_task,
        refreshed=False,
        editing=Editing(complete=_with_checked_sources),
        memory=Memory(carried=False),
    )
    demo = Demo(
        query="How do I keep my backups for longer than 30 days?",
        assignments=("sources=https://docs.lanternfish.example/",),
        notice="The demo asks an invented manual. Its program does not exist.",
        transport=sample_manual.sample_transport,
    )
    return MissionKind(
        name=name,
        task_model=AskTask,
        plan=lambda draft: _plan(draft.with_data(**own)),
        phases=[task, *map(_completed, phases)],
        result=previews.result_of,
        describe=previews.describe,
        export=previews.export_table,
        alerting=Alerting(news=previews.news_of, failure=previews.why_incomplete),
        demo=None if own else demo,
        controls=Controls(
            title=f"The graph {name}" if own else "Question to sources",
            suits=lambda query: 0 if own else probability_of(query, "question"),
            inputs=controls.GRAPH_INPUTS if own else controls.INPUTS,
            needs=controls.needs,
            sheet=sheet.sheet_of,
            refine=sheet.refine,
            refine_rewords=True,
        ),
        claims_noun="paragraphs and results",
    )


def _task(task: AskTask) -> AskTask:
    """The question, its sources and its options."""
    return task


def _plan(draft: TaskDraft[AskTask]) -> AskTask:
    task = draft.task()
    task.config.sources = with_their_databases(checked(source, draft.settings) for source in task.config.sources)
    if task.config.sql and not (task.graph or named(task, "database")):
        raise BadInputError("--sql needs a database. Name one with --in.")
    if missions_in(task.config.sources) and not task.graph:
        following.follow(task, draft.settings.runs_dir)
    options = task.config.model_dump(mode="json", exclude_defaults=True)
    task.mission_id = draft.with_data(raw_query=task.raw_query).mission_id(task.kind, task.graph, options)
    return task


def _with_checked_sources(task: AskTask, before: AskTask, _: object) -> AskTask:
    """A path that the task had may be missing now. `--id` sets the sources again as they were typed."""
    known = [each for each in before.config.sources if Path(each).is_absolute()]
    sources = (each if each in known else checked(each, load_settings()) for each in task.config.sources)
    task.config.sources = with_their_databases(sources)
    return task


def _with_own_findings(edited: Any, before: Any, _: object) -> Any:
    if isinstance(edited, Answer):
        written = {each.text for each in (*before.short_answers, *before.prose)}
        for each in (each for each in (*edited.short_answers, *edited.prose) if each.text not in written):
            each.by = "user"
    return edited


def _completed(phase: Phase[Any]) -> Phase[Any]:
    """Adds what this kind knows of the phase's model, whichever step makes it."""
    if (model := phase.model) is None:
        return replace(phase, code_version="5")
    if model is Columns:
        return replace(columns_phase(phase.run), name=phase.name, reads=phase.reads)
    if not issubclass(model, Documents | Rows | Passages | Answer):
        return phase
    return replace(
        phase,
        code_version="3" if issubclass(model, Documents) else "6",
        claims=claims.claims_of if issubclass(model, Answer | Rows) else phase.claims,
        failure=previews.why_nothing_was_read if model is Answer else None,
        editing=Editing(identifying_keys=("url", "database"), complete=_with_own_findings),
        memory=Memory(carried=issubclass(model, Answer | Rows)),
        display=Display(summary=previews.summary, preview=previews.preview),
    )


KIND = graph_kind(_ASK, "", "ask")
