"""BibTeX, RIS, CSL-JSON and the table for spreadsheets. Each gives back what a paper was imported with."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from bibtexparser.entrypoint import write_string
from bibtexparser.library import Library
from bibtexparser.model import Block, Entry, Field

from research_assets.engine.column_views import with_columns
from research_assets.engine.results import Results
from research_assets.kinds.literature.models.evidence import Findings, Packet
from research_assets.kinds.literature.models.judgements import Score, Screen
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.pools import papers_of
from research_assets.kinds.literature.reading.authors import family_first, is_group, name_parts
from research_assets.kinds.literature.reading.reference_types import TYPES, ReferenceType
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.tables import Table
from research_assets.text.folding import fold
from research_assets.text.terms import stop_words, words_of

# A lone brace would end the entry, even with a backslash before it.
_LATEX = {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}"}
_LATEX |= {"^": r"\textasciicircum{}"} | {sign: f"\\{sign}" for sign in "%&$#_"}
_COLUMNS = ("rank", "title", "year", "venue", "doi", "openalex_id", "url", "relation", "key_finding", "method", "why")
_IMPORTED_COLUMNS = ("type", "volume", "issue", "pages")
_VENUE_FIELDS = {"article": "journal", "incollection": "booktitle", "inproceedings": "booktitle", "book": "series"}
_PUBLISHER_FIELDS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}
# What an earlier export said of a paper, if that file was imported again.
_TABLE_NOTE = "Evidence table, "
_OWN_NOTE = re.compile(rf"Retracted$|Score \d of 3, by |Rank \d+ in the reading list$|{_TABLE_NOTE}")


def export_bibtex(results: Results) -> str:
    entries: list[Block] = []
    for key, packet, paper in _listed(results):
        kind = _type_of(paper).bibtex
        kind = "misc" if kind == "article" and not (paper.venue or paper.type == "article") else kind
        texts = {
            "year": str(paper.year or ""),
            _VENUE_FIELDS.get(kind, "howpublished"): paper.venue,
            "volume": paper.volume,
            "number": paper.issue,
            "pages": re.sub("-+", "--", paper.pages or ""),
            _PUBLISHER_FIELDS.get(kind, "publisher"): paper.publisher,
            "pmid": paper.pmid,
            "abstract": paper.abstract,
            "keywords": ("; " if any("," in tag for tag in paper.tags) else ", ").join(paper.tags),
            # Styles print `note`, and a reader's own notes are not for print.
            "annote": " ".join(_notes(paper)),
            "evidence": " ".join(_table_notes(packet)),
            "note": packet.verification.warning,
        }
        fields = {
            # The inner braces keep its capitals.
            "title": f"{{{_latex(paper.title)}}}",
            "author": " and ".join(_bibtex_name(name, paper) for name in paper.authors),
            "editor": " and ".join(_bibtex_name(name, paper) for name in paper.editors),
            **{name: _latex(text or "") for name, text in texts.items()},
            "doi": _verbatim(paper.doi),
            "url": _verbatim(paper.url),
        }
        entries.append(Entry(kind, key, [Field(name, value) for name, value in fields.items() if value]))
    return write_string(Library(entries))


def export_ris(results: Results) -> str:
    """Every paper that was screened, with its score and the reason."""
    papers, packets = papers_of(results), {packet.paper_id: packet for packet in results[Findings].packets}
    scores = (entry for entry in results[Screen].scores if entry.paper_id in papers)
    return "\n".join(_ris_record(papers[entry.paper_id], entry, packets.get(entry.paper_id)) for entry in scores)


def export_csl(results: Results) -> str:
    items = [
        {
            "id": key,
            "type": _type_of(paper).csl if paper.type or paper.venue else "article",
            "title": paper.title,
            "author": [_csl_name(name, paper) for name in paper.authors],
            "editor": [_csl_name(name, paper) for name in paper.editors],
            "issued": {"date-parts": [[paper.year]]} if paper.year else None,
            "container-title": paper.venue,
            **paper.model_dump(include={"volume", "issue", "publisher", "abstract"}),
            "page": paper.pages,
            "DOI": paper.doi,
            "PMID": paper.pmid,
            "URL": paper.url,
            "keyword": ("; " if any("," in tag for tag in paper.tags) else ", ").join(paper.tags),
            "note": "\n".join(filter(None, (packet.verification.warning, *_notes(paper)))),
            "annote": "\n".join(_table_notes(packet)),
        }
        for key, packet, paper in _listed(results)
    ]
    return json.dumps([{k: v for k, v in item.items() if v} for item in items], indent=2, ensure_ascii=False) + "\n"


def export_table(results: Results) -> Table:
    rows = [
        [
            *(paper.url if column == "url" else getattr(packet, column) for column in _COLUMNS),
            "; ".join(packet.authors),
            " ".join(packet.limitations),
            packet.verification.verified,
            packet.verification.retracted,
            *(getattr(paper, column) for column in _IMPORTED_COLUMNS),
            "; ".join(paper.tags),
            " ".join(_notes(paper)),
            packet.verification.warning,
            packet.read,
        ]
        for _, packet, paper in _listed(results)
    ]
    checks = ("limitations", "verified", "retracted")
    table = Table([*_COLUMNS, "authors", *checks, *_IMPORTED_COLUMNS, "tags", "notes", "warning", "read"], rows)
    return with_columns(table, [packet.paper_id for packet in results[Findings].packets], results)


def _listed(results: Results) -> Iterator[tuple[str, Packet, Paper]]:
    """Each packet with its citation key and its paper. Its own fields win, since a user may have corrected them."""
    papers, keys = papers_of(results), Counter[str]()
    for packet in results[Findings].packets:
        paper = papers.get(packet.paper_id) or Paper(title=packet.title or "Untitled")
        own = packet.model_dump(include={"title", "authors", "year", "venue", "doi"})
        url = (paper.url or packet.url) if packet.url in (paper.link, None) else packet.url
        word = next((word for word in words_of(packet.title) if word not in stop_words()), "")
        family = name_parts(packet.authors[0])[0].rpartition(" ")[2] if packet.authors else ""
        key = re.sub(r"[^a-z0-9]", "", f"{fold(family)}{packet.year or ''}{word}") or "paper"
        keys[key] += 1
        yield f"{key}-{keys[key]}" if keys[key] > 1 else key, packet, paper.model_copy(update={**own, "url": url})


def _type_of(paper: Paper) -> ReferenceType:
    return TYPES.get(paper.type or "", TYPES["article"])


def _notes(paper: Paper) -> list[str]:
    return [note for note in paper.notes if not _OWN_NOTE.match(note)]


def _table_notes(packet: Packet) -> list[str]:
    """Its row of the evidence table."""
    cells = [" ".join([f"{c.column}: {c.value}", *(f"“{q}”" for q in c.quotes if q != c.value)]) for c in packet.table]
    return [f"{_TABLE_NOTE}{note}" for note in (f"read from the {packet.read}.", *cells)] if cells else []


def _ris_record(paper: Paper, entry: Score, packet: Packet | None) -> str:
    tags = paper.tags
    if entry.is_decided:
        tags = [tag for tag in tags if tag.lower() not in ("included", "excluded")]
        tags.append("included" if entry.score >= 2 else "excluded")
    pages = re.fullmatch(r"(\w+)-(\w+)", paper.pages or "")
    lines = [
        ("TY", _type_of(paper).ris),
        ("TI", paper.title),
        # A comma at its end tells a reference manager that a name is not a person's.
        *(
            (tag, f"{name}," if _is_group(name, paper) else family_first(name))
            for tag, names in (("AU", paper.authors), ("A2", paper.editors))
            for name in names
        ),
        ("PY", paper.year),
        ("T2", paper.venue),
        ("JO", paper.venue if _type_of(paper).ris == "JOUR" else None),
        ("VL", paper.volume),
        ("IS", paper.issue),
        *zip(("SP", "EP"), pages.groups() if pages else (paper.pages, None), strict=True),
        ("PB", paper.publisher),
        ("DO", paper.doi),
        ("AN", paper.pmid),
        ("UR", paper.url or paper.link),
        ("AB", paper.abstract),
        *(("KW", tag) for tag in tags),
        *(("N1", note) for note in _notes(paper)),
        ("N1", (packet and packet.verification.warning) or ("Retracted" if paper.retracted else None)),
        ("N1", f"Score {entry.score} of 3, by {entry.by}: {entry.reason}".removesuffix(": ")),
        ("N1", packet and f"Rank {packet.rank} in the reading list"),
        *(("N1", note) for note in (_table_notes(packet) if packet else ())),
    ]
    return "".join(f"{tag}  - {plain_text(str(value))}\n" for tag, value in lines if value) + "ER  - \n"


def _is_group(name: str, paper: Paper) -> bool:
    return name in paper.group_authors or is_group(name)


def _bibtex_name(name: str, paper: Paper) -> str:
    if _is_group(name, paper):
        return f"{{{_latex(name)}}}"
    family, given, suffix = name_parts(name)
    # BibTeX would take "AB" for one given name, and print "A."
    given = " ".join(f"{letter}." for letter in given) if re.fullmatch("[A-Z]{2,3}", given) else given
    return _latex(", ".join(filter(None, (family, suffix, given))))


def _csl_name(name: str, paper: Paper) -> dict[str, str]:
    parts = {part: text for part, text in zip(("family", "given", "suffix"), name_parts(name), strict=True) if text}
    return parts if "given" in parts and not _is_group(name, paper) else {"literal": name}


def _latex(text: str) -> str:
    is_paired = re.fullmatch(r"[^{}]*(?:\{[^{}]*\}[^{}]*)*", text)
    signs = _LATEX | ({"{": r"\{", "}": r"\}"} if is_paired else {})
    return "".join(signs.get(letter, letter) for letter in plain_text(text))


def _verbatim(text: str | None) -> str:
    return re.sub(r"[{}\\\s]", lambda sign: f"%{ord(sign[0]):02X}", text or "")
