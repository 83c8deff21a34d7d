"""Text for the terminal. Results go to stdout and progress to stderr; nothing from the web can control either."""

import io
import json
import sys
from collections.abc import Sequence
from textwrap import wrap

from research_assets.errors import InvalidArtifactError, ResearchError

WIDTH = 100
_NARROWEST_COLUMN = 30

_printed_json = False


def prepare_streams() -> None:
    """A pipe gets UTF-8, and a console that lacks a character gets a stand-in."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def say(text: str = "") -> None:
    print(printable(text))


def tell(text: str = "") -> None:
    print(printable(text), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    global _printed_json
    _printed_json = True
    print(json.dumps(value, indent=2, default=str))


def respond(as_json: bool, value: object, text: str) -> None:
    """Prints the value for a program, or else the text."""
    if as_json:
        say_json(value)
    else:
        say(text)


def report_error(error: ResearchError) -> None:
    tell(str(error))
    if "--json" in sys.argv and not _printed_json:
        problems = {"problems": error.problems} if isinstance(error, InvalidArtifactError) else {}
        say_json({"status": "failed", "error": str(error), **problems})


def table(headers: Sequence[str] | None, rows: Sequence[Sequence[object]]) -> str:
    lines = [[" ".join(str(cell).split()) for cell in row] for row in ([headers, *rows] if headers else rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    indent = sum(widths[:-1]) + 2 * len(widths[:-1])
    for line in lines if WIDTH - indent >= _NARROWEST_COLUMN else ():
        # The last column is wrapped, but never inside a path or an id.
        pieces = wrap(line[-1], WIDTH - indent, break_long_words=False, break_on_hyphens=False)
        line[-1] = ("\n" + " " * indent).join(pieces)
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
