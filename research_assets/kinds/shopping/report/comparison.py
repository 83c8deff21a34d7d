"""A table of candidates: the needs, and the attributes that separate them."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from research_assets.kinds.shopping.models import Specification, Verdict
from research_assets.kinds.shopping.reading.specifications import is_asked_about
from research_assets.kinds.shopping.report.candidate import CandidateView
from research_assets.models.columns import AnsweredColumn
from research_assets.rendering.spans import Text, clipped, line, styled
from research_assets.rendering.wording import capitalized

MAX_ATTRIBUTES = 3
MAX_VALUE_CHARS, MAX_ANSWER_CHARS = 40, 60
HAS_ITS_OWN_COLUMN = re.compile(r"(?:(?:average|user|overall|^) ?rating|reviews|score|price|cost)$", re.IGNORECASE)
_PHRASE_OR_SCORE = re.compile(r".* .* .*|\d[.,]\d")
ANSWERS = {"met": "Yes", "likely": "Likely", "unknown": "Unknown", "unlikely": "Unlikely", "not_met": "No"}


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[CandidateView], Text]
    key: Callable[[CandidateView], float | str | None]
    """What the rows sort by, the best lowest. None where nothing is known."""


@dataclass(frozen=True)
class Comparison:
    headers: list[str]
    rows: list[tuple[CandidateView, list[tuple[Text, float | str | None]]]]
    """Each cell with its key."""


def comparison_of(views: list[CandidateView], *, with_scores: bool = False) -> Comparison:
    """A column that is mostly unknown is left out, but for a need that sets one apart, and the ranking's prices."""
    price = Column("Price", CandidateView.price, lambda view: view.prices.current)
    needs = list(map(need_column, dict.fromkeys(need for view in views for need in view.needs)))
    columns = [price, *needs, Column("Rating", CandidateView.rating, lambda view: view.stars and -view.stars)]
    if with_scores:
        columns.append(Column("Sites", lambda view: line(str(len(view.entry.sites))), lambda v: -len(v.entry.sites)))
        columns.append(Column("Score", lambda view: line(str(view.points)), lambda view: -view.entry.score))
    else:
        columns += map(attribute_column, attributes_of(views)[:MAX_ATTRIBUTES])
    always = [*needs, price] if with_scores else needs
    columns = [c for c in columns if sum(c.key(v) is not None for v in views) >= (1 if c in always else len(views) / 2)]
    columns += (_asked(each) for view in views[:1] for each in view.inputs.columns.columns)
    rows = [(view, [(column.text(view) or line("–"), column.key(view)) for column in columns]) for view in views]
    return Comparison([column.title for column in columns], rows)


def attributes_of(views: list[CandidateView], min_share: float = 0.5) -> list[str]:
    """The specifications that were asked about, and then those that enough of them have and differ in."""
    by_name: dict[str, list[Specification]] = defaultdict(list)
    is_priced = any(view.prices.current for view in views)
    for each in (each for view in views for each in view.reviews.specifications):
        if is_priced and each.name == "Price band":
            continue
        if len(each.value) <= MAX_VALUE_CHARS and not HAS_ITS_OWN_COLUMN.search(each.name):
            by_name[each.name].append(each)
    asked = [name for name in by_name if any(is_asked_about(name, need) for need in views[0].needs)]
    separating = [
        name
        for name, found in sorted(by_name.items(), key=lambda pair: -len(pair[1]))
        if len(found) >= min_share * len(views) and len({each.value.casefold() for each in found}) > 1
        # A label that only one page uses, with phrases or scores for values, is that page's way of writing.
        if len({each.quote.source_id for each in found}) > 1
        or all(each.unit or not _PHRASE_OR_SCORE.fullmatch(each.value) for each in found)
    ]
    return list(dict.fromkeys([*asked, *separating]))


def answer(verdict: Verdict) -> Text:
    return styled("Disputed" if verdict.conflict else ANSWERS[verdict.leaning or verdict.status], verdict.status)


def need_column(need: str) -> Column:
    def text(view: CandidateView) -> Text:
        return line(answer(view.needs[need]), view.evidence(need)) if need in view.needs else ()

    def key(view: CandidateView) -> int | None:
        outcome = (view.needs[need].leaning or view.needs[need].status) if need in view.needs else "unknown"
        return None if outcome == "unknown" else list(ANSWERS).index(outcome)

    return Column("In budget" if need == "budget" else capitalized(need), text, key)


def _asked(column: AnsweredColumn) -> Column:
    def text(view: CandidateView) -> Text:
        return line(clipped(cell.value, MAX_ANSWER_CHARS)) if (cell := column.cell(view.id)) else ()

    return Column(column.heading, text, lambda view: cell.text if (cell := column.cell(view.id)) else None)


def attribute_column(name: str) -> Column:
    def own(view: CandidateView) -> Specification | None:
        return next((each for each in view.reviews.specifications if each.name == name), None)

    def text(view: CandidateView) -> Text:
        return line(found.value, view.proof(found.quote)) if (found := own(view)) else ()

    return Column(name, text, lambda view: found.value if (found := own(view)) else None)
