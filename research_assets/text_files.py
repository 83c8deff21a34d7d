"""Reads text files as people's editors save them."""

import codecs
from io import BufferedIOBase
from itertools import islice
from pathlib import Path

from research_assets.errors import BadInputError

MAX_FILE_BYTES = 64 * 2**20
_PIECE_BYTES = 2**18

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, *, legacy_encoding: str | None = None) -> str:
    """The file's text with plain line ends. `legacy_encoding` is tried if it is not Unicode."""
    try:
        with path.open("rb") as file:
            raw = read_just_past(file, MAX_FILE_BYTES)
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from error
    if len(raw) > MAX_FILE_BYTES:
        raise BadInputError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    try:
        text = raw.decode(_encoding_of(raw))
    except UnicodeDecodeError as error:
        if legacy_encoding is None:
            line = raw.count(b"\n", 0, error.start) + 1
            raise BadInputError(f"{path.name}: line {line} is not UTF-8. Save the file as UTF-8.") from error
        text = raw.decode(legacy_encoding, "replace")
    # DOS tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_just_past(file: BufferedIOBase, limit: int) -> bytes:
    """All of it, or a little more than `limit`. In pieces, since one large read reserves its whole size at once."""
    return b"".join(islice(iter(lambda: file.read(_PIECE_BYTES), b""), limit // _PIECE_BYTES + 1))


def _encoding_of(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    if raw[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if raw[:1] == b"\0" else "utf-8"
