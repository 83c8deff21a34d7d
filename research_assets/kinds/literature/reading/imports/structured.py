"""Tables, XML and CSL-JSON."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from research_assets.kinds.literature.reading.imports.records import FORMATS, Record
from research_assets.text.tables import read_tables

_XML_RECORD = re.compile(r"<(record|rec|PubmedArticle|PubmedBookArticle)[\s>]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f]|&#(?:x0*(?:1?[0-8bcef]|1[9ad])|0*(?:[0-8]|1[124-9]|2\d|3[01]));", re.I)


def table_records(content: bytes, name: str, note: Callable[[str], None]) -> Iterator[Record]:
    for sheet in read_tables(content, name, [*FORMATS["names"]["columns"]["title"], "ti", "t1"], note):
        keys = set(sheet.keys)
        # Some databases head their columns with their tags.
        tags = "ris" if keys & {"ty", "t1"} else "wos" if keys & {"py", "ut", "di"} else "medline"
        formats = ("columns", tags) if keys & {"ti", "t1"} else ("columns",)
        for line, row in zip(sheet.lines, sheet.rows, strict=True):
            yield Record.of(f"row {line}", zip(sheet.keys, row, strict=True), *formats, is_row=True)


def xml_records(text: str, note: Callable[[str], None]) -> Iterator[Record]:
    """Each record is parsed alone, so that a broken one costs no other."""
    starts = list(_XML_RECORD.finditer(text))
    for number, start in enumerate(starts, 1):
        markup = text[start.start() : starts[number].start() if number < len(starts) else None]
        try:
            record = ElementTree.fromstring(_NOT_XML.sub(" ", "".join(markup.partition(f"</{start[1]}>")[:2])))
        except ElementTree.ParseError:
            note(f"record {number} is not well-formed XML, and was left out")
            continue
        paths = (path for paths in FORMATS["names"][start[1]].values() for path in paths)
        pairs = ((path, _text_of(element)) for path in paths for element in record.iterfind(path))
        yield Record.of(f"record {number}", pairs, start[1])


def _text_of(element: Element) -> str:
    if element.tag == "Author":
        person = ", ".join(filter(None, map(element.findtext, ("LastName", "ForeName", "Suffix"))))
        return person or f"{element.findtext('CollectiveName', '')},"
    for part in element.iter():
        if part.tag == "sup" or "superscript" in part.get("face", ""):
            part.text = f"<sup>{part.text or ''}</sup>"
    label = f"{element.get('Label')}: " if element.get("Label") else ""
    return element.get("name") or element.get("year") or label + "".join(element.itertext())


def csl_records(text: str, note: Callable[[str], None]) -> Iterator[Record]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        note(f"it is not valid JSON ({error})")
        return
    for number, item in enumerate(items if isinstance(items, list) else [items], 1):
        fields = item.items() if isinstance(item, dict) else ()
        pairs = ((key, each) for key, value in fields for each in (value if isinstance(value, list) else [value]))
        yield Record.of(f"record {number}", ((key, _csl_text(key, each)) for key, each in pairs), "columns")


def _csl_text(key: str, value: Any) -> str:
    if isinstance(value, dict) and key in ("author", "editor"):
        family = " ".join(str(value[part]) for part in ("non-dropping-particle", "family") if value.get(part))
        person = ", ".join(str(part) for part in (family, value.get("given"), value.get("suffix")) if part)
        return person or f"{value.get('literal') or value.get('name', '')},"
    return str(value or "").replace(",", ";") if key == "keyword" and ";" not in str(value) else str(value or "")
