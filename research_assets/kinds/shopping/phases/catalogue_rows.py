"""Chooses among a catalogue's rows. Each is its own item, and all are compared."""

import re

from research_assets.kinds.shopping.models import Item, Task
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.providers.exchange_rates import exchange_rate
from research_assets.kinds.shopping.reading.names.vocabulary import synonyms
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.folding import fold

# One row that names the kind may be a model that happens to, as "Surface Laptop" does among laptops.
_MIN_ROWS_OF_THE_KIND = 2


def wants_cheapest(task: Task) -> bool:
    """Whether the price comes before the score, as for "cheapest kettle" in a catalogue."""
    cheap = (*words("queries", "cheap"), "least expensive", "lowest price")
    return bool(task.config.sources) and any(re.search(rf"\b{word}", fold(task.raw_query)) for word in cheap)


def of_other_kinds(items: list[Item], task: Task) -> set[str]:
    """The names of the rows that are not what the query asks for, such as the toasters among kettles."""
    kinds, topic = synonyms("kinds"), re.split(r" (?:for|with|fur|para|pour) ", fold(task.parsed.topic))[0].split()
    noun = next((word for word in reversed(topic) if word.removesuffix("s") in kinds), "".join(topic[-1:]))
    noun = noun.removesuffix("s")
    texts = {item.name: fold(" ".join([item.name, *(f.partition(": ")[2] for f in item.features)])) for item in items}
    named = {name: {kinds.get(word) for word in fold(name).split()} - {None} for name in texts}
    others = {name for name, text in texts.items() if noun not in text and kinds.get(noun) not in named[name]}
    if len(texts) - len(others) >= _MIN_ROWS_OF_THE_KIND:
        return others
    return {name for name in others if named[name] and len(others) < len(texts)}


def comparable_price(items: list[Item], currency: str, fetcher: PageFetcher) -> float:
    """The lowest, in that currency. Infinite if there is none."""
    amounts = [float("inf")]
    for price in (price for item in items for price in item.prices if price.currency):
        if price.currency == currency:
            amounts.append(price.amount)
        elif rate := exchange_rate(fetcher.tools.access, price.currency or "", currency):
            amounts.append(price.amount * rate.rate)
    return min(amounts)
