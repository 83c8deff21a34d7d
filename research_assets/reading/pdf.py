"""Reads a PDF with PDFium: its words with their places, its form's values and its properties."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice
from typing import Any

from research_assets.errors import BadInputError
from research_assets.reading.documents import ParsedDocument, outlined, stated_date, title_of
from research_assets.reading.pdf_layout import Row, TextRun, blocks_of, rows_of, without_margins

MAX_PAGES = 2000
MAX_CHARS = 20_000_000
_MAX_STAMP_WORDS = 8
# PDFium is not thread-safe, even across documents.
_LOCK = threading.Lock()


def read_pdf(content: bytes, max_pages: int = MAX_PAGES) -> ParsedDocument:
    """Reads paragraphs, headings and tables, each anchored at its page."""
    import pypdfium2 as pdfium  # type: ignore[import-untyped]

    pages, unread, chars = [], [], 0
    try:
        with _LOCK, closing(pdfium.PdfDocument(content)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise BadInputError(f"it has more than {MAX_PAGES:,} pages")
            pdf.init_forms()
            properties = pdf.get_metadata_dict()
            for number, page in enumerate(islice(pdf, max_pages), 1):
                text_page = page.get_textpage()
                if (chars := chars + text_page.count_chars()) > MAX_CHARS:
                    raise BadInputError(f"it has more than {MAX_CHARS:,} characters")
                words = list(_words(text_page, pdfium.raw))
                pages.append(rows := rows_of(words))
                _fill_in(rows, page, pdfium.raw)
                # A scanned page has no text, or a picture and only a stamp or a page number.
                pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                if not rows or (len(words) <= _MAX_STAMP_WORDS and any(pictures)):
                    unread.append(number)
                page.close()
    except (pdfium.PdfiumError, UnicodeError):
        raise BadInputError("it is a damaged PDF, or has a password") from None
    if not any(pages):
        raise BadInputError("it is a PDF without text, such as a scan")
    blocks = blocks_of(without_margins(pages))
    title = title_of(properties["Title"], blocks)
    saved = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", properties["ModDate"] or properties["CreationDate"])
    date = stated_date(blocks) or ("-".join(saved.groups()) if saved else "")
    runs = ([number for _, number in run] for _, run in groupby(enumerate(unread), lambda pair: pair[1] - pair[0]))
    numbers = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return ParsedDocument(title, outlined(title, blocks), (), date, numbers, True)


def _words(text_page: Any, api: Any) -> Iterator[TextRun]:
    """The words in the order of drawing, measured along their own direction, so that a turned page reads alike."""
    page, matrix, x, y = text_page.raw, api.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    text = "".join(chr(min(api.FPDFText_GetUnicode(page, at), 0x10FFFF)) for at in range(text_page.count_chars()))
    # PDFium writes a hyphen at a line's end as \x02, with no space after it.
    for word in re.finditer(r"[^\s\0-\x1f]+\x02?", text):
        api.FPDFText_GetMatrix(page, word.start(), matrix)
        api.FPDFText_GetCharOrigin(page, word.start(), x, y)
        left, bottom, right, top = text_page.get_charbox(word.end() - 1, loose=True)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        size = round(abs(api.FPDFText_GetFontSize(page, word.start())) * math.hypot(matrix.c, matrix.d), 1)
        yield TextRun(
            word[0].replace("\x02", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
            left=x.value * cos + y.value * sin,
            right=max(left * cos, right * cos) + max(bottom * sin, top * sin),
            y=y.value * cos - x.value * sin,
            # Bitmap fonts state a nominal size of 1 or less.
            size=size if size > 1 else 10,
        )


def _fill_in(rows: list[Row], page: Any, api: Any) -> None:
    """Puts each value of a form beside its label or, without one on its line, after its field's name."""
    for index in range(api.FPDFPage_GetAnnotCount(page) if page.formenv else 0):
        field, box = api.FPDFPage_GetAnnot(page, index), api.FS_RECTF()
        api.FPDFAnnot_GetRect(field, box)
        value, tip, name = (
            _string(getattr(api, f"FPDFAnnot_GetFormField{what}"), page.formenv, field)
            for what in ("Value", "AlternateName", "Name")
        )
        kind = api.FPDFAnnot_GetFormFieldType(page.formenv, field)
        if kind in (api.FPDF_FORMFIELD_CHECKBOX, api.FPDF_FORMFIELD_RADIOBUTTON):
            value = "[x]" if api.FPDFAnnot_IsChecked(page.formenv, field) else "[ ]"
        api.FPDFPage_CloseAnnot(field)
        if not value:
            continue
        if row := next((row for row in rows if box.bottom - 2 <= row[0].y <= box.top), None):
            at = max(sum(span.left < box.left for span in row) - 1, 0)
            label = row[at]
            row[at] = label._replace(text=f"{label.text} {value}" if label.left < box.left else f"{value} {label.text}")
        else:
            at = max((at for at, row in enumerate(rows, 1) if row[0].y > box.top), default=0)
            rows.insert(at, [TextRun(f"{tip or name}: {value}", box.left, box.right, box.bottom, 0)])


def _string(function: Any, *arguments: Any) -> str:
    size = function(*arguments, None, 0)
    function(*arguments, buffer := (ctypes.c_ushort * (size // 2))(), size)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())
