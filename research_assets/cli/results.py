"""A mission's result, as the terminal shows it."""

from textwrap import fill

from research_assets.cli.output import WIDTH, table
from research_assets.engine.results import Result


def result_text(result: Result) -> str:
    return f"{table(*result.table)}\n\n{fill(result.headline, WIDTH, break_long_words=False, break_on_hyphens=False)}"
