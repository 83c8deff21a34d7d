"""The subject's prose, its amenities and specifications, and its address."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.reading.elements import ancestors, element_after, hooks_of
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
    """The list items and table rows under headings such as "Amenities" and "Specifications"."""
    end = 0
    for index, line in enumerate(lines):
        if index < end or not _heads_features(line):
            continue
        level = line.node.tag if line.node.tag in HEADINGS else "h6"
        below = lines[index + 1 : index + 2 * _MAX_FEATURES]
        ends = (n for n, each in enumerate(below) if each.node.tag in HEADINGS and each.node.tag <= level)
        section = below[: next(ends, None)]
        found = list(_entries(section))
        end = index + len(section) if found else end
        yield from found


def _heads_features(line: HtmlBlock) -> bool:
    if len(line.text) > 60 or line.node.tag in ("li", "td"):
        return False
    pattern = word_pattern("subject", "features")
    return bool(pattern.search(line.text) if line.node.tag in HEADINGS else pattern.fullmatch(line.text.rstrip(":")))


def _entries(section: list[HtmlBlock]) -> Iterator[str]:
    seen: set[int] = set()
    misses = 0
    for line in section:
        around = ancestors(line.node, 4)
        entry = next((node for node in around if node.tag in ("li", "tr", "dt", "dd")), None)
        misses = 0 if entry else misses + 1
        if misses > 3:
            return
        if entry is None or entry.mem_id in seen or entry.tag == "dd" or len(line.text) > _LONGEST_FEATURE:
            continue
        seen.add(entry.mem_id)
        if entry.tag == "li":
            is_lacking = entry.css_first("del, s, strike") or _STRUCK_OUT.search(entry.attributes.get("class") or "")
            is_link = (link := entry.css_first("a[href]")) and text_of(link) == line.text
            if not (is_lacking or is_link or word_pattern("subject", "unavailable").search(text_of(entry))):
                yield text_of(entry)
        elif len(pair := list(entry.iter()) if entry.tag == "tr" else [entry, *_definition(entry)]) == 2:
            name, value = map(text_of, pair)
            if name and value:
                yield f"{name.rstrip(': ')}: {value}"


def _definition(term: LexborNode) -> list[LexborNode]:
    following = element_after(term)
    return [following] if following is not None and following.tag == "dd" else []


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
