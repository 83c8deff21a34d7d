"""The verbs that start a mission or a server."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from research_assets.cli.verbs.arguments import AsJson, Assignments, Id, Kind, Sources
from research_assets.errors import BadInputError

app = typer.Typer()


@app.command()
def run(
    query: Annotated[str | None, typer.Argument(help="What to choose, in quotes.")] = None,
    mission_id: Id = None,
    assignments: Assignments = None,
    task: Annotated[Path | None, typer.Option(metavar="FILE", help="Start from a task.json.")] = None,
    from_file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Many queries, from text, CSV or Excel.")
    ] = None,
    summary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --from: where the summary CSV goes.")
    ] = None,
    max_paid_calls: Annotated[
        int, typer.Option(min=0, help="With --from: the cap for all its missions together.")
    ] = 200,
    wait: Annotated[
        float,
        typer.Option(
            min=0, max=1440, metavar="MINUTES", help="With --from: when search is blocked, wait and try again."
        ),
    ] = 0,
    kind: Kind = None,
    graph: Annotated[Path | None, typer.Option(metavar="FILE", help="Run a graph of your own.")] = None,
    sources: Sources = None,
    as_json: AsJson = False,
) -> None:
    """Run a whole mission. Running a query again resumes or refreshes it."""
    if [query, task, from_file].count(None) != 2:
        raise BadInputError('Give one of a query in quotes, --task or --from: research run "quiet kettle".')
    if graph and (kind or query is None):
        raise BadInputError("--graph takes a query in quotes, and no --kind.")
    assignments = [*(assignments or []), *_naming(sources)]
    if from_file:
        if mission_id:
            raise BadInputError("--id names one mission. With --from, give the file an `id` column.")
        from research_assets.cli.batch import run_batch

        run_batch(kind, from_file, assignments, summary, max_paid_calls, wait, as_json)
    else:
        from research_assets.cli.running import run_one

        run_one(graph or kind, query, task, assignments, mission_id, as_json, sources or [])


@app.command()
def scan(
    question: Annotated[str | None, typer.Argument(help="A research question, in quotes.")] = None,
    brief: Annotated[Path | None, typer.Option(metavar="FILE", help="The question, then criteria and DOIs.")] = None,
    pause: Annotated[bool, typer.Option("--pause", help="Stop before each file that a judge writes.")] = False,
    mission_id: Id = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Find, screen and verify the papers on a question."""
    if (question is None) == (brief is None):
        raise BadInputError("Give either a question in quotes or --brief.")
    if question and os.path.isfile(question):  # noqa: PTH113, since `Path` raises for a long question
        raise BadInputError(f"{question} is a file, not a question. Give it with --brief.")
    from research_assets.cli.running import run_scan

    run_scan(question, brief, [*(assignments or []), *["pause=true"] * pause], mission_id, as_json)


@app.command()
def ask(
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    sources: Sources = None,
    sql: Annotated[str | None, typer.Option(help="The query for a database. :query stands for the question.")] = None,
    mission_id: Id = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Answer from a documentation site, files, a database, an earlier mission or the web."""
    from research_assets.cli.running import run_one

    assignments = [*(assignments or []), *_naming(sources), *([f"sql={sql}"] if sql else [])]
    run_one("answers", question, None, assignments, mission_id, as_json, sources or [])


def _naming(sources: list[str] | None) -> list[str]:
    return [f"sources={json.dumps(sources)}"] if sources else []


@app.command()
def demo(kind: Kind = None, as_json: AsJson = False) -> None:
    """Run a whole mission on an invented web, with no key and no network."""
    from research_assets.cli.running import run_demo

    run_demo(kind, as_json)


@app.command()
def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="Dagster's port on 127.0.0.1.")] = 3000,
    app_port: Annotated[int | None, typer.Option(min=1, max=65535, help="The app's. Default: the next one.")] = None,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the app in a browser.")] = True,
) -> None:
    """Start the app, with Dagster's UI and daemon beside it."""
    from research_assets.cli.serving import serve_ui

    serve_ui(port, app_port, open_browser)


@app.command()
def mcp() -> None:
    """Serve the missions to an agent, by MCP on stdio."""
    from research_assets.cli.serving import serve_mcp

    serve_mcp()


@app.command()
def worker(concurrency: Annotated[int, typer.Option(min=1, help="Steps at once.")] = 4) -> None:
    """Run missions' steps for a cluster."""
    from research_assets.cli.serving import serve_worker

    serve_worker(concurrency)
