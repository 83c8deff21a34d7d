"""The `research` command: its verbs and arguments. Each verb imports only what it needs, so that reading is quick."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from research_assets import __version__
from research_assets.errors import BadInputError, CancelledError, ResearchError

app = typer.Typer(
    help="Researches a question, and writes an answer whose every figure can be traced to its source.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)

Mission = Annotated[str, typer.Argument(help="A mission's id, a unique prefix of one, or a run directory.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value on stdout.")]
Kind = Annotated[str | None, typer.Option("--kind", metavar="NAME", help="The kind of mission. Default: shopping.")]
Id = Annotated[str | None, typer.Option("--id", help="Make a separate mission with this id.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Set a field of the task, such as budget_max=300."),
]
Sources = Annotated[
    list[str] | None,
    typer.Option("--in", metavar="SOURCE", help="A site, folder, file, database or mission; for shopping, a table."),
]


@app.callback(invoke_without_command=True)
def options(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if version:
        print(__version__)
        raise typer.Exit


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
    from research_assets.cli.running import run_scan

    run_scan(question, brief, [*(assignments or []), *["pause=true"] * pause], mission_id, as_json)


@app.command()
def demo(kind: Kind = None, as_json: AsJson = False) -> None:
    """Run a whole mission on an invented web, with no key and no network."""
    from research_assets.cli.running import run_demo

    run_demo(kind, as_json)


@app.command()
def ui(port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000) -> None:
    """Start Dagster's UI and daemon."""
    from research_assets.cli.serving import serve_ui

    serve_ui(port)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the missions."""
    from research_assets.cli.listing import list_missions

    list_missions(as_json)


@app.command()
def show(mission: Mission, as_json: AsJson = False) -> None:
    """Show a mission's phases and its result."""
    from research_assets.cli.listing import show_mission

    show_mission(mission, as_json)


@app.command()
def resume(
    mission: Mission,
    only: Annotated[list[str] | None, typer.Option(metavar="ASSET", help="Run just this asset.")] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="ASSET", help="Go on without this asset.")] = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Take in edits, and run what is missing, failed or stale."""
    from research_assets.cli.running import resume_mission

    resume_mission(mission, only or [], skip or [], assignments or [], as_json)


@app.command()
def refine(
    mission: Mission,
    words: Annotated[str, typer.Argument(help="Such as 'actually under $300, and no manual levers'.")],
    as_json: AsJson = False,
) -> None:
    """Change what you asked for, in words."""
    from research_assets.cli.amending import amend_mission

    amend_mission(mission, "refine", words, as_json)


@app.command()
def add(mission: Mission, name_or_url: str, as_json: AsJson = False) -> None:
    """Add a candidate, by its name or by a page about it."""
    from research_assets.cli.amending import amend_mission

    amend_mission(mission, "add", name_or_url, as_json)


@app.command()
def drop(mission: Mission, name: str, as_json: AsJson = False) -> None:
    """Leave a candidate out."""
    from research_assets.cli.amending import amend_mission

    amend_mission(mission, "drop", name, as_json)


@app.command("open")
def open_(mission: Mission, as_json: AsJson = False) -> None:
    """Open the report in a browser."""
    from research_assets.cli.amending import open_report

    open_report(mission, as_json)


@app.command()
def cancel(mission: Mission, as_json: AsJson = False) -> None:
    """Stop a mission, and keep what is finished."""
    from research_assets.cli.running import cancel_mission

    cancel_mission(mission, as_json)


@app.command()
def refresh(
    mission: Annotated[
        str | None, typer.Argument(help="A mission's id, a unique prefix of one, or a run directory.")
    ] = None,
    due: Annotated[bool, typer.Option("--due", help="Refresh every watched mission that is due.")] = False,
    rediscover: Annotated[bool, typer.Option("--rediscover", help="Search for candidates anew too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fetch new prices and reviews for the same candidates."""
    if due == (mission is not None):
        raise BadInputError("Give either a mission or --due.")
    from research_assets.cli.watching import refresh_due, refresh_one

    if mission is None:
        refresh_due(rediscover, as_json)
    else:
        refresh_one(mission, rediscover, as_json)


