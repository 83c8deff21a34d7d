"""The verbs that start a mission."""

import json
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from research_assets.cli.arguments import AsJson, Assignments, Kind, settings_for_dagster
from research_assets.cli.batch import Batch
from research_assets.cli.output import tell
from research_assets.cli.progress import conclude, introduced_progress
from research_assets.engine.creation import demo_task, task_for_query, task_from_file
from research_assets.errors import BadInputError
from research_assets.models.base import DEFAULT_KIND
from research_assets.registry import kind_in_file, kind_named, remember_graph
from research_assets.service import running
from research_assets.store.documents import read_json
from research_assets.text_files import decode_file, read_bytes

_MAX_BRIEF_BYTES = 2**20

Id = Annotated[str | None, Option("--id", help="Make a separate mission with this id.")]
Sources = Annotated[
    list[str] | None,
    Option("--in", metavar="SOURCE", help="A site, folder, file, database or mission; for shopping, a table."),
]


def run(
    query: Annotated[str | None, Argument(help="What to choose, in quotes.")] = None,
    mission_id: Id = None,
    assignments: Assignments = None,
    task_file: Annotated[Path | None, Option("--task", metavar="FILE", help="Start from a task.json.")] = None,
    from_file: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Many queries, from text, CSV or Excel.")
    ] = None,
    summary: Annotated[Path | None, Option(metavar="FILE", help="With --from: where the summary CSV goes.")] = None,
    max_paid_calls: Annotated[int, Option(min=0, help="With --from: the cap for all its missions together.")] = 200,
    wait: Annotated[
        float, Option(min=0, max=1440, metavar="MINUTES", help="With --from: if search is blocked, wait and retry.")
    ] = 0,
    kind: Kind = None,
    graph: Annotated[Path | None, Option(metavar="FILE", help="Run a graph of your own.")] = None,
    sources: Sources = None,
    as_json: AsJson = False,
) -> None:
    if [query, task_file, from_file].count(None) != 2:
        raise BadInputError('Give one of a query in quotes, --task or --from: research run "quiet kettle".')
    if graph and (kind or query is None):
        raise BadInputError("--graph takes a query in quotes, and no --kind.")
    if from_file and mission_id:
        raise BadInputError("--id names one mission. With --from, give the file an `id` column.")
    settings = settings_for_dagster().knowing(sources or [])
    assignments = [*(assignments or []), *([f"sources={json.dumps(sources)}"] if sources else [])]
    if task_file and not kind:
        kind = str(read_json(task_file).get("kind", DEFAULT_KIND))
    chosen = kind_in_file(graph) if graph else kind_named(kind or DEFAULT_KIND)
    if from_file:
        summary = summary or from_file.with_name(f"{from_file.stem}.summary.csv")
        Batch(chosen, settings, assignments, max_paid_calls, wait).run(from_file, summary, as_json)
        return
    if task_file:
        task = task_from_file(chosen, task_file, settings, assignments, mission_id)
    else:
        task = task_for_query(chosen, query or "", settings, assignments, mission_id)
    if graph:
        remember_graph(graph, settings)
    # A mission that is named may exist with other options, and then takes these as an edit.
    options = running.create(task, settings, assignments if mission_id or task_file else ())
    conclude(running.run(options, settings, introduced_progress), as_json)


def scan(
    question: Annotated[str | None, Argument(help="A research question, in quotes.")] = None,
    brief: Annotated[Path | None, Option(metavar="FILE", help="The question, then criteria and DOIs.")] = None,
    pause: Annotated[bool, Option("--pause", help="Stop before each file that a judge writes.")] = False,
    mission_id: Id = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    if (question is None) == (brief is None):
        raise BadInputError("Give either a question in quotes or --brief.")
    if question and os.path.isfile(question):  # noqa: PTH113, since `Path` raises for a long question
        raise BadInputError(f"{question} is a file, not a question. Give it with --brief.")
    text = decode_file(read_bytes(brief, _MAX_BRIEF_BYTES), brief.name) if brief else question
    assignments = [*(assignments or []), *(["pause=true"] if pause else [])]
    run(text, mission_id, assignments, kind="literature", as_json=as_json)


def ask(
    question: Annotated[str, Argument(help="The question, in quotes.")],
    sources: Sources = None,
    sql: Annotated[str | None, Option(help="The query for a database. :query stands for the question.")] = None,
    mission_id: Id = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    assignments = [*(assignments or []), *([f"sql={sql}"] if sql else [])]
    run(question, mission_id, assignments, kind="answers", sources=sources, as_json=as_json)


def demo(kind: Kind = None, as_json: AsJson = False) -> None:
    settings, chosen = settings_for_dagster(), kind_named(kind or DEFAULT_KIND)
    task = demo_task(chosen, settings)
    tell(chosen.demo.notice if chosen.demo else "")
    conclude(running.run(running.create(task, settings), settings, introduced_progress), as_json)
