"""The price that an editorial review states for the thing it reviews."""

from collections.abc import Iterator

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.money import find_prices
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.offers import offer_prices
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.sentences import split_sentences

_LONGEST_FACT = 70
_MAX_LINES = 600


def stated_price(regions: Regions, identity: Identity) -> list[Price]:
    """At most one price, and never an offer: the article does not sell."""
    price = next(_candidates(regions, identity), None)
    return [price.model_copy(update={"kind": "mention", "in_stock": None})] if price else []


def _candidates(regions: Regions, identity: Identity) -> Iterator[Price]:
    hint = regions.document.currency_hint
    label = word_pattern("subject", "price_label")
    texts = [line.text for line in regions.own_blocks[:_MAX_LINES]]
    for text, below in zip(texts, [*texts[1:], ""], strict=False):
        if len(text) <= _LONGEST_FACT and label.match(text):
            is_bare_label = label.fullmatch(text.rstrip(": ")) and len(below) <= _LONGEST_FACT
            yield from find_prices(below if is_bare_label else text, hint)[:1]
    yield from offer_prices(identity.entity, regions.document)
    for text in texts:
        for sentence in split_sentences(text) if find_prices(text, hint) else ():
            prices = find_prices(sentence, hint)
            if len(prices) in (1, 2, 3) and _prices_the_subject(sentence, prices[0], identity.name):
                yield prices[0]


def _prices_the_subject(sentence: str, price: Price, name: str) -> bool:
    if word_pattern("subject", "comparing").search(sentence):
        return False
    end = sentence.find(price.quote) + len(price.quote)
    # The name may follow its price directly, as in "the $349 Alto 3".
    return bool(word_pattern("subject", "it_costs").match(sentence)) or mentions(sentence[: end + len(name) + 8], name)
