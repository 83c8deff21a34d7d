"""The `research` command."""

import gc
import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from research_assets import __version__
from research_assets.cli.verbs import changing, reading, starting
from research_assets.errors import CancelledError, ResearchError

app = typer.Typer(
    help="Researches a question, and writes an answer whose every figure can be traced to its source.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)

for verbs in (starting, changing, reading):
    app.add_typer(verbs.app)


@app.callback(invoke_without_command=True)
def options(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    from research_assets.cli.output import prepare_streams, report_error

    # At the usual 700, the collector takes a tenth of a mission's time, mostly to look at imported modules.
    gc.set_threshold(50_000)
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
