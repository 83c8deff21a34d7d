"""Reads a download or a file as a document, whatever its format."""

from collections.abc import Callable
from pathlib import PurePath

from research_assets.errors import BadInputError
from research_assets.reading.documents import ParsedDocument
from research_assets.reading.html import read_html
from research_assets.reading.jats import read_jats
from research_assets.reading.markdown import read_markdown, read_notebook
from research_assets.reading.office import read_office, read_sheets
from research_assets.reading.pdf import read_pdf
from research_assets.reading.plain import read_code, read_plain, without_controls
from research_assets.text.charset import decode
from research_assets.text.workbooks import WORKBOOKS
from research_assets.text_files import decode_file

MARKDOWN, PLAIN = "text/markdown; charset=utf-8", "text/plain; charset=utf-8"
TABLES = (".csv", ".tsv", *WORKBOOKS)
_CODE = (
    ".py .pyi .js .jsx .mjs .ts .tsx .vue .java .kt .scala .go .rs .c .h .cc .cpp .hpp .cs .swift .m .rb .php .pl .lua "
    ".r .jl .dart .ex .hs .clj .sh .ps1 .sql .proto .tf"
)
_FROM_TEXT: dict[str, Callable[[str], ParsedDocument]] = {
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    ".mdx": lambda text: read_markdown(text, is_mdx=True),
    ".ipynb": read_notebook,
    **dict.fromkeys((".txt", ".text", ".rst"), read_plain),
    **dict.fromkeys(_CODE.split(), read_code),
}
_FROM_BYTES: dict[str, Callable[[bytes], ParsedDocument]] = {
    ".pdf": read_pdf,
    **dict.fromkeys((".docx", ".pptx"), read_office),
    **dict.fromkeys((".xml", ".nxml"), read_jats),
    **dict.fromkeys((".html", ".htm"), lambda content: read_document(content, "text/html")),
}
SUFFIXES = (*_FROM_BYTES, *TABLES, *_FROM_TEXT)


def read_document(body: bytes, content_type: str | None) -> ParsedDocument:
    """Reads a download by its first bytes and its content type. Raises `BadInputError` if it cannot."""
    content_type = content_type or "text/html"
    if body.startswith(b"%PDF-"):
        return read_pdf(body)
    if body.startswith(b"PK\x03\x04"):
        return read_office(body)
    if "xml" in content_type and "html" not in content_type and b"<article-meta" in body:
        return read_jats(body)
    text = decode(body, content_type).replace("\r\n", "\n")
    if "\0" in text[:2000] and "text" not in content_type and "html" not in content_type:
        raise BadInputError("it is a file of a type that cannot be read")
    reader = read_html if "html" in content_type else read_markdown if "markdown" in content_type else read_plain
    shown = without_controls(text)
    document = reader(shown)
    return document._replace(is_extracted=document.is_extracted or shown != text)


def read_file(content: bytes, name: str) -> ParsedDocument:
    """Reads a file by its suffix, or else as plain text. Raises `BadInputError` if it cannot."""
    suffix = PurePath(name).suffix.lower()
    if suffix in TABLES:
        return read_sheets(content, name)
    if suffix in _FROM_BYTES:
        return _FROM_BYTES[suffix](content)
    return _FROM_TEXT.get(suffix, read_plain)(without_controls(decode_file(content, name)))
