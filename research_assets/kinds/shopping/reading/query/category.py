"""What kind of thing a query asks for."""

from typing import cast

from research_assets.kinds.shopping.models.base import Category
from research_assets.kinds.shopping.reading.names.vocabulary import listed, places
from research_assets.kinds.shopping.reading.query.draft import Draft
from research_assets.kinds.shopping.reading.query.lexicon import meanings, phrases_in
from research_assets.text.folding import fold

_CATEGORIES: tuple[Category, ...] = ("software", "service", "restaurant", "hotel", "product")
_HEAD_FIRST_LANGUAGES = ("es", "fr")


def category_words(draft: Draft) -> list[tuple[Category, int, int]]:
    """The words still unread that name a category, each with its start and end."""
    found: list[tuple[Category, int, int]] = []
    for phrase, start, end in phrases_in(draft.rest):
        if (not found or start >= found[-1][2]) and (category := _category_of(phrase, draft)):
            found.append((category, start, end))
    return found


def _category_of(phrase: str, draft: Draft) -> Category | None:
    named = next((category for category in _CATEGORIES if phrase in draft.words(category)), None)
    if named or " " in phrase:
        return named
    endings = meanings(draft.language, "endings").items()
    return next((cast("Category", category) for ending, category in endings if phrase.endswith(ending)), None)


def stated_category(draft: Draft) -> Category | None:
    """The category of the head noun: "hotel booking software" is software, "software for hotels" too."""
    found = category_words(draft)
    if not found:
        return None
    category, _, end = found[0]
    if draft.language in _HEAD_FIRST_LANGUAGES:
        return category
    for following, start, following_end in found[1:]:
        between = draft.rest[end:start].split()
        if len(between) > 1 or any(word in draft.words("links", "without", "near") or "," in word for word in between):
            break
        if (category, following) != ("software", "service"):
            category = following
        end = following_end
    return category


def implied_category(draft: Draft) -> Category:
    """For a query with no noun of a category: what its place, party or named items suggest."""
    said = {phrase for phrase, _, _ in phrases_in(fold(draft.text))}
    fields = draft.fields
    if location := fields.get("location"):
        if not said.isdisjoint(draft.words("restaurant_if_placed")):
            return "restaurant"
        if not said.isdisjoint(draft.words("hotel_if_placed")) or fields.get("adults") or fields.get("rooms"):
            return "hotel"
        return "product" if fold(location).removeprefix("the ") in places("countries") else "service"
    if fields.get("budget_per") == "night":
        return "hotel"
    if fields.get("seats") or str(fields.get("budget_per")).startswith("seat"):
        return "software"
    names = [fold(name) for name in fields.get("named_items", []) + fields.get("excluded_items", [])]
    if names and not any(map(_looks_like_goods, names)):
        draft.assumptions.append("The query does not say what kind of thing it names, so software is assumed.")
        return "software"
    return "product"


def _looks_like_goods(name: str) -> bool:
    found = name.replace("'", "").replace("-", "").split()
    makers = listed("brands") - listed("software_makers") | listed("product_lines")
    numbered = any(map(str.isdigit, name)) and len(found) > 1 and found[0] not in listed("software_makers")
    return numbered or not makers.isdisjoint([*found, "".join(found[:2])])
