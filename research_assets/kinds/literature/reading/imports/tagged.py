"""Files of tagged lines: RIS, and its relatives from PubMed, Web of Science, Ovid, Cochrane, Embase and EndNote."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from research_assets.kinds.literature.reading.imports.records import FORMATS, Record, names_in

_NEVER = "(?!)"
_SIGN_CHARS = 100_000
# Word processors and web pages change the spaces and the dash after a tag. Joined files keep their byte order marks.
_TAG = re.compile(r"^([^\S\n]*[A-Z][A-Z0-9]{1,3})([^\S\n]*)[-‐‑‒–—−]([^\S\n]|$)", re.MULTILINE)
_SPACES = str.maketrans("\xa0\u202f\u2007\t", "    ", "\ufeff")


@dataclass(frozen=True)
class TagLayout:
    """`formats.toml` explains these."""

    names: str
    sign: str
    line: str
    loose: str = _NEVER
    first: str = ""
    between: str = _NEVER
    closed: bool = False
    quoted: bool = False
    lists: list[str] = field(default_factory=list)
    synonyms: dict[str, str] = field(default_factory=dict)


def layout_of(text: str) -> TagLayout | None:
    start, layouts = _tidied(text[:_SIGN_CHARS]), (TagLayout(**layout) for layout in FORMATS["layouts"])
    return next((layout for layout in layouts if re.search(layout.sign, start, re.MULTILINE)), None)


def records(text: str, layout: TagLayout, note: Callable[[str], None]) -> Iterator[Record]:
    for number, (line, tags, is_last) in enumerate(_blocks(_tidied(text), layout), 1):
        pairs = [
            (tag, value) for tag, lines in tags for value in (lines if tag in layout.lists else ["\n".join(lines)])
        ]
        pairs = [
            (layout.synonyms.get(tag, tag), value)
            for tag, value in pairs
            if tag not in layout.synonyms or (layout.synonyms[tag], value) not in pairs
        ]
        if layout.quoted:
            pairs = [(tag, value.strip('\n",').replace('","', "; ").replace('""', '"')) for tag, value in pairs]
        record = Record.of(f"record {number}, at line {line},", pairs, layout.names)
        # What stands between records, such as a search strategy, has none of these.
        if record.every("title", "type", "authors", "abstract", "doi", "pmid"):
            if is_last and layout.closed:
                note(f"{record.where} has no ER line, so the file may have been cut short")
            if len(titles := dict.fromkeys(record.values("title"))) > 1:
                note(f"{record.where} has {len(titles)} titles, and was read as one paper with the first")
            yield record


def _tidied(text: str) -> str:
    text = _TAG.sub(r"\1\2-\3", text.translate(_SPACES))
    # A file that was appended to another may start on its last line.
    return re.sub(r"^ER  - *(?=\S)", "ER  -\n", text, flags=re.MULTILINE)


def _blocks(text: str, layout: TagLayout) -> Iterator[tuple[int, list[tuple[str, list[str]]], bool]]:
    """Each record's first line, its tags with their lines, and whether the file ended in it."""
    strict, loose, between = map(re.compile, (layout.line, layout.loose, layout.between))
    lines, known = text.split("\n"), {key for keys in names_in(layout.names).values() for key in keys}
    is_loose = not any(map(strict.match, lines))
    tags: list[tuple[str, list[str]]] = []
    start, has_first = 0, False
    for number, line in enumerate(lines, 1):
        found = strict.fullmatch(line)
        if not found and (found := loose.fullmatch(line)) and not (is_loose or found[1].lower() in known):
            found = None
        tag, ends = found[1].lower() if found else None, between.fullmatch(line)
        if tags and (ends or (has_first and tag == layout.first)):
            yield start, tags, False
            tags, has_first = [], False
        if found and tag and not ends:
            start, has_first = start if tags else number, has_first or tag == layout.first
            tags.append((tag, [found[2]]))
        elif tags and line.strip():
            tags[-1][1].append(line.strip())
    yield start, tags, True
