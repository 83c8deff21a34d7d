"""Turns the spans that the tagger marks into a `ParsedQuery`. Words that it leaves unmarked are context."""

import re
import unicodedata
from datetime import date
from typing import Any

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.query import ParsedQuery
from research_assets.kinds.shopping.reading.names.vocabulary import places
from research_assets.kinds.shopping.reading.query.amounts import is_a_price_limit, read_budget
from research_assets.kinds.shopping.reading.query.dates import read_dates
from research_assets.kinds.shopping.reading.query.lexicon import count_of, pattern
from research_assets.kinds.shopping.reading.query.topic import styles_of, topic_of
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.reading.tagger import SHOPPING, Span, Tagged, tag
from research_assets.text.folding import fold

MAX_QUERY_CHARS = 1000
MAX_FIELD_CHARS = 300
ADULT_AGE = 18

_COUNT = r"(\d{1,4}|<=numbers>)"
_EXAMPLE = 'such as "family hotel in Crete in June under 150 EUR"'


def parse_query(text: str, *, today: date | None = None, default_currency: str = "EUR") -> ParsedQuery:
    """Reads a query. `default_currency` serves a budget with no currency, and a bare `$` if it is a dollar."""
    if not re.fullmatch("[A-Za-z]{3}", default_currency):
        raise BadInputError(f"{default_currency!r} is not a currency. Give a three-letter code such as EUR or USD.")
    tagged, currency = tag(_checked(text)), default_currency.upper()
    category = max(SHOPPING, key=tagged.classes.__getitem__)
    fields = fields_of(tagged, category, today or date.today(), currency)  # noqa: DTZ011 (the user's own day is meant)
    topic = topic_of(tagged, category, fields["named_items"])[:MAX_FIELD_CHARS].strip()
    if not any(map(str.isalnum, topic)):
        raise BadInputError(f"The query does not say what to choose. Name it, {_EXAMPLE}.")
    if len(fields["named_items"]) < 2:
        fields["named_items"] = []
    wishes = ["affordable" for span in tagged.marked("cheap") if span.text not in topic]
    fields["uses"] = _distinct([*fields["uses"], *wishes, *styles_of(tagged, category)])
    return ParsedQuery.model_validate(fields | {"topic": topic, "category": category, "language": tagged.language})


def _checked(text: str) -> str:
    if len(text) > MAX_QUERY_CHARS:
        raise BadInputError(f"The query has {len(text):,} characters. Shorten it to {MAX_QUERY_CHARS:,} or fewer.")
    printable = "".join(" " if _is_decoration(letter) else letter for letter in unicodedata.normalize("NFC", text))
    if not printable.strip():
        raise BadInputError(f"The query is empty. Say what you want to choose, {_EXAMPLE}.")
    if not any(map(str.isalpha, printable)):
        raise BadInputError(f"The query has no words. Say what you want to choose, {_EXAMPLE}.")
    return " ".join(printable.split()).strip('"“”„«» ' if printable.strip()[0] in '"“„«' else " ")


def _is_decoration(letter: str) -> bool:
    """A control character or an emoji."""
    return not letter.isprintable() or letter == "\ufe0f" or (unicodedata.category(letter) == "So" and letter != "°")


