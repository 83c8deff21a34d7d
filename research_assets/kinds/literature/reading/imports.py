"""Reads a reviewer's own RIS, BibTeX or CSV file."""

import io
import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.kinds.literature.models import Origin, Paper
from research_assets.kinds.literature.providers.service import new_paper
from research_assets.text.tables import read_table
from research_assets.text_files import decode_file, read_bytes

MAX_RECORDS = 10_000
_MAX_BYTES = 32 * 2**20
_PROBLEMS_SHOWN = 30
# Each field's names in RIS, in BibTeX and in the columns of common exports.
_NAMES = {
    "title": ("title", "primary_title", "article title", "document title", "ti"),
    "authors": ("authors", "author", "first_authors", "author full names", "au"),
    "year": ("year", "publication_year", "publication year", "date", "py"),
    "doi": ("doi", "do"),
    "abstract": ("abstract", "notes_abstract", "abstract note", "ab"),
    "venue": (
        "journal",
        "journal_name",
        "secondary_title",
        "journaltitle",
        "booktitle",
        "venue",
        "source title",
        "publication title",
    ),
}

Record = tuple[str, Mapping[str, object]]
"""Where it stands, and its fields."""


def read_imports(paths: list[str]) -> list[Paper]:
    """Raises with every record that cannot be used."""
    papers, problems = [], []
    for path in (Path(name).expanduser() for name in paths):
        try:
            records = list(_records(path))
        except BadInputError as error:
            problems += error.problems if isinstance(error, InvalidArtifactError) else [str(error)]
            continue
        if not 0 < len(records) <= MAX_RECORDS:
            problems.append(f"{path.name}: holds {len(records):,} records, and may hold 1 to {MAX_RECORDS:,}")
        for rank, (where, fields) in enumerate(records[:MAX_RECORDS], 1):
            if paper := _paper(fields):
                papers.append(paper.model_copy(update={"origins": [Origin(source=path.name, way="import", rank=rank)]}))
            else:
                problems.append(f"{path.name}: {where}: has no title")
    if problems:
        raise InvalidArtifactError(problems[:_PROBLEMS_SHOWN])
    return papers


def _records(path: Path) -> Iterator[Record]:
    if path.suffix.lower() not in (".ris", ".bib", ".bibtex", ".csv", ".tsv", ".txt"):
        raise BadInputError(f"{path.name}: is not a .ris, .bib or .csv file")
    text = decode_file(read_bytes(path, _MAX_BYTES), path.name)
    if path.suffix.lower() == ".ris" or re.search(r"^TY {1,2}- ", text, re.MULTILINE):
        return _ris(text, path.name)
    if path.suffix.lower().startswith(".bib"):
        return _bibtex(text, path.name)
    table = read_table(text, path.name, heading=_NAMES["title"])
    return ((f"row {number}", dict(zip(table.columns, row, strict=True))) for number, row in enumerate(table.values, 1))


def _ris(text: str, name: str) -> Iterator[Record]:
    import rispy  # type: ignore[import-untyped]

    text = re.sub(r"^[ \t]*([A-Z][A-Z0-9]) {1,2}- ?", r"\1  - ", text, flags=re.MULTILINE)
    opened, closed = (len(re.findall(rf"^{tag}  - ", text, re.MULTILINE)) for tag in ("TY", "ER"))
    if opened != closed:
        raise BadInputError(f"{name}: {opened} records begin with TY, but {closed} end with ER")
    return ((f"record {number}", entry) for number, entry in enumerate(rispy.load(io.StringIO(text)), 1))


def _bibtex(text: str, name: str) -> Iterator[Record]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.middlewares import LatexDecodingMiddleware, SeparateCoAuthors
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    library = parse_string(text, append_middleware=[SeparateCoAuthors(), LatexDecodingMiddleware()])
    if library.failed_blocks:
        lines = ((block.start_line or 0) + 1 for block in library.failed_blocks)
        raise InvalidArtifactError(f"{name}: line {line}: an entry that is broken, or repeats a key" for line in lines)
    # The library decodes only single values, and the authors must be parted while their braces are still there.
    decode = LatexNodes2Text().latex_to_text
    return (
        (
            f"entry {entry.key}",
            {f.key: list(map(decode, f.value)) if type(f.value) is list else f.value for f in entry.fields},
        )
        for entry in library.entries
    )


def _paper(record: Mapping[str, object]) -> Paper | None:
    given = {str(key).strip().lower(): value for key, value in record.items() if value}
    fields = {field: next((given[name] for name in names if name in given), "") for field, names in _NAMES.items()}
    authors, year = fields["authors"], re.search(r"\b[12]\d{3}\b", str(fields["year"]))
    names = authors if isinstance(authors, list) else str(authors).split(";" if ";" in str(authors) else " and ")
    return new_paper(
        str(fields["title"]),
        authors=[name.strip(" ,") for name in names],
        year=year and int(year[0]),
        doi=str(fields["doi"]),
        abstract=str(fields["abstract"]),
        venue=str(fields["venue"]).strip() or None,
    )
