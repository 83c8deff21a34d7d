"""A page's JSON-LD, microdata and RDFa Lite, as plain dicts in one shape.

`@type` is always a list of bare names (`["Product"]`), and keys have no vocabulary prefix. Any other value may be
a string, a number, a dict or a list of those, so read it with `values`, `children`, `child` or `string`.
References by `@id` are resolved, so entities can form cycles: do not recurse over them.
"""

import html
import json
import re
from collections.abc import Iterable
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from research_assets.text.layout import text_of
from research_assets.text.markup import ancestors

Entity = dict[str, Any]

_MAX_PROPERTIES, _MAX_DEPTH, _MAX_NESTED_TEXTS = 5000, 60, 4
_SLOPPY_JSON = re.compile(r'("(?:[^"\\]|\\.)*+"?)|/\*.*?(?:\*/|\Z)|//[^\n]*|,(?=\s*+[\]}])', re.DOTALL)
_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
_JSON_START = re.compile(r"\{|\[(?=\s*+\{)")
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell half a pair, which no file or model accepts.
_VALUE_ATTRIBUTES = {"link": "href", "img": "src", "time": "datetime", "data": "value", "meter": "value"}
_LINK_PROPERTIES = frozenset({"url", "image", "availability", "itemCondition", "sameAs", "item", "priceType"})


def read_entities(tree: LexborHTMLParser) -> list[Entity]:
    """Every typed entity, nested ones too: JSON-LD first, each in the page's order, a parent before its children."""
    json_ld = [script.text() for script in tree.tags("script") if "ld+json" in (script.attrs.get("type") or "").lower()]
    microdata = _in_attributes(tree, ":is([itemscope], [itemtype])", "itemtype", "itemprop")
    return _json_ld(json_ld) + microdata + _in_attributes(tree, "[typeof]", "typeof", "property")


def of_type(entities: Iterable[Entity], *types: str) -> list[Entity]:
    """The entities of any of these types, in any letter case."""
    wanted = {name.lower() for name in types}
    return [entity for entity in entities if not wanted.isdisjoint(map(str.lower, entity.get("@type", ())))]


def articles_among(entities: Iterable[Entity]) -> list[Entity]:
    """Those that describe the page itself, and not a comment or a thing on it."""
    return [each for each in entities if re.search("Article|BlogPosting|Page|Critic", str(each["@type"]))]


def values(entity: Entity, key: str) -> list[Any]:
    """A property's values, whether it has none, one or many."""
    value = entity.get(key)
    return [each for each in (value if isinstance(value, list) else [value]) if each is not None]


def children(entity: Entity, key: str) -> list[Entity]:
    return [value for value in values(entity, key) if isinstance(value, dict)]


def child(entity: Entity, key: str) -> Entity:
    """The first entity under the key, or an empty one."""
    return next(iter(children(entity, key)), {})


def string(entity: Entity, key: str) -> str | None:
    """A property's first value as one line of text. An entity, such as a brand, stands for its name."""
    for value in values(entity, key):
        for plain in values(value, "name") + values(value, "@value") if isinstance(value, dict) else [value]:
            if isinstance(plain, str) and (line := " ".join(_SURROGATE.sub("", html.unescape(plain)).split())):
                return line
    return None


def bare_name(term: str) -> str:
    """`InStock` for `https://schema.org/InStock` or `schema:InStock`."""
    return term.rstrip("/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2].strip()


def _parse_json(source: str) -> list[Any]:
    """The JSON values in a script, despite comments and trailing commas. Numbers stay strings, as they were written."""
    decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=str)
    try:
        return [decoder.decode(source)]
    except (ValueError, RecursionError):
        source = _ESCAPE.sub(r"\1", _SLOPPY_JSON.sub(r"\1", source if '"' in source else html.unescape(source)))
    found, position = [], 0
    while start := _JSON_START.search(source, position):
        try:
            value, position = decoder.raw_decode(source, start.start())
        except (ValueError, RecursionError):
            break
        found.append(value)
    return found


def _json_ld(sources: Iterable[str]) -> list[Entity]:
    objects, pending = [], list[Any](map(_parse_json, sources))[::-1]
    while pending:
        if isinstance(value := pending.pop(), list):
            pending += reversed(value)
        elif isinstance(value, dict):
            properties = {_property_name(key): each for key, each in value.items()}
            value.clear()
            value.update(properties)
            value["@type"] = [bare_name(name) for name in values(value, "@type") if isinstance(name, str)]
            objects.append(value)
            pending += reversed(value.values())
    defined = {each["@id"]: each for each in reversed(objects) if isinstance(each.get("@id"), str) and len(each) > 2}

    def resolved(value: Any) -> Any:
        is_reference = isinstance(value, dict) and len(value) == 2 and isinstance(value.get("@id"), str)
        return defined.get(value["@id"], value) if is_reference else value

    for entity in objects if defined else ():
        for key, value in entity.items():
            entity[key] = list(map(resolved, value)) if isinstance(value, list) else resolved(value)
    return [entity for entity in objects if entity["@type"]]


def _property_name(term: str) -> str:
    name = bare_name(term)
    return name[:1].lower() + name[1:]


def _in_attributes(tree: LexborHTMLParser, scopes: str, kind: str, prop: str) -> list[Entity]:
    """Microdata and RDFa Lite differ only in the names of their attributes."""
    entities: dict[int, Entity] = {}
    for node in tree.css(scopes)[:_MAX_PROPERTIES]:
        entities[node.mem_id] = {"@type": list(map(bare_name, (node.attrs.get(kind) or "").split()))}
    texts: set[int] = set()
    for node in tree.css(f"[{prop}]")[:_MAX_PROPERTIES] if entities else ():
        around = [outer.mem_id for outer in ancestors(node, _MAX_DEPTH)[1:]]
        owner = next(filter(None, map(entities.get, around)), None)
        # Properties inside each other would each copy all the text below them.
        if owner is None or len(texts.intersection(around)) > _MAX_NESTED_TEXTS:
            continue
        for name in map(_property_name, (node.attrs.get(prop) or "").split()[:4]):
            links = ("href", "resource") if name in _LINK_PROPERTIES else ()
            keys = ("content", *links, _VALUE_ATTRIBUTES.get(node.tag or "", "content"))
            stated = filter(None, map(node.attrs.get, keys))
            if (value := entities.get(node.mem_id) or next(stated, None)) is None:
                value = text_of(node)
                texts.add(node.mem_id)
            if not name.startswith("@"):
                owner[name] = [*values(owner, name), value] if name in owner else value
    return [entity for entity in entities.values() if entity["@type"]]
