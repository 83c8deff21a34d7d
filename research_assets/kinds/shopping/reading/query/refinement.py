"""Reads a change of mind, such as "actually under $300, and no manual levers", into an earlier query."""

import re
from datetime import date

from research_assets.kinds.shopping.models.query import ParsedQuery
from research_assets.kinds.shopping.reading.query.lexicon import pattern
from research_assets.kinds.shopping.reading.query.parser import parse_query
from research_assets.text.terms import terms_of

# A thing of each category, for the words to be about.
_STAND_INS = {"product": "kettle", "software": "software", "service": "plumber"}
_REPLACED_TOGETHER = (
    ("budget_max", "budget_min", "budget_currency"),
    ("start_date", "end_date", "period"),
    *((name,) for name in ("budget_per", "location", "adults", "rooms", "seats")),
    ("children", "child_ages"),
)


def refined(query: ParsedQuery, words: str, today: date) -> ParsedQuery:
    query, kept = query.model_copy(deep=True), []
    for clause in re.split(r"[;,] (?:and |but )?", words):
        clause = pattern("en", r"(?i)^(?:<afterthoughts>[ ,]*)+").sub("", clause.strip())
        if taken_back := pattern("en", r"(?i)^<retractions> (?:<articles> )?(.+)|^no (budget|limit)$").match(clause):
            _take_back(query, taken_back[1] or "budget")
        elif clause:
            kept.append(clause)
    if kept:
        noun = _STAND_INS.get(query.category, query.category)
        _take_in(query, parse_query(f"{noun}, {', '.join(kept)}", today=today, default_currency=query.budget_currency))
    return query


def _take_back(query: ParsedQuery, what: str) -> None:
    if re.search(r"budget|price", what, re.IGNORECASE):
        query.budget_max = query.budget_min = None
    if stems := set(terms_of(what)):
        query.constraints = [each for each in query.constraints if not stems <= set(terms_of(each))]
        query.uses = [each for each in query.uses if not stems <= set(terms_of(each))]


def _take_in(query: ParsedQuery, new: ParsedQuery) -> None:
    for names in _REPLACED_TOGETHER:
        if any(getattr(new, name) is not None for name in names[:2] if name != "child_ages"):
            for name in names:
                setattr(query, name, getattr(new, name))
    # "32GB RAM" takes the place of "16GB RAM", and "no pool" that of "pool".
    subjects = [_subject(each) for each in new.constraints]
    query.constraints = [*(each for each in query.constraints if _subject(each) not in subjects), *new.constraints]
    query.uses = list(dict.fromkeys([*query.uses, *new.uses]))
    query.excluded_items = list(dict.fromkeys([*query.excluded_items, *new.excluded_items]))


def _subject(constraint: str) -> set[str]:
    return set(terms_of(re.sub(r"[\d.,]+", " ", constraint))) - set(terms_of("under over least most less more than"))
