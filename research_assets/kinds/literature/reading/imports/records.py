"""Makes a paper of a record of any format. `formats.toml` says what each format calls each field."""

import html
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any
from urllib.parse import unquote

from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.providers.service import bare_doi, new_paper, plain
from research_assets.kinds.literature.reading.authors import authors_in
from research_assets.kinds.literature.reading.reference_types import type_named
from research_assets.text.folding import fold, letters_of

FORMATS: Mapping[str, Any] = tomllib.loads(files(__package__).joinpath("formats.toml").read_text("utf-8"))
_YEAR = re.compile(r"(?<!\d)(1[,.\s]?[5-9]\d\d|2[,.\s]?0\d\d)(?:\d\d){0,2}(?!\d)")
_PLACE = re.compile(r"[.;] ?(?P<volume>\d+)(?:\((?P<issue>[^()]+)\))?: ?(?P<pages>[A-Za-z]*\d+(?:-\w+)?)")
key_of = lru_cache(maxsize=4096)(letters_of)


@cache
def names_in(*formats: str) -> dict[str, list[str]]:
    """By field, the keys that may hold it."""
    names: dict[str, list[str]] = {}
    for each in formats:
        for field, own in FORMATS["names"][each].items():
            names.setdefault(field, []).extend(map(key_of, own))
    return names


@dataclass
class Record:
    where: str
    names: Mapping[str, list[str]]
    fields: dict[str, list[str]]
    is_row: bool = False

    @classmethod
    def of(cls, where: str, pairs: Iterable[tuple[str, str]], *formats: str, is_row: bool = False) -> "Record":
        fields: dict[str, list[str]] = {}
        for name, value in pairs:
            if (value := value.strip()) and value.lower() not in FORMATS["placeholders"]:
                fields.setdefault(key_of(name), []).append(unicodedata.normalize("NFC", value))
        return cls(where, names_in(*formats), fields, is_row)

    def values(self, field: str) -> list[str]:
        """Those under the field's best name that has any."""
        return next((self.fields[key] for key in self.names.get(field, ()) if key in self.fields), [])

    def every(self, *fields: str) -> list[str]:
        """The distinct values under all of these fields' names."""
        keys = (key for field in fields for key in self.names.get(field, ()))
        return list(dict.fromkeys(value for key in keys for value in self.fields.get(key, ())))

    def text(self, field: str) -> str | None:
        return plain(next(iter(self.values(field)), None))


def paper_of(record: Record, note: Callable[[str], None], *, comma_lists: bool) -> Paper | None:
    """None for a record without a title. `note` is told of that, and of a year or an id that cannot be read."""
    authors = [name for cell in record.values("authors") for name in authors_in(cell, comma_lists=comma_lists)]
    authors += [f"{name}," for cell in record.values("groups") for name in cell.split(";")]
    types = record.every("type", "status")
    cited = found.groupdict() if (found := _PLACE.search(record.text("citation") or "")) else {}
    title, venue = record.text("title"), record.text("venue") or _journal_in(record.text("citation") or "")
    paper = new_paper(
        next(iter(record.values("title")), None),
        authors=[name.rstrip(",") for name in authors],
        group_authors=[plain(name[:-1]) or "" for name in authors if name.endswith(",")],
        editors=[name.rstrip(",") for cell in record.values("editors") for name in authors_in(plain(cell) or "")],
        year=_year(record),
        doi=_doi(record),
        pmid=_pmid(record),
        abstract=_abstract(record),
        venue=venue if venue != title else None,
        type=type_named(record.values("type")),
        retracted=any("retracted" in name.lower() for name in types) or "Retracted" in record.every("notes"),
        pages=_pages(record) or cited.get("pages"),
        url=next((link[0] for cell in record.every("url") if (link := re.search(r"https?://\S*[^\s;]", cell))), None),
        tags=_distinct(tag for cell in record.every("tags") for tag in cell.split(";")),
        notes=_distinct(record.every("notes")),
        **{field: record.text(field) or cited.get(field) for field in ("volume", "issue", "publisher")},
    )
    if paper is None:
        known_by = ", ".join([*authors[:1], *record.values("year")[:1], *record.values("doi")[:1]])[:120]
        note(f"{record.where}{f' ({known_by})' if known_by else ''} has no title, and was left out")
        return None
    for field, label in (("year", "year"), ("doi", "DOI"), ("pmid", "PMID")):
        if not getattr(paper, field) and re.search(r"[^\D0]", given := record.text(field) or ""):
            note(f"{record.where} was kept without its {label}, since “{given[:60]}” is none")
    return paper


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(plain, texts))))


def _year(record: Record) -> int | None:
    # In a citation, the volume and the pages may look like years too.
    cited = (year for text in record.every("citation") for year in re.findall(r"[.,(] ?(\d{4})(?![\d(:-])", text))
    years = filter(None, (_YEAR.search(fold(text)) for text in (*record.every("year"), *cited)))
    return next((int(re.sub(r"\D", "", year[1])) for year in years), None)


def _pmid(record: Record) -> str | None:
    """A spreadsheet's 3.1234567E+07 is read only if it has every digit."""
    text = fold(record.text("pmid") or "")
    if (power := re.fullmatch(r"(\d)[.,](\d+)e\+?(\d\d?)", text)) and len(power[2]) == int(power[3]):
        return power[1] + power[2]
    found = re.fullmatch(r"(?!pmc)\D*([1-9][0-9]*)(?:\.0)?", re.sub(r"[,.\s](?=\d{3}\b)", "", text))
    return found[1] if found else None


def _doi(record: Record) -> str | None:
    """A link gives one only if it leads to the resolver: a publisher's has more after the DOI."""
    links = (link for cell in record.every("url") for link in re.findall(r"doi[.-]org\S*?/(10\.[^\s?#]+)", cell))
    others = (each for each in record.every("other_ids") if not each.endswith("[pii]"))
    notes = (note for note in record.every("notes") if note.lower().startswith("doi:"))
    for text in (*record.every("doi"), *others, *links, *notes):
        if doi := bare_doi(unquote(html.unescape(re.sub(r"(?<=[-/])\n\s*", "", text)))):
            return doi.rstrip(".,;")
    return None


def _abstract(record: Record) -> str:
    """Its paragraphs may each have a tag, and a second tag may repeat it, whole or in part."""
    whole = ""
    for part in (" ".join(part.split()) for part in record.every("abstract")):
        whole = part if whole.rstrip(".… ") in part else whole if part.rstrip(".… ") in whole else f"{whole} {part}"
    return whole


def _pages(record: Record) -> str | None:
    first, last = re.sub(r"\s*[-–—]+\s*", "-", record.text("pages") or ""), record.text("last_page")
    return f"{first}-{last}" if first and last and last != first and "-" not in first else first or None


def _journal_in(citation: str) -> str | None:
    return re.split(r"[.,] (?:Vol\.? ?)?\d| \(\d{4}\)|\. Conference:", citation)[0] or None