@app.command()
def watch(
    mission: Mission,
    every: Annotated[str, typer.Option(help="An interval such as 6h, 1d or 2w, or a cron expression in UTC.")] = "1d",
    below: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="Alert on an offer under this. Default: the budget.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Refresh a mission on a schedule, with alerts."""
    from research_assets.cli.watching import watch_mission

    watch_mission(mission, every, below, as_json)


@app.command()
def unwatch(mission: Mission, as_json: AsJson = False) -> None:
    """Stop refreshing a mission."""
    from research_assets.cli.watching import unwatch_mission

    unwatch_mission(mission, as_json)


@app.command()
def diff(
    mission: Mission,
    other: Annotated[str | None, typer.Argument(help="Compare with this mission.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed since the last revision, or against another mission."""
    from research_assets.cli.inspecting import show_changes

    show_changes(mission, other, as_json)


@app.command()
def replay(
    mission: Mission,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty directory.")],
    as_json: AsJson = False,
) -> None:
    """Rebuild every artifact from the evidence, offline."""
    from research_assets.cli.replaying import replay_mission

    replay_mission(mission, out, as_json)


@app.command()
def verify(mission: Mission, as_json: AsJson = False) -> None:
    """Check every price, rating and quote against the evidence."""
    from research_assets.cli.inspecting import verify_mission

    verify_mission(mission, as_json)


@app.command()
def export(
    mission: Mission,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .csv or .xlsx file; for a scan also .bib, .ris or .json.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the comparison as CSV or for Excel."""
    from research_assets.cli.inspecting import export_mission

    export_mission(mission, out, as_json)


@app.command()
def validate(
    mission_or_file: Annotated[str, typer.Argument(help="A mission, or one of its files.")], as_json: AsJson = False
) -> None:
    """Check files against their contracts."""
    from research_assets.cli.contracts import validate_files

    validate_files(mission_or_file, as_json)


@app.command()
def schema(
    name: Annotated[str | None, typer.Option(metavar="MODEL", help="One model or file. Default: all.")] = None,
    kind: Kind = None,
    md: Annotated[bool, typer.Option("--md", help="Markdown in place of JSON Schema.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="JSON Schema, which is the default.")] = False,
) -> None:
    """Print the contracts."""
    from research_assets.cli.contracts import print_schema

    print_schema(kind, name, md and not as_json)


@app.command()
def explain(
    target: Annotated[str, typer.Argument(metavar="URL_OR_FILE", help="A page on the web, or one that was saved.")],
    query: Annotated[str | None, typer.Option(help="What a mission would be looking for.")] = None,
    url: Annotated[str | None, typer.Option(help="Where a file was saved from.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show how a page is read: the names proposed, their scores and the facts attached."""
    from research_assets.cli.output import say, say_json
    from research_assets.service.explaining import explain_page
    from research_assets.settings import load_settings

    found = explain_page(target, query, url, load_settings())
    say_json(found.data) if as_json else say(found.text)


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Try each configured provider, and say what to fix."""
    from research_assets.cli.doctor import run_doctor

    run_doctor(as_json)


@app.command()
def worker(concurrency: Annotated[int, typer.Option(min=1, help="Steps at once.")] = 4) -> None:
    """Run missions' steps for a cluster."""
    from research_assets.cli.serving import serve_worker

    serve_worker(concurrency)


def main() -> None:
    from research_assets.cli.output import prepare_streams, report_error

    prepare_streams()
    code = 0
    try:
        app(prog_name="research")
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except KeyboardInterrupt:
        code = CancelledError.exit_code
    except ResearchError as error:
        report_error(error, as_json="--json" in sys.argv)
        code = error.exit_code
    except OSError as error:
        report_error(
            ResearchError(f"{error.filename or 'The system'}: {error.strerror or error}."), as_json="--json" in sys.argv
        )
        code = 1
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    # A stopped run leaves threads waiting on the network, which a normal exit would wait for.
    os._exit(code)
