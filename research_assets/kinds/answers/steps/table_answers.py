"""Lets a table's row answer only a question that is about that one row. Any other needs a query."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from research_assets.kinds.answers.claims import context_of
from research_assets.kinds.answers.models import Answer, Passage, PassageFinding
from research_assets.models.sources import Quote
from research_assets.providers.databases import SUFFIXES
from research_assets.text.terms import terms_of, words_of

_SUM = "total|sum|altogether|combined|average|median"
_SUM_OR_RANK = (
    rf"{_SUM}|(?<!at )(?:most|least)|fewest|best|worst"
    r"|(?:high|low|larg|small|bigg|cheap|long|short|old|new|young|earli|lat|fast|slow|heavi|light|great)est"
)
# In a manual's table these words are mostly innocent, as in "Can I have more than five?".
_ACROSS_ROWS = rf"{_SUM_OR_RANK}|overall|mean|count|rank\w*|top|bottom|share|percentage|proportion|than|each|every"
_COUNTING = re.compile(r"\b(?:how (?:many|often)|number of)\b", re.IGNORECASE)


class _Row(NamedTuple):
    passage: Passage
    text: str

    @property
    def cells(self) -> dict[str, str]:
        """By their columns' names."""
        return {name: value or name for name, _, value in (cell.partition(": ") for cell in self.text.split(" | "))}

    def is_heading(self, words: str) -> bool:
        """Whether the words are only part of a column's name, as "2025" is of "Budget 2025"."""
        return any(words in name for name in self.cells) and not any(words in cell for cell in self.cells.values())

    def matches(self, asked: set[str]) -> dict[str, set[str]]:
        """By column, the question's terms that are among its values."""
        asked = asked.difference(terms_of(" ".join(self.passage.headings)))
        found = {name: asked.intersection(terms_of(value)) for name, value in self.cells.items()}
        named = set(terms_of(" ".join(name for name, value in self.cells.items() if name != value)))
        return {name: terms - named for name, terms in found.items() if terms - named}


def settle_tables(answer: Answer, question: str, weighed: Sequence[Passage]) -> None:
    """Drops the short answers that one row cannot give, and adds a cell that the question plainly names."""
    every = [*answer.passages, *(each for each in weighed if each.id not in {p.id for p in answer.passages})]
    distinct = {each.id: each for each in every if _is_data(each)}
    rows = [_Row(each, text) for each in distinct.values() for text in each.text.split("\n\n")]
    passages = {each.id: each for each in answer.passages}
    found = answer.short_answers
    kept = [each for each in found if _may_answer(each, passages[each.passage], each.question or question, rows)]
    if kept != found:
        answer.short_answer = next(iter(kept), None)
        answer.disagreeing = [each for each in kept[1:] if each.question == kept[0].question]
        answer.further = [each for each in kept[1:] if each.question != kept[0].question]
        lost = {each.question for each in found} - {each.question for each in kept}
        answer.unanswered = [*answer.unanswered, *sorted(lost)] if kept else []
    if kept or not (answer.passages and _is_data(answer.passages[0])):
        return
    alone = [row for row in rows if row.passage.id in passages and _is_singled_out(row, "", question, rows)]
    cells = [cell for row in alone if (cell := _named_cell(row, question, rows))]
    if len(cells) == 1:
        answer.short_answer, answer.answered = cells[0], True
    elif not alone and (answer.answered or _has(_ACROSS_ROWS, question, "") or _COUNTING.search(question)):
        answer.needs_query, answer.answered = True, any(result.rows for result in answer.results)


def _is_data(passage: Passage) -> bool:
    return passage.url.lower().endswith(SUFFIXES) or not passage.url.startswith(("http:", "https:", "file:"))


def _has(pattern: str, question: str, known: str) -> bool:
    """Whether the question has such a word, other than one of the table's own, as a column "Total" is."""
    return bool(set(re.findall(rf"\b(?:{pattern})\b", question.lower())) - set(words_of(known)))


def _may_answer(found: PassageFinding, passage: Passage, question: str, rows: Sequence[_Row]) -> bool:
    quote = found.quote.text if found.quote else ""
    if _is_data(passage):
        own = [row for row in rows if row.passage.id == passage.id and quote in row.text]
        return bool(own) and not own[0].is_heading(found.text) and _is_singled_out(own[0], found.text, question, rows)
    # "The most that I can claim in Lisbon" names its row, and ranks nothing.
    key = set(terms_of(quote.partition(" | ")[0]))
    is_named = bool(key) and key.issubset(terms_of(question))
    known = f"{context_of(passage)} {found.table_header} {quote}"
    return not (found.table_header and _has(_SUM if is_named else _SUM_OR_RANK, question, known))


def _is_singled_out(row: _Row, value: str, question: str, rows: Sequence[_Row]) -> bool:
    """Whether the question names this row and no other. Rows that give the same words as `value` count as one."""
    asked, table = set(terms_of(question)), (row.passage.url, row.passage.headings)
    if not (own := row.matches(asked)) or _has(_ACROSS_ROWS, question, row.text):
        return False
    terms = set().union(*own.values())
    others = [each for each in rows if each is not row and (each.passage.url, each.passage.headings) == table]
    is_shared = bool(value) and not any(map(str.isdigit, value))
    for other in (each for each in others if not (is_shared and value in each.cells.values())):
        theirs = other.matches(asked)
        # As in "North and South", another row may be named by another word.
        if terms <= set().union(*theirs.values()) or any(theirs.get(name, set()) - terms for name in own):
            return False
    if not _COUNTING.search(question):
        return True
    # "How many work in Lisbon?" is a cell of a table of offices, but a count of a table of staff.
    is_key = any(len({each.cells.get(name) for each in (row, *others)}) > len(others) for name in own)
    figures = " ".join(name for name, cell in row.cells.items() if any(map(str.isdigit, cell)) and value in cell)
    counted = terms_of(_COUNTING.split(question)[1])[:1]
    is_of_rows = set(counted) <= set(terms_of(context_of(row.passage)))
    return not asked.isdisjoint(terms_of(figures)) or (is_key and not is_of_rows)


def _named_cell(row: _Row, question: str, rows: Sequence[_Row]) -> PassageFinding | None:
    """The cell, if the question holds nothing but the names of its column, its row and its table."""
    asked = set(terms_of(question))
    own = row.matches(asked)
    left = asked.difference(*own.values(), terms_of(" ".join([*own, context_of(row.passage)])))
    named = [value for name, value in row.cells.items() if name not in own and left and left == set(terms_of(name))]
    is_open = words_of(question)[:1] not in (["is"], ["are"], ["does"], ["did"], ["was"], ["has"], ["why"])
    if len(named) != 1 or not (is_open and row.passage.source_id and _is_singled_out(row, named[0], question, rows)):
        return None
    quote = Quote(text=row.text, source_id=row.passage.source_id)
    return PassageFinding(text=named[0], passage=row.passage.id, quote=quote, by="rules")
