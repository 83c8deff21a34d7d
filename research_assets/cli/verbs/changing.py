"""The verbs that change a mission."""

from typing import Annotated

import typer

from research_assets.cli.verbs.arguments import AsJson, Assignments, Mission
from research_assets.errors import BadInputError

app = typer.Typer()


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


@app.command()
def column(
    mission: Mission,
    question: Annotated[str | None, typer.Argument(help="Such as 'How loud is it?'. Default: list them.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove that column.")] = False,
    row: Annotated[str | None, typer.Option(metavar="NAME", help="The row whose cell to correct.")] = None,
    value: Annotated[str | None, typer.Option(metavar="TEXT", help="Your own answer for that row.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back your answer for that row.")] = False,
    as_json: AsJson = False,
) -> None:
    """Ask one question of every candidate, paper or document, and keep the answers."""
    from research_assets.cli.columns import change_columns

    change_columns(mission, question, remove, row, value, undo, as_json)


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
def delete(
    mission: Annotated[str, typer.Argument(help="A mission's whole id, or its run directory.")], as_json: AsJson = False
) -> None:
    """Delete a mission for good, with its watch, its runs and what only it had cached."""
    from research_assets.cli.deleting import delete_mission

    delete_mission(mission, as_json)
