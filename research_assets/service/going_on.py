"""Reads what is typed on a mission's page as a follow-up, a refinement or a new column, before any of them is made."""

import re
from dataclasses import dataclass

from research_assets.engine.controls import REFINE
from research_assets.engine.kind import Amendment, MissionResults
from research_assets.errors import BadInputError, ResearchError
from research_assets.models.task import MAX_QUERY_CHARS, BaseTask
from research_assets.reading.tagger import tag
from research_assets.service.asking import read_follow_up
from research_assets.service.columns import column_change
from research_assets.service.running import RunOptions
from research_assets.service.sheets import sheet_of
from research_assets.settings import Settings

_ASKS = re.compile(r"(?i)\?|^(?:wh(?:at|ich|o|en|ere|y)|how|is|are|do|does|did|was|were|tell)\b")
_MIN_QUESTION_PROBABILITY = 0.75
_OF_EVERY_ROW = re.compile(r"(?i)\b(?:each|every)\b")
_HEADING = re.compile(r"(?i)(?!no |not |only |without |with )[^\W\d]+(?:[ -][^\W\d]+){0,2}")
_NAMES_A_COLUMN = re.compile(r"(?i)^(?:add |new |an? )*column\b(?: (?:for|on|of|with|about)\b)?\W*| of each$")
_NAMES_A_ROW = re.compile(r"[Aa]dd (?:the )?((?:[A-Z]|https?://).*)")


@dataclass(frozen=True)
class Understanding:
    ways: list[str]
    """Those of `question`, `refine` and `column` that the mission takes."""
    way: str
    meaning: str
    """What would be done, or else why nothing would."""
    action: BaseTask | RunOptions | None = None
    """The follow-up to start, or the change to make."""


def understand(results: MissionResults, words: str, way: str, settings: Settings) -> Understanding:
    """Reads the words in that way, or else in the likeliest."""
    run_dir, controls, sheet = results.run_dir, results.kind.controls, sheet_of(results)
    offered = {"question": sheet, "refine": controls.refine, "column": sheet and sheet.takes_columns}
    ways = [name for name, has in offered.items() if has] or ["question"]
    if way not in ways:
        way = _likely_way(words[:MAX_QUERY_CHARS])
        way = way if way in ways and not (way == "refine" and controls.refine_rewords) else ways[0]
    try:
        words = _NAMES_A_COLUMN.sub("", words) if way == "column" else words
        if not 0 < len(words) <= MAX_QUERY_CHARS:
            raise BadInputError(f"Shorten it to {MAX_QUERY_CHARS:,} characters." if words else "Type it below.")
        if way == "column":
            meaning = f"“{words}” is asked of every row, in what has been read already."
            return Understanding(ways, way, meaning, column_change(run_dir, "add", words))
        if way == "refine" and "add" in results.kind.amendments and (row := _NAMES_A_ROW.fullmatch(words)):
            change = RunOptions(run_dir, amendment=Amendment("add", row[1]))
            return Understanding(ways, way, f"“{row[1]}” is researched, and added to the table.", change)
        if way == "refine" and controls.refine:
            meaning = controls.refine(results, words)[1].removeprefix("Understood. ")
            return Understanding(ways, way, meaning, RunOptions(run_dir, amendment=Amendment(REFINE, words)))
        task = read_follow_up(words, run_dir, settings).task
        return Understanding(ways, way, f"“{task.raw_query}” is asked of all that this mission has read.", task)
    except ResearchError as error:
        return Understanding(ways, way, str(error))


def _likely_way(words: str) -> str:
    """The tagger tells a change from a question. A few words that it takes for a property are a column's heading."""
    if _NAMES_A_COLUMN.search(words):
        return "column"
    tagged = tag(words, is_change=True)
    is_question = tagged.classes["question"] >= _MIN_QUESTION_PROBABILITY
    if tagged.marked("budget", "cheap") and not is_question:
        return "refine"
    if _ASKS.search(words):
        return "column" if _OF_EVERY_ROW.search(words) else "question"
    if _HEADING.fullmatch(words) and [span.text for span in tagged.marked("must", "thing")] == [words]:
        return "column"
    is_change = tagged.spans or not is_question or any(map(str.isdigit, words))
    return "refine" if is_change else "question"
