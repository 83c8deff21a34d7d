"""The verbs that read and check."""

from pathlib import Path
from typing import Annotated

import typer

from research_assets.cli.verbs.arguments import AsJson, Kind, Mission

app = typer.Typer()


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


@app.command("open")
def open_(mission: Mission, as_json: AsJson = False) -> None:
    """Open the report in a browser."""
    from research_assets.cli.amending import open_report

    open_report(mission, as_json)


@app.command()
def diff(
    mission: Mission,
    other: Annotated[str | None, typer.Argument(help="Compare with this mission.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed since the last revision, or against another mission."""
    from research_assets.cli.inspecting import show_changes

    show_changes(mission, other, as_json)


@app.command("why-not")
def why_not(
    mission: Mission,
    name: Annotated[str, typer.Argument(help="Any name that a source listed, or a part of it.")],
    as_json: AsJson = False,
) -> None:
    """Say why something is not the pick."""
    from research_assets.cli.inspecting import show_why_not

    show_why_not(mission, name, as_json)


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
    """Check that every quote is in the evidence, and supports its finding."""
    from research_assets.cli.inspecting import verify_mission

    verify_mission(mission, as_json)


@app.command()
def export(
    mission: Mission,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .csv or .xlsx file; for a scan also .bib, .ris or .json.")
    ] = None,
    kept: Annotated[bool, typer.Option("--kept", help="For a scan, only the papers that a reviewer kept.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write the comparison as CSV or for Excel."""
    from research_assets.cli.inspecting import export_mission

    export_mission(mission, out, as_json, kept=kept)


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
def doctor(
    download: Annotated[bool, typer.Option("--download", help="First download the local models.")] = False,
    as_json: AsJson = False,
) -> None:
    """Try each configured provider, and say what to fix."""
    from research_assets.cli.doctor import run_doctor

    run_doctor(as_json, download)
