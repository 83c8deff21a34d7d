"""Reads Word, PowerPoint, Excel and CSV files."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from research_assets.errors import BadInputError
from research_assets.reading.documents import Block, ParsedDocument, outlined, stated_date, table_blocks, title_of
from research_assets.text.tables import read_tables
from research_assets.text.workbooks import Number

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 10_000
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# Tracked deletions, and the copy of a text box that is kept for older programs.
_NOT_SHOWN = ("{*}del", "{*}moveFrom", "{*}Fallback")


def read_office(content: bytes) -> ParsedDocument:
    """Reads a Word file, a presentation or a workbook, whichever the archive holds."""
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise BadInputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB")
        folders = {member.filename.partition("/")[0] for member in members}
        if not folders & {"word", "ppt"}:
            return read_sheets(content, "")
        properties, blocks = (_word if "word" in folders else _slides)(io.BytesIO(content))
        title, saved = title_of(properties.title, blocks), properties.modified
        # Files that python-docx and python-pptx write keep the date of their template.
        saved = None if saved and saved.year == 2013 and "python-" in properties.comments else saved
    except BadInputError:
        raise
    # A damaged file raises the errors of zipfile, of the XML parser or of a reader, which share no base class.
    except Exception:
        raise BadInputError("it is a damaged Office file, or has a password") from None
    date = stated_date(blocks) or (f"{saved:%Y-%m-%d}" if saved else "")
    return ParsedDocument(title, outlined(title, blocks), date=date, is_extracted=True)


def read_sheets(content: bytes, name: str) -> ParsedDocument:
    """Reads a workbook or a CSV file as a block for each row, with each value after its column's name."""
    sheets, blocks = read_tables(content, name or "It"), []
    if sum(len(sheet.rows) for sheet in sheets) > MAX_ROWS:
        raise BadInputError(f"a table of over {MAX_ROWS:,} rows is queried, not searched. Name it with --in")
    for sheet in sheets:
        blocks.append(Block(" / ".join(dict.fromkeys(filter(None, [PurePath(name).stem, sheet.name]))), 1))
        for row in sheet.rows or [sheet.headings]:
            cells = zip(sheet.headings, map(_as_shown, row), strict=True)
            blocks.append(Block(" | ".join(f"{key}: {v}" if key not in ("", v) else v for key, v in cells if v)))
    return ParsedDocument("", blocks, is_extracted=True)


def _as_shown(cell: str) -> str:
    is_percentage = isinstance(cell, Number) and cell.number_format.endswith("0%")
    return f"{float(cell) * 100:.12g}%" if is_percentage else " ".join(cell.split())


def _word(file: io.BytesIO) -> tuple[Any, list[Block]]:
    import docx
    from docx.oxml.parser import parse_xml

    document, levels = docx.Document(file), {}
    for style in document.styles:
        names = f"{style.name}\n{getattr(getattr(style, 'base_style', None), 'name', '')}"
        if (found := re.search(r"(?im)^(?:title|heading (\d))$", names)) and "TOC" not in names:
            levels[style.style_id] = 1 + int(found[1] or 0)
    blocks = list(_blocks(document.element, levels))
    for part in document.part.package.iter_parts():
        if part.partname.endswith(("/footnotes.xml", "/endnotes.xml")):
            notes = list(_blocks(parse_xml(part.blob), {}))
            blocks += [Block("Notes", 2), *notes] if notes else []
    return document.core_properties, blocks


def _slides(file: io.BytesIO) -> tuple[Any, list[Block]]:
    import pptx

    presentation, blocks = pptx.Presentation(file), []
    for number, slide in enumerate(presentation.slides, 1):
        title = slide.shapes.title
        notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
        own = [Block(" ".join(title.text.split()) if title else "", min(number, 2))]
        for shape in (*slide.shapes, notes):
            if shape and shape != title and not shape.element.xpath(".//p:ph[@type='sldNum' or @type='ftr']"):
                own += _blocks(shape.element, {})
        blocks += [block._replace(anchor=f"slide={number}") for block in own]
    return presentation.core_properties, blocks


def _blocks(root: Any, levels: dict[str, int]) -> Iterator[Block]:
    """The paragraphs and tables of Word's or PowerPoint's XML, with those in text boxes and content controls."""
    for hidden in list(root.iter(*_NOT_SHOWN)):
        hidden.clear()
    for node in root.iter("{*}p", "{*}tbl"):
        if next(node.iterancestors("{*}tbl"), None) is not None:
            continue
        if node.tag.endswith("tbl"):
            rows = ([" ".join(map(_text, c.iter("{*}p"))) for c in _own(r, "tc")] for r in _own(node, "tr"))
            yield from table_blocks([" | ".join(cells).strip() for cells in rows if any(cells)])
        elif text := _text(node):
            style = node.find("{*}pPr/{*}pStyle")
            yield Block(text, 0 if style is None else levels.get(style.get(f"{_WORD}val"), 0))


def _own(parent: Any, *names: str) -> Iterator[Any]:
    """Its descendants of these names, but not those of a table or paragraph inside it."""
    nodes = parent.iter(*(f"{{*}}{name}" for name in names))
    return (node for node in nodes if next(node.iterancestors(parent.tag)) is parent)


def _text(paragraph: Any) -> str:
    own = _own(paragraph, "t", *_MARKS)
    return " ".join("".join(_MARKS.get(node.tag.rpartition("}")[2], node.text or "") for node in own).split())
