"""Runs the readers of a query in order, the least ambiguous first."""

import re
import unicodedata
from datetime import date

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.base import Category
from research_assets.kinds.shopping.models.query import ParsedQuery
from research_assets.kinds.shopping.reading.query.amounts import read_budget, read_measures
from research_assets.kinds.shopping.reading.query.category import implied_category, stated_category
from research_assets.kinds.shopping.reading.query.dates import read_dates, read_stay_length
from research_assets.kinds.shopping.reading.query.draft import Draft
from research_assets.kinds.shopping.reading.query.items import read_alternatives, read_comparison
from research_assets.kinds.shopping.reading.query.location import read_location
from research_assets.kinds.shopping.reading.query.needs import read_occasion, read_uses, uses_in_topic
from research_assets.kinds.shopping.reading.query.party import read_party, read_seats
from research_assets.kinds.shopping.reading.query.topic import read_topic

MAX_QUERY_CHARS = 1000
MAX_FIELD_CHARS = 300

_EXAMPLE = 'such as "family hotel in Crete in June under 150 EUR"'


def parse_query(text: str, *, today: date | None = None, default_currency: str = "EUR") -> ParsedQuery:
    """Reads a query. `default_currency` serves a budget with no currency, and a bare `$` if it is a dollar."""
    if not re.fullmatch("[A-Za-z]{3}", default_currency):
        raise BadInputError(f"{default_currency!r} is not a currency. Give a three-letter code such as EUR or USD.")
    draft = Draft.of(_checked(text))
    draft.fields["budget_currency"] = default_currency.upper()
    read_occasion(draft)
    category = draft.fields.get("topic") or stated_category(draft)
    _read_figures(draft, category, today or date.today())  # noqa: DTZ011 (the user's own day is meant)
    if not read_comparison(draft):
        read_alternatives(draft)
    read_location(draft, category)
    category = category or implied_category(draft)
    is_local = category in ("hotel", "restaurant", "service")
    read_uses(draft, is_local=is_local)
    read_topic(draft, is_local=is_local)
    if not draft.fields.get("named_items"):
        draft.uses += uses_in_topic(draft.fields["topic"], draft.language, is_local=is_local and category != "service")
    return _finished(draft, category)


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


def _read_figures(draft: Draft, category: Category | None, today: date) -> None:
    is_trip = category in ("hotel", "restaurant") or (category is None and _sounds_like_a_trip(draft))
    read_dates(draft, today, is_trip=is_trip)
    if is_trip:
        read_party(draft)
    elif category != "product":
        read_seats(draft, is_software=category == "software" or bool(draft.find("<per> <seats>")))
    if draft.has_digits:
        read_measures(draft, pounds_are_money=is_trip or category in ("software", "service"))
    read_budget(draft, draft.fields["budget_currency"])
    if is_trip:
        read_stay_length(draft)


def _sounds_like_a_trip(draft: Draft) -> bool:
    if draft.find(r"\d ?<adults>"):
        return True
    return bool(draft.find("<hotel_if_placed|restaurant_if_placed>") and draft.find(r" <in|near> "))


def _finished(draft: Draft, category: Category) -> ParsedQuery:
    fields = draft.fields
    if not any(map(str.isalnum, fields["topic"])):
        if category != "hotel":
            raise BadInputError(f"The query does not say what to choose. Name it, {_EXAMPLE}.")
        fields["topic"] = "hotel"
        draft.assumptions.append("The query does not say what to choose, so a hotel is assumed.")
    if category == "software" and fields.get("budget_per") == "person":
        fields["budget_per"] = "seat"
    if fields.get("budget_min", 0) > fields.get("budget_max", float("inf")):
        raise BadInputError("The budget's lower end is above its upper end. Write it like 100-200 EUR.")
    fields["topic"] = fields["topic"][:MAX_FIELD_CHARS].strip()
    fields["constraints"] = [constraint for _, constraint in sorted(draft.constraints)]
    fields["uses"] = [use for use in draft.uses if use not in fields["constraints"]]
    for key in ("constraints", "uses", "named_items", "excluded_items"):
        fields[key] = list(
            dict.fromkeys(filter(None, (text.strip()[:MAX_FIELD_CHARS] for text in fields.get(key, []))))
        )
    return ParsedQuery(category=category, language=draft.language, assumptions=draft.assumptions, **fields)
