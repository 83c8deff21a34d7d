"""A language model's reading of the query. It may only point at words of the user's that were passed over."""

import re
from operator import attrgetter

from pydantic import BaseModel

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import ParsedQuery, Task
from research_assets.kinds.shopping.phases.task import plan_searches
from research_assets.kinds.shopping.planning import read_query
from research_assets.kinds.shopping.reading.constraints.figures import is_about_a_price
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.providers.asking import Instructions
from research_assets.reading.findings import is_verbatim
from research_assets.text.quantities import parse_number
from research_assets.text.terms import terms_of, words_of

_MAX_TOPIC_WORDS, _MAX_NEED_WORDS, _MAX_ADDED = 4, 8, 3
_NEGATION_REACH = 4
_needs_of = attrgetter("topic", "constraints", "uses")


class _Reading(BaseModel):
    thing: str
    must_haves: list[str]
    uses: list[str]


_READING = Instructions(
    "Copy from the query, exactly and in few words: the kind of thing wanted, each feature that it must have (with "
    "its bound or its 'no'), and each thing that it will be used for. Leave out the budget, place, dates and party, "
    "what the person does not care about, and their story.",
    _Reading,
    max_output_tokens=500,
    skill="reading a query",
)


def with_models_reading(task: Task, step: Step) -> Task:
    """The task with what the model adds. It is asked once, and never about a reading that the user gave or changed."""
    before = task.parsed
    if not step.providers.synthesis or step.replaying or task.built_in_reading or task.is_corrected:
        return task
    if _needs_of(before) != _needs_of(read_query(task.raw_query, before.budget_currency)):
        return task
    reading = step.language_model.ask("The query", _READING, {"query": task.raw_query})
    parsed = _merged(before, reading, task.raw_query) if reading else before.model_copy(deep=True)
    # A task has no gaps of its own.
    parsed.assumptions += [f"The query was read without help: {gap.reason}." for gap in step.completeness()["gaps"]]
    if parsed == before:
        return task
    old, new = (plan_searches(each, task.config) for each in (before, parsed))
    searches = new.model_copy(update={key: own for key, own in task.searches if own != getattr(old, key)})
    return task.model_copy(update={"parsed": parsed, "built_in_reading": before, "searches": searches})


def _merged(before: ParsedQuery, reading: _Reading, query: str) -> ParsedQuery:
    """Nothing that was read is taken away, except a topic too long to be the name of a thing."""
    parsed, added = before.model_copy(deep=True), []
    if len(before.topic.split()) > _MAX_TOPIC_WORDS >= len(reading.thing.split()) and _is_said(reading.thing, query):
        parsed.topic = reading.thing.strip()
        added.append(parsed.topic)
    for needs, phrases in ((parsed.constraints, reading.must_haves), (parsed.uses, reading.uses)):
        for phrase in map(str.strip, phrases):
            if len(added) < _MAX_ADDED and _is_said(phrase, query) and _is_new(phrase, parsed):
                needs.append(phrase)
                added.append(phrase)
    if added:
        parsed.assumptions.append(f"A language model picked out {', '.join(f'“{each}”' for each in added)}.")
    return parsed


def _is_said(phrase: str, query: str) -> bool:
    """Whether these are a few of the query's words, and not cut off from a "no" before them."""
    if not (terms_of(phrase) and len(phrase.split()) <= _MAX_NEED_WORDS and is_verbatim(phrase, query)):
        return False
    clause = re.split(r"[,.;!?]", query.partition(phrase)[0])[-1]
    lead = words_of(re.sub(r"(?i)n['’]t\b|(?<=\bdo)nt\b", " not", clause))[-_NEGATION_REACH:]
    return set(lead).isdisjoint(words("queries", "without"))


def _is_new(phrase: str, parsed: ParsedQuery) -> bool:
    """Whether it repeats none of the words and figures that were read already."""
    texts = (parsed.topic, parsed.location, parsed.period, *parsed.constraints, *parsed.uses)
    read = [set(terms_of(text)) for text in (*texts, *parsed.named_items, *parsed.excluded_items) if text]
    figures = {parsed.budget_min, parsed.budget_max, parsed.adults, parsed.children, parsed.rooms, parsed.seats}
    own = set(terms_of(phrase))
    is_repeated = own <= set().union(*read) or any(terms and terms <= own for terms in read)
    numbers = map(parse_number, re.findall(r"\d+(?:[.,]\d+)*", phrase))
    return not (is_repeated or is_about_a_price(phrase)) and figures.isdisjoint(numbers)
