"""Reads a change of mind, such as "actually under $300, and no manual levers", into an earlier query."""

import math
import re
from datetime import date

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.query import ParsedQuery
from research_assets.kinds.shopping.reading.query.lexicon import meanings, pattern, subject_of
from research_assets.kinds.shopping.reading.query.parser import fields_of
from research_assets.kinds.shopping.reading.query.topic import thing_of
from research_assets.reading.tagger import tag
from research_assets.text.folding import fold

CHEAPER_BUDGET_SHARE = 0.8

_REPLACED_TOGETHER = {
    "budget": ("budget_max", "budget_min"),
    "dates": ("start_date", "end_date", "period"),
    "place": ("location",),
    "children": ("children", "child_ages"),
}


def refined(query: ParsedQuery, words: str, today: date, price: float | None = None) -> tuple[ParsedQuery, list[str]]:
    """The changed query, and sentences on how the words were taken. `price` is the pick's, in the budget's terms."""
    tagged, fields, notes = tag(words, is_change=True), query.model_dump(), []
    new = fields_of(tagged, query.category, today, query.budget_currency)
    for span in tagged.marked("retracted"):
        subject = subject_of(span.text)
        for word in pattern("<=fields>").findall(fold(span.text)):
            fields = {k: v for k, v in fields.items() if k not in _REPLACED_TOGETHER[meanings("fields")[word]]}
        for name in ("constraints", "uses", "excluded_items"):
            fields[name] = [each for each in fields[name] if not (subject and subject <= subject_of(each))]
    for names in _REPLACED_TOGETHER.values():
        if new.keys() & names:
            fields = {name: value for name, value in fields.items() if name not in names}
    for need in new["constraints"]:
        if restated := [each for each in fields["constraints"] if _restates(need, each)]:
            fields["constraints"].remove(min(restated, key=lambda each: len(subject_of(each) ^ subject_of(need))))
    for name in ("constraints", "uses", "excluded_items"):
        new[name] = list(dict.fromkeys([*fields[name], *new[name]]))
    for gone in {*query.constraints, *query.uses} - {*new["constraints"], *new["uses"]}:  # "55 inch TV", "TV for sport"
        fields["topic"] = re.sub(rf"\b(?:for (?:an? )?)?{re.escape(gone)}(?: |$)", "", fields["topic"]).strip() or gone
    if len(named := new.pop("named_items")) > 1:
        new |= {"named_items": named, "topic": " vs ".join(named)}
    elif named:
        notes.append(f"`research add` adds a candidate such as {named[0]}.")
    elif subject_of(thing := thing_of(tagged)) - subject_of(" ".join([query.topic, *new["constraints"]])):
        new["topic"] = thing
    if tagged.marked("cheap") and "budget_max" not in new:
        new |= {"budget_min": None, "budget_max": _cheaper(query, price, notes)}
    notes += [f"Not understood, and left out: “{clause}”." for clause in tagged.context if subject_of(clause)]
    return ParsedQuery.model_validate(fields | new | {"assumptions": query.assumptions}), notes


def _cheaper(query: ParsedQuery, price: float | None, notes: list[str]) -> float:
    if price and price <= (query.budget_max or price):
        notes.append(f"Cheaper is taken as less than the pick's {price:,.2f} {query.budget_currency}.")
        return math.ceil(price) - 1 if price > 20 else round(price - 0.01, 2)
    if not query.budget_max:
        raise BadInputError("Cheaper than what? There is no budget, and no pick with a price. Say 'under $300'.")
    notes.append(f"Cheaper is taken as {CHEAPER_BUDGET_SHARE:.0%} of the budget.")
    return round(query.budget_max * CHEAPER_BUDGET_SHARE, 2)


def _restates(new: str, old: str) -> bool:
    """ "32GB RAM" takes the place of "at least 16GB RAM", "under 1 kg" of "under 3 lbs", and "no pool" of "pool"."""
    ours, theirs = subject_of(new), subject_of(old)
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)
