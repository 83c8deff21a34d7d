"""Chooses among a catalogue's rows. Each is its own item, and all are compared."""

import re
from itertools import takewhile

from research_assets.kinds.shopping.models import Item, Task
from research_assets.kinds.shopping.providers.exchange_rates import conversion
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, synonyms
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.providers.access import Access
from research_assets.text.folding import fold

# What follows says what a thing has or is for.
_DETAILS = re.compile(r" (?:with|for|mit|fur|para|pour) |[,(]|\d ?(?:gb|tb|mp) \w+ ?$")


def wants_cheapest(task: Task) -> bool:
    """Whether the price comes before the score, as for "cheapest kettle" in a catalogue."""
    cheap = (*words("queries", "cheap"), "least expensive", "lowest price")
    return bool(task.config.sources) and any(re.search(rf"\b{word}", fold(task.raw_query)) for word in cheap)


def is_of_the_kind(items: list[Item], task: Task) -> dict[str, bool | None]:
    """Whether each row is what the query asks for, by its name. None where it names no kind, as "Bosch TWK3"."""
    kinds, topic = synonyms("kinds", "accessories"), _DETAILS.split(fold(task.parsed.topic))[0].split()
    noun = next((word for word in reversed(topic) if word.removesuffix("s") in kinds), "".join(topic[-1:]))
    noun = noun.removesuffix("s")
    own = rf"{re.escape(noun)}(?:e?s)?$"
    cells = {item.name: dict(fold(feature).partition(": ")[::2] for feature in item.features) for item in items}
    # A column in which the noun is a whole cell holds the category.
    categories = {key for row in cells.values() for key, cell in row.items() if cell.removesuffix("s") == noun}
    accessories = listed("accessories")
    modifiers = (generic_words() | listed("brands", "variants", "product_lines", "families")) - kinds.keys()

    def names_it(text: str) -> bool | None:
        """Whether the noun is the text's last. None if that is unclear, as in "Kettle Chips"."""
        head = re.findall(r"\w+", _DETAILS.split(f" {text}")[0])
        same = [at for at, w in enumerate(head) if re.search(own, w) or kinds.get(w, w) == kinds.get(noun)]
        if not same:
            return False if kinds.keys() & head else None
        after = head[same[-1] + 1 :]
        if accessories.intersection(after):
            return False
        # A model's number or a size ends the name.
        return all(len(word) < 3 or word in modifiers for word in takewhile(str.isalpha, after)) or None

    def verdict(name: str) -> bool | None:
        filed, named = [cells[name][key] for key in categories & cells[name].keys()], names_it(fold(name))
        if filed and not (named is False and noun in fold(name)):
            return bool(named) or any(map(names_it, filed))
        return any(map(names_it, cells[name].values())) or None if named is None else named

    verdicts = {name: verdict(name) for name in cells}
    return dict.fromkeys(cells) if set(verdicts.values()) == {False} else verdicts


def comparable_price(items: list[Item], currency: str, access: Access) -> float:
    """The lowest, in that currency. Infinite if there is none."""
    amounts = [float("inf")]
    for price in (price for item in items for price in item.prices if price.currency):
        if price.currency == currency:
            amounts.append(price.amount)
        elif converted := conversion(access, price.amount, price.currency or "", currency):
            amounts.append(converted.amount)
    return min(amounts)
