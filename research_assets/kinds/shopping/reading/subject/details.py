"""The subject's prose, its amenities and specifications, and its address."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.elements import ancestors, hooks_of
from research_assets.kinds.shopping.reading.labelled import labelled_values
from research_assets.kinds.shopping.reading.structured import Entity, bare_name, child, declared_values, string, values
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.layout import text_of
from research_assets.text.markup import HEADINGS

_MAX_PASSAGES = 80
_MAX_FEATURES = 100
_SHORTEST_PASSAGE = 80
_LONGEST_FEATURE = 160
_ENTRIES = ("li", "tr", "dt", "dd")
_ADDRESS_PARTS = ("streetAddress", "postalCode", "addressLocality", "addressRegion", "addressCountry")
_ADDRESS_ELEMENTS = "address,[itemprop=address],[class*=address i],[data-testid*=address i]"
_DESCRIPTION = re.compile(r"descri|beschreibung|overview|feature-?bullets", re.IGNORECASE)
_STRUCK_OUT = re.compile(r"unavailable|disabled|not-?available|strike|line-through|missing", re.IGNORECASE)


def article_passages(regions: Regions) -> list[str]:
    """The paragraphs of the smallest element that holds most of the prose, which leaves out boxes around it."""
    paragraphs = [(line, ancestors(line.node, 12)[1:]) for line in regions.own_blocks if _is_prose(line)][:300]
    held: Counter[int] = Counter()
    for line, boxes in paragraphs:
        held.update(dict.fromkeys((box.mem_id for box in boxes), len(line.text)))
    enough = 0.75 * sum(len(line.text) for line, _ in paragraphs)
    body = min((box for box in held if held[box] >= enough), key=held.__getitem__, default=None)
    kept = (line.text for line, boxes in paragraphs if body is None or any(box.mem_id == body for box in boxes))
    return list(dict.fromkeys(kept))[:_MAX_PASSAGES]


def description_passages(regions: Regions, entity: Entity, name: str) -> list[str]:
    """A shop's own words about the thing. Most of its other prose is about delivery, returns and credit."""
    stated = string(entity, "description") or ""
    found = []
    is_below_label = False
    for line in regions.own_blocks:
        if line.node.tag in HEADINGS:
            is_below_label = bool(word_pattern("subject", "description").match(line.text))
        elif _is_prose(line) and (is_below_label or line.text[:60] in stated or _describes(line, name)):
            found.append(line.text)
    if not found and len(stated) >= 40 and "<" not in stated:
        found = [stated]
    return list(dict.fromkeys(found))[:_MAX_PASSAGES]


def _describes(line: HtmlBlock, name: str) -> bool:
    names_it = " ".join(name.split()[:2]) in line.text
    return names_it or any(_DESCRIPTION.search(hooks_of(node)) for node in ancestors(line.node, 5))


def _is_prose(line: HtmlBlock) -> bool:
    text, block = line.text, line.node
    if len(text) < _SHORTEST_PASSAGE or block.tag in HEADINGS or block.tag in ("figcaption", "button", "option"):
        return False
    if (
        text[0] in "{["
        or not re.search(r"[.!?。]", text)
        or (len(text) < 400 and word_pattern("subject", "boilerplate").search(text))
    ):
        return False
    if any(node.tag in ("a", "aside", "label") for node in ancestors(block, 4)):
        return False
    links = (node for node in islice(block.iter(), 10) if node.tag == "a")
    return len(text) > 300 or 2 * sum(len(link.text()) for link in links) < len(text)


def features(regions: Regions, entity: Entity, *, is_article: bool) -> list[str]:
    """What the subject has. A structured amenity that it lacks reads "Pool: no"; a struck-out one is left out."""
    found = [*_structured_features(entity), *declared_values(entity), *_listed_features(regions.own_blocks)]
    found += labelled_values(regions.own_blocks) if is_article else ()
    return list(dict.fromkeys(text for text in found if 1 < len(text) <= _LONGEST_FEATURE))[:_MAX_FEATURES]


def _structured_features(entity: Entity) -> Iterator[str]:
    for feature in [
        *values(entity, "amenityFeature"),
        *values(entity, "additionalProperty"),
        *values(entity, "featureList"),
    ]:
        if isinstance(feature, str):
            yield " ".join(feature.split())
        elif isinstance(feature, dict) and (name := string(feature, "name")):
            yield _named_value(name, feature, "value")
    if values(entity, "petsAllowed"):
        yield _named_value("Pets allowed", entity, "petsAllowed")


def _named_value(name: str, entity: Entity, key: str) -> str:
    value = string(entity, key) or str(next((each for each in values(entity, key) if isinstance(each, bool)), True))
    answer = bare_name(value).casefold()
    if answer in ("false", "no", "0"):
        return f"{name}: no"
    if answer in ("true", "yes"):
        return name
    return " ".join(filter(None, [f"{name}:", value, string(entity, "unitText")]))


def _listed_features(lines: list[HtmlBlock]) -> Iterator[str]:
    """The list items and named values under headings such as "Amenities" and "Specifications"."""
    for start in islice((index for index, line in enumerate(lines, 1) if _heads_features(line)), 10):
        level = lines[start - 1].box.level or 6
        below = lines[start : start + 2 * _MAX_FEATURES]
        section = below[: next((at for at, line in enumerate(below) if 0 < (line.box.level or 0) <= level), None)]
        items = [next((node for node in ancestors(line.node, 4) if node.tag in _ENTRIES), None) for line in section]
        # A section's end is often unmarked, so it is taken to be where its entries stop.
        end = next((at for at in range(len(items)) if not any(items[at : at + 4])), len(items))
        yield from (text_of(item) for item in items[:end] if item and item.tag == "li" and _is_offered(item))
        yield from labelled_values(section[:end])


def _heads_features(line: HtmlBlock) -> bool:
    if len(line.text) > 60 or line.node.tag in ("li", "td"):
        return False
    pattern = word_pattern("subject", "features")
    return bool(pattern.search(line.text) if line.node.tag in HEADINGS else pattern.fullmatch(line.text.rstrip(":")))


def _is_offered(item: LexborNode) -> bool:
    """It is neither struck out nor a mere link."""
    text = text_of(item)
    is_lacking = item.css_first("del, s, strike") or _STRUCK_OUT.search(item.attributes.get("class") or "")
    is_link = text_of(item.css_first("a[href]")) == text
    return not (is_lacking or is_link or word_pattern("subject", "unavailable").search(text))


def address(regions: Regions, entity: Entity) -> str | None:
    """From structured data, else from an element named so beside the heading."""
    parts: list[str] = []
    for part in filter(None, (string(child(entity, "address"), key) for key in _ADDRESS_PARTS)):
        if not any(part in known for known in parts):
            parts.append(part)
    if stated := ", ".join(parts) or string(entity, "address"):
        return stated
    for box in ancestors(regions.heading, 3) if regions.heading else ():
        for element in box.css(_ADDRESS_ELEMENTS)[:5]:
            text = text_of(element)
            if regions.zone(element) == "own" and 10 <= len(text) <= 160 and "," in text and "@" not in text:
                return text
    return None
