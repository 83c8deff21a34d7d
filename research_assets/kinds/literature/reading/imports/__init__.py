"""Reads a reviewer's own reference files. Their content tells their format, since databases name them freely."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.kinds.literature.models.papers import Origin, Paper
from research_assets.kinds.literature.reading.authors import has_comma_lists
from research_assets.kinds.literature.reading.imports import bibtex, structured, tagged
from research_assets.kinds.literature.reading.imports.records import Record, paper_of
from research_assets.models.sources import Gap
from research_assets.text.tables import is_workbook
from research_assets.text_files import decode_file, read_bytes

MAX_RECORDS = 10_000
_MAX_BYTES = 64 * 2**20
_MAX_PROBLEMS = 30
_UTF8_SIGN = re.compile(rb"[A-Za-z][\xc3-\xc5][\x80-\xbf][a-z]*| \xe2\x80[\x93-\x9d]")
_FORMATS = "Export RIS, BibTeX, PubMed's or Web of Science's format, EndNote XML, or a table with a column “Title”."


def read_references(paths: list[str]) -> tuple[list[Paper], list[Gap]]:
    """The papers, and a gap for each record that was not read whole. Raises with every file that gives no paper."""
    papers: list[Paper] = []
    gaps, refusals = [], []
    for path in (Path(name).expanduser() for name in paths):
        problems: list[str] = []
        try:
            papers += _papers(path, problems)
        except BadInputError as error:
            refusals.append(str(error))
        if len(problems) > _MAX_PROBLEMS:
            problems[_MAX_PROBLEMS:] = [f"{len(problems) - _MAX_PROBLEMS:,} more records have faults"]
        remedy = "Correct the file, and import it under a new name."
        gaps += [Gap(what=f"Part of {path.name}", reason=problem, remedy=remedy) for problem in problems]
    if refusals:
        raise InvalidArtifactError(refusals)
    return papers, gaps


def _papers(path: Path, problems: list[str]) -> list[Paper]:
    records = list(islice(_records(path, problems.append), MAX_RECORDS + 1))
    if len(records) > MAX_RECORDS:
        raise BadInputError(f"{path.name}: holds over {MAX_RECORDS:,} records. Export them in several files.")
    cells = [cell for record in records if record.is_row for cell in record.values("authors")]
    comma_lists = has_comma_lists(cells, problems.append)
    papers = []
    for rank, record in enumerate(records, 1):
        if paper := paper_of(record, problems.append, comma_lists=comma_lists):
            paper.origins = [Origin(source=path.name, way="import", rank=rank)]
            papers.append(paper)
    if not papers:
        raise BadInputError(f"{path.name}: holds no reference that can be read: {'; '.join(problems[:3]) or _FORMATS}")
    return papers


def _records(path: Path, note: Callable[[str], None]) -> Iterator[Record]:
    content = read_bytes(path, _MAX_BYTES)
    if not is_workbook(content):
        text = decode_file(content, path.name)
        if (sign := _UTF8_SIGN.search(content)) and sign[0].decode() not in text:
            note(f"it mixes UTF-8 with another encoding, so letters such as those of “{sign[0].decode()}” are garbled")
        if re.match(r"\s*<[?!a-zA-Z]", text):
            return structured.xml_records(text, note)
        if re.match(r'\s*(?:\[\s*)?\{\s*"', text):
            return structured.csl_records(text, note)
        if layout := tagged.layout_of(text):
            return tagged.records(text, layout, note)
        if re.search(r"^[ \t]*@\w+\s*[{(]", text, re.MULTILINE):
            return bibtex.records(text, note)
    return structured.table_records(content, path.name, note)