def fields_of(tagged: Tagged, category: str, today: date, currency: str) -> dict[str, Any]:
    """The fields of a `ParsedQuery` that the spans set, apart from the topic."""

    def said(*marks: str) -> list[str]:
        return _distinct([_completed(span, tagged) for span in tagged.marked(*marks)])

    assumptions: list[str] = []
    fields = read_dates(", ".join(said("dates")), today, assumptions) if said("dates") else {}
    party, uses = ", ".join(said("party")), said("use")
    if category in ("hotel", "restaurant"):
        fields |= _read_party(party, assumptions) if party else {}
    elif party and (category == "software" or pattern("<seats>").search(fold(party))):
        fields["seats"] = _head_count(party)
    else:
        uses += said("party")
    budget = said("budget") or list(filter(is_a_price_limit, said("must")))
    fields |= read_budget(" ".join(budget), currency, assumptions) if budget else {}
    if category == "software" and fields.get("budget_per") == "person":
        fields["budget_per"] = "seat"
    place = next(iter(said("place")), "").removeprefix("the ")
    is_plausible = category not in ("product", "software") or place[:1].isupper() or fold(place) in places()
    if place and is_plausible and not pattern("<here>").fullmatch(fold(place)):
        fields["location"] = place
    elif here := pattern("<near_me>").search(fold(tagged.text)):
        assumptions.append(f'"{here[0]}" names no place, so none is used. Name a town to narrow the search.')
    nearby = [f"near {other}" for other in said("place")[1:] if f"near {other}" in tagged.text]
    named = said("named")
    if named and (line := re.match(r"(\D+ )\d", named[0])):  # "Pixel 8 vs 9"
        named = [line[1] + name if re.match(r"\d+[a-z]?\b", name) else name for name in named]
    return fields | {
        "budget_currency": fields.get("budget_currency", currency),
        "constraints": _distinct(
            [each for must in said("must") + nearby if must not in budget for each in _refusals(must)]
        ),
        "uses": uses,
        "named_items": _distinct(named),
        "excluded_items": said("excluded"),
        "assumptions": assumptions,
    }


def _completed(span: Span, tagged: Tagged) -> str:
    """A must-have that stops at an article, as "within 500 m of the" does, takes the unmarked word that follows."""
    is_cut = span.mark == "must" and span.text.split()[-1] in words("queries", "articles", tagged.language)
    free = tagged.text[span.end : min((s.start for s in tagged.spans if s.start >= span.end), default=None)]
    return span.text + (noun[0] if is_cut and (noun := re.match(r" [\w-]+", free)) else "")


def _refusals(must: str) -> list[str]:
    """ "No ads or fees" is two must-haves."""
    first, *others = re.split(r" (?:or|nor|oder|ni) ", must) if pattern("<without> ").match(fold(must)) else [must]
    return [first, *(f"{first.split()[0]} {other}" for other in others)]


def _distinct(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(text[:MAX_FIELD_CHARS].strip() for text in texts if any(map(str.isalnum, text))))


def _head_count(typed: str) -> int | None:
    """Of "a team of 12" or "me and my wife"."""
    if counts := pattern(rf"(?!<articles>){_COUNT}").findall(fold(typed)):
        return count_of(counts[0])
    return 2 if pattern("<couple>").search(fold(typed)) else 1 if pattern("<solo>").search(fold(typed)) else None


def _read_party(typed: str, assumptions: list[str]) -> dict[str, Any]:
    """Who a stay or a meal is for: adults, children and their ages, and rooms."""
    rest, fields = fold(typed), dict[str, Any]()
    for field in ("rooms", "adults", "children"):
        counted = pattern(rf"{_COUNT}[ -]?<{field}>")
        if counts := counted.findall(rest):
            fields[field] = sum(map(count_of, counts))
            rest = counted.sub(" kids " if field == "children" else " ", rest)
    # Figures that follow the children, or that come with years or months, are ages.
    if aged := pattern(r"<children>.*|\d+(?:\W+(?:<to> )?\d+)*[ -]?(?:<years>|<months_old>).*").search(rest):
        figures = pattern(r"(\d+)[ -]?(<months_old>)?").findall(aged[0])
        if ages := [age for figure, months in figures if (age := int(figure) // (12 if months else 1)) < ADULT_AGE]:
            fields.update(children=max(fields.get("children", 0), len(ages)), child_ages=ages)
        rest = rest[: aged.start()]
    if "adults" not in fields and (heads := _head_count(rest)):
        children = fields.get("children", 0)
        fields["adults"] = heads - children if heads > max(children, 2) else heads
        if heads > 2 and not children:
            assumptions.append(f"No children were counted, so all {heads} people are taken to be adults.")
    return fields
