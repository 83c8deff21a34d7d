"""The prices that an editorial review may be stating for the thing it reviews, with their signals."""

import re

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.money import find_prices
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.structured import Entity
from research_assets.kinds.shopping.reading.subject.offers import offer_prices
from research_assets.kinds.shopping.reading.subject.ranker import choose, subject_weights
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.sentences import split_sentences

_MAX_LINES = 600
_MAX_RIVALS = 30


def stated_price(regions: Regions, entity: Entity, name: str) -> list[Price]:
    """At most one price, and never an offer: the article does not sell."""
    found = quoted_prices(regions, entity, name)
    best, _ = choose({at: signals for at, (_, signals) in enumerate(found)}, subject_weights()["quoted"])
    return [] if best is None else [found[best][0].model_copy(update={"kind": "mention", "in_stock": None})]


def quoted_prices(regions: Regions, entity: Entity, name: str) -> list[tuple[Price, Signals]]:
    hint, label = regions.document.currency_hint, word_pattern("subject", "price_label")
    found: list[tuple[Price, Signals]] = []
    blocks = regions.own_blocks[:_MAX_LINES]
    for above, block in zip([None, *blocks], blocks, strict=False):
        is_fact = len(block.text) <= 70
        for sentence in (
            split_sentences(block.text) if len(found) < _MAX_RIVALS and find_prices(block.text, hint) else ()
        ):
            for place, price in enumerate(find_prices(sentence, hint)[:3]):
                before, _, after = sentence.partition(price.quote)
                # The name may follow its price directly, as in "the $349 Alto 3".
                is_named = mentions(f"{before} {after[: len(name) + 8]}", name)
                has_name = re.search(r"\w,? [A-Z]\w+|^\w+ [A-Z\d]", before) or re.match(r" [A-Z]\w", after)
                signals: Signals = {
                    "quoted": 1,
                    "the_first": not found,
                    "later_in_its_sentence": place > 0,
                    "labelled": is_fact and bool(label.search(before)),
                    "below_a_label": is_fact and above is not None and bool(label.fullmatch(above.text.rstrip(": "))),
                    "in_a_short_line": is_fact,
                    "after_the_name": is_named,
                    "after_another_name": bool(has_name) and not is_named,
                    "after_it_costs": bool(word_pattern("subject", "it_costs").search(before)),
                    "compared_before": bool(word_pattern("subject", "comparing").search(before)),
                    "compared_after": bool(word_pattern("subject", "comparing").search(after)),
                    "in_a_teaser": regions.is_in_teaser(block.node),
                }
                found.append((price, signals))
    return found + [(price, {"declared": 1}) for price in offer_prices(entity, regions.document)[:1]]
