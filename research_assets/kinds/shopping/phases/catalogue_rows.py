"""Chooses among a catalogue's rows. Each is its own item, and all are compared."""

import re

from research_assets.kinds.shopping.models import Item, Task
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.providers.exchange_rates import exchange_rate
from research_assets.kinds.shopping.reading.names.vocabulary import synonyms
from research_assets.kinds.shopping.reading.word_lists import words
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
    cells = {item.name: dict(fold(feature).partition(": ")[::2] for feature in item.features) for item in items}
    # A column in which the noun is a whole cell holds the category.
    categories = {key for row in cells.values() for key, cell in row.items() if cell.removesuffix("s") == noun}

    def verdict(name: str) -> bool | None:
        filed = [cells[name][key] for key in categories & cells[name].keys()]
        head = " ".join([_DETAILS.split(fold(name))[0], *filed])
        named = {kinds[word] for word in re.findall(r"\w+", head) if word in kinds}
        if noun in head or kinds.get(noun) in named:
            return True
        return False if named or filed else any(noun in cell for cell in cells[name].values()) or None

    verdicts = {name: verdict(name) for name in cells}
    return dict.fromkeys(cells) if set(verdicts.values()) == {False} else verdicts


def comparable_price(items: list[Item], currency: str, fetcher: PageFetcher) -> float:
    """The lowest, in that currency. Infinite if there is none."""
    amounts = [float("inf")]
    for price in (price for item in items for price in item.prices if price.currency):
        if price.currency == currency:
            amounts.append(price.amount)
        elif rate := exchange_rate(fetcher.step.access, price.currency or "", currency):
            amounts.append(price.amount * rate.rate)
    return min(amounts)
