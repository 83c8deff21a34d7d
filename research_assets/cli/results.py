"""A mission's result, as the terminal shows it."""

from textwrap import fill

from research_assets.cli.output import WIDTH, table
from research_assets.engine.results import Result


def result_text(result: Result) -> str:
    lines = (fill(text, WIDTH, break_long_words=False, break_on_hyphens=False) for text in result.headline.split("\n"))
    return "\n".join([table(*result.table), "", *lines])
