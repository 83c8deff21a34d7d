"""All that a page says of its subject: its prose, its amenities and specifications, and the price that it quotes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

from research_assets.kinds.shopping.models.page import Item, Price
from research_assets.kinds.shopping.reading.declared import offer_prices
from research_assets.kinds.shopping.reading.lines import address_in, is_prose, labelled_values
from research_assets.kinds.shopping.reading.pros_cons import pros_and_cons
from research_assets.kinds.shopping.reading.ratings.weighing import sub_scores
from research_assets.kinds.shopping.reading.roundups.declared import absolute_url, described
from research_assets.kinds.shopping.reading.roundups.facts import amounts
from research_assets.kinds.shopping.reading.scorer import Signals, choose, shipped_weights
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.plans import read_plans
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.subject.scores import subject_ratings, user_reviews
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import Box, HtmlBlock

_MAX_PASSAGES, _MAX_FEATURES, _MAX_LINES, _MAX_QUOTED = 80, 100, 600, 30
_MIN_PASSAGE, _LONGEST_FEATURE = 80, 160
_DESCRIPTION = re.compile(r"descri|beschreibung|overview|feature-?bullets", re.IGNORECASE)
_STRUCK_OUT = re.compile(r"unavailable|disabled|not-?available|missing")


def read_subject(regions: Regions, identity: Identity) -> Item:
    document, blocks, name = regions.document, regions.own_blocks, identity.name
    if identity.kind == "pricing":
        return read_plans(regions, name)
    item = described(name, regions.entity, document)
    item.features += _listed_features(blocks)
    if identity.kind == "shop":
        item.prices, passages = identity.prices, list(_description(blocks, item)) or item.passages
    else:
        price, _ = choose(quoted_prices(regions, name), shipped_weights("subject_weights")["quoted"])
        item.prices = [price.model_copy(update={"kind": "mention", "in_stock": None})] if price else []
        item.features += [*labelled_values(blocks), *sub_scores(regions.figures, name)]
        passages = _article(blocks)
    pros, cons = pros_and_cons(blocks, by_class=identity.kind == "review")
    item.pros, item.cons = pros or item.pros, cons or item.cons
    item.passages = list(dict.fromkeys(passages))[:_MAX_PASSAGES]
    item.features = [text for text in dict.fromkeys(item.features) if len(text) <= _LONGEST_FEATURE][:_MAX_FEATURES]
    item.ratings, item.reviews = subject_ratings(regions, identity), user_reviews(regions, identity)
    item.address = item.address or address_in([block for block in blocks[:20] if "," in block.text], by_words=False)
    item.url, item.image = None, item.image or absolute_url(document.meta.get("og:image"), document.url)
    return item


def quoted_prices(regions: Regions, name: str) -> list[tuple[Price, Signals]]:
    """The prices that a review may be stating for its subject."""
    blocks = regions.own_blocks[:_MAX_LINES]
    blocks = [block for block in blocks if not (re.search(r"\d", block.text) and regions.is_in_teaser(block.node))]
    found = islice(amounts(name, blocks, regions.document.currency_hint, lambda _: False), _MAX_QUOTED)
    return [*found, *((price, {"declared": 1.0}) for price in offer_prices(regions.entity, regions.document)[:1])]


def _is_passage(block: HtmlBlock) -> bool:
    text = block.text
    if len(text) < _MIN_PASSAGE or block.box.href or not (is_prose(block) and re.search(r"[.!?。]", text)):
        return False
    return len(text) >= 400 or not word_pattern("subject", "boilerplate").search(text)


def _article(blocks: list[HtmlBlock]) -> list[str]:
    """The paragraphs of the smallest element that holds most of the prose, which leaves out boxes around it."""
    paragraphs = list(islice(filter(_is_passage, blocks), _MAX_LINES))
    held: Counter[Box] = Counter()
    for block in paragraphs:
        held.update(dict.fromkeys(block.box.lineage(12), len(block.text)))
    enough = 0.75 * sum(len(block.text) for block in paragraphs)
    body = min((box for box in held if held[box] >= enough), key=held.__getitem__, default=None)
    return [block.text for block in paragraphs if body is None or body.start <= block.index < body.end]


def _description(blocks: list[HtmlBlock], declared: Item) -> Iterator[str]:
    """A shop's own words about the thing. Most of its other prose is about delivery, returns and credit."""
    heading, name, stated = "", " ".join(declared.name.split()[:2]), "".join(declared.passages)
    for block in blocks:
        heading = block.text if block.box.level else heading
        if _is_passage(block):
            hooks = " ".join(f"{box.classes} {box.node.id}" for box in block.box.lineage(5))
            is_labelled = word_pattern("subject", "description").match(heading) or _DESCRIPTION.search(hooks)
            if is_labelled or name in block.text or block.text[:60] in stated:
                yield block.text


def _listed_features(blocks: list[HtmlBlock]) -> Iterator[str]:
    """The list items and named values under headings such as "Amenities" and "Specifications"."""
    label = word_pattern("subject", "features")
    short = ((at, b) for at, b in enumerate(blocks, 1) if len(b.text) <= 60 and b.box.tag not in ("li", "td"))
    heads = ((at, b) for at, b in short if (label.search if b.box.level else label.fullmatch)(b.text.rstrip(":")))
    for start, head in islice(heads, 10):
        level = head.box.level or 6
        section = list(takewhile(lambda b: not 0 < b.box.level <= level, blocks[start : start + 2 * _MAX_FEATURES]))  # noqa: B023
        # A section's end is often unmarked, so it is taken to be where its entries stop.
        are_entries = [b.box.role in ("item", "cell") or b.box.tag in ("dt", "dd") for b in section]
        del section[next((at for at in range(len(section)) if not any(are_entries[at : at + 4])), len(section)) :]
        items = (b for b in section if b.box.role == "item" and not (b.href or _STRUCK_OUT.search(b.box.classes)))
        yield from (block.text for block in items if not word_pattern("subject", "unavailable").search(block.text))
        yield from labelled_values(section)
