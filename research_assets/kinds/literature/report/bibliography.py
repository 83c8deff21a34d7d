"""BibTeX, RIS, CSL-JSON and the table for spreadsheets."""

import json
import re
from collections.abc import Iterator, Sequence

from research_assets.engine.results import Results
from research_assets.kinds.literature.models import Expanded, Findings, Packet, Paper, Pool, Screen
from research_assets.kinds.literature.providers.service import family_name
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.tables import Table
from research_assets.text.terms import stop_words, words_of

_GROUP = re.compile(
    r"\b(?:and|of|for|the|group|consortium|collaboration|committee|society|organi[sz]ation|institute|network|team|"
    r"investigators|association|council|initiative|project)\b|&",
    re.IGNORECASE,
)
_PARTICLE = re.compile(r"(?:^| )((?:(?:van|von|de|der|den|del|da|di|la|le|bin|al) )+\S+)$")
# A lone brace would end the entry, even with a backslash before it.
_LATEX = {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}"}
_LATEX |= {"^": r"\textasciicircum{}"} | {sign: f"\\{sign}" for sign in "%&$#_"}
_COLUMNS = ("rank", "title", "year", "venue", "doi", "openalex_id", "url", "relation", "key_finding", "method", "why")


def bibtex_of(packets: Sequence[Packet]) -> str:
    from bibtexparser.entrypoint import write_string
    from bibtexparser.library import Library
    from bibtexparser.model import Block, Entry, Field

    entries: list[Block] = []
    for key, packet in zip(_keys(packets), packets, strict=True):
        authors = (f"{{{_latex(a)}}}" if _is_group(a) else _latex(_family_first(a)) for a in packet.authors)
        fields = {
            # The inner braces keep its capitals.
            "title": f"{{{_latex(packet.title)}}}",
            "author": " and ".join(authors),
            "year": str(packet.year or ""),
            "journal": _latex(packet.venue or ""),
            "doi": _verbatim(packet.doi),
            "url": _verbatim(packet.url),
            "note": "Retracted" * packet.verification.retracted,
        }
        kind = "article" if packet.venue else "misc"
        entries.append(Entry(kind, key, [Field(name, value) for name, value in fields.items() if value]))
    return write_string(Library(entries))


def export_bibtex(results: Results) -> str:
    return bibtex_of(results[Findings].packets)


def export_ris(results: Results) -> str:
    """Every paper that was screened, with its decision and the reason."""
    import rispy  # type: ignore[import-untyped]

    class Writer(rispy.writer.RisWriter):  # type: ignore[misc]
        def set_header(self, _count: int) -> str:
            """No number before each record, which reference managers take for a fault."""
            return ""

    papers = {paper.id: paper for paper in (*results[Pool].papers, *results[Expanded].papers)}
    packets = {packet.paper_id: packet for packet in results[Findings].packets}
    records = []
    for entry in (entry for entry in results[Screen].scores if entry.paper_id in papers):
        paper, packet = papers[entry.paper_id], packets.get(entry.paper_id)
        notes = [
            "Retracted" * (paper.retracted or bool(packet and packet.verification.retracted)),
            f"Score {entry.score} of 3, by {entry.by}: {entry.reason}",
            f"Rank {packet.rank} in the reading list" if packet else "",
        ]
        records.append(_ris_record(paper, [plain_text(note) for note in notes if note], included=entry.score >= 2))
    return str(rispy.dumps(records, implementation=Writer))


def export_csl(results: Results) -> str:
    packets = results[Findings].packets
    items = [
        {
            "id": key,
            "type": "article-journal" if packet.venue else "article",
            "title": packet.title,
            "author": list(map(_csl_name, packet.authors)),
            "issued": {"date-parts": [[packet.year]]} if packet.year else None,
            "container-title": packet.venue,
            "DOI": packet.doi,
            "URL": packet.url,
            "note": "Retracted" * packet.verification.retracted,
        }
        for key, packet in zip(_keys(packets), packets, strict=True)
    ]
    return json.dumps([{k: v for k, v in item.items() if v} for item in items], indent=2, ensure_ascii=False) + "\n"


def export_table(results: Results) -> Table:
    rows = [
        [
            *(getattr(packet, column) for column in _COLUMNS),
            "; ".join(packet.authors),
            " ".join(packet.limitations),
            packet.verification.verified,
            packet.verification.retracted,
        ]
        for packet in results[Findings].packets
    ]
    return Table([*_COLUMNS, "authors", "limitations", "verified", "retracted"], rows)


def _ris_record(paper: Paper, notes: list[str], *, included: bool) -> dict[str, object]:
    # A comma at its end tells a reference manager that a name is not a person's.
    authors = [plain_text(f"{author}," if _is_group(author) else _family_first(author)) for author in paper.authors]
    texts = {
        "title": paper.title,
        "year": paper.year,
        "journal_name": paper.venue,
        "doi": paper.doi,
        "abstract": paper.abstract,
    }
    fields = {name: plain_text(str(value)) for name, value in texts.items() if value}
    decision = {"notes": notes, "keywords": ["included" if included else "excluded"]}
    return {"type_of_reference": "JOUR", **fields, "authors": authors, **decision}


def _keys(packets: Sequence[Packet]) -> Iterator[str]:
    taken: set[str] = set()
    for packet in packets:
        word = next((word for word in words_of(packet.title) if word not in stop_words()), "")
        base = f"{family_name(packet.authors[0]) if packet.authors else ''}{packet.year or ''}{word}"
        base = re.sub(r"[^a-z0-9]", "", base) or "paper"
        key = next(key for n in range(1, len(packets) + 2) if (key := f"{base}-{n}" if n > 1 else base) not in taken)
        taken.add(key)
        yield key


def _is_group(author: str) -> bool:
    return bool(_GROUP.search(author)) or author.count(",") > 1


def _family_first(author: str) -> str:
    if "," in author or " " not in author:
        return author
    family = found[1] if (found := _PARTICLE.search(author)) else author.rpartition(" ")[2]
    return ", ".join(filter(None, (family, author.removesuffix(family).strip())))


def _csl_name(author: str) -> dict[str, str]:
    family, _, given = _family_first(author).partition(",")
    return {"literal": author} if _is_group(author) or not given else {"family": family, "given": given.strip()}


def _latex(text: str) -> str:
    is_paired = re.fullmatch(r"[^{}]*(?:\{[^{}]*\}[^{}]*)*", text)
    signs = _LATEX | ({"{": r"\{", "}": r"\}"} if is_paired else {})
    return "".join(signs.get(letter, letter) for letter in plain_text(text))


def _verbatim(text: str | None) -> str:
    return re.sub(r"[{}\\\s]", lambda sign: f"%{ord(sign[0]):02X}", text or "")
