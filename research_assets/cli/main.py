"""The `research` command."""

import gc
import os
import sys
from collections.abc import Collection
from contextlib import suppress
from pkgutil import resolve_name
from typing import Annotated

import typer

from research_assets import __version__
from research_assets.cli.output import prepare_streams, report_error
from research_assets.errors import CancelledError, ResearchError

# Each verb's function and summary. They stand here so that `--help` imports none of them.
VERBS = {
    "run": ("starting:run", "Run a whole mission. Running a query again resumes or refreshes it."),
    "scan": ("starting:scan", "Find, screen and verify the papers on a question."),
    "ask": ("starting:ask", "Answer from a documentation site, files, a database, an earlier mission or the web."),
    "demo": ("starting:demo", "Run a whole mission on an invented web, with no key and no network."),
    "ui": ("serving:ui", "Start the app, with Dagster's UI and daemon beside it."),
    "mcp": ("serving:mcp", "Serve the missions to an agent, by MCP on stdio."),
    "worker": ("serving:worker", "Run missions' steps for a cluster."),
    "resume": ("changing:resume", "Take in edits, and run what is missing, failed or stale."),
    "refine": ("changing:refine", "Change what you asked for, in words."),
    "add": ("changing:add", "Add a candidate, by its name or by a page about it."),
    "drop": ("changing:drop", "Leave a candidate out."),
    "column": ("changing:column", "Ask one question of every candidate, paper or document, and keep the answers."),
    "cancel": ("changing:cancel", "Stop a mission, and keep what is finished."),
    "refresh": ("watching:refresh", "Fetch new prices and reviews for the same candidates."),
    "watch": ("watching:watch", "Refresh a mission on a schedule, with alerts."),
    "unwatch": ("watching:unwatch", "Stop refreshing a mission."),
    "delete": ("changing:delete", "Delete a mission for good, with its watch, its runs and what only it had cached."),
    "list": ("reading:list_missions", "List the missions."),
    "show": ("reading:show", "Show a mission's phases and its result."),
    "open": ("inspecting:open_report", "Open the report in a browser."),
    "diff": ("inspecting:diff", "Show what changed since the last revision, or against another mission."),
    "why-not": ("inspecting:why_not", "Say why something is not the pick."),
    "replay": ("inspecting:replay", "Rebuild every artifact from the evidence, offline."),
    "verify": ("inspecting:verify", "Check that every quote is in the evidence, and supports its finding."),
    "export": ("inspecting:export", "Write the comparison as CSV or for Excel."),
    "validate": ("reading:validate", "Check files against their contracts."),
    "schema": ("reading:schema", "Print the contracts."),
    "explain": ("doctor:explain", "Show how a page is read: the names proposed, their scores and the facts attached."),
    "doctor": ("doctor:run_doctor", "Try each configured provider, and say what to fix."),
}


def build_app(arguments: Collection[str]) -> typer.Typer:
    """Only the verbs among the arguments are imported and can be run. The others are just listed."""
    app = typer.Typer(
        help="Researches a question, and writes an answer whose every figure can be traced to its source.",
        callback=_options,
        invoke_without_command=True,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for verb, (function, summary) in VERBS.items():
        app.command(verb, help=summary)(resolve_name(f"{__package__}.{function}") if verb in arguments else lambda: 0)
    return app


def _options(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    # At the usual 700, the collector takes a tenth of a mission's time, mostly to look at imported modules.
    gc.set_threshold(50_000)
    prepare_streams()
    code = 0
    try:
        build_app(sys.argv[1:])(prog_name="research")
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except KeyboardInterrupt:
        code = CancelledError.exit_code
    except ResearchError as error:
        report_error(error)
        code = error.exit_code
    except OSError as error:
        report_error(ResearchError(f"{error.filename or 'The system'}: {error.strerror or error}."))
        code = 1
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    # A stopped run leaves threads waiting on the network, which a normal exit would wait for.
    os._exit(code)
