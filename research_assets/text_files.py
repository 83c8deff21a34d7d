"""Reads the files that people edit, up to a size limit."""

from io import BufferedIOBase
from itertools import islice
from pathlib import Path

from research_assets.errors import BadInputError

MAX_FILE_BYTES = 64 * 2**20
_CHUNK_BYTES = 2**18


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = read_limited(file, limit)
    except OSError as error:
        raise BadInputError(f"{path} cannot be read: {error.strerror}.") from error
    if len(content) > limit:
        raise BadInputError(f"{path.name} is larger than the limit of {limit // 2**20} MB.")
    return content


def decode_file(content: bytes, name: str) -> str:
    """The text of the file `name`, with plain line ends."""
    import chardet

    # Given the old DOS, Mac and ISO code pages too, chardet reads "£50" in a short file as "ú50", and "µg" as "ľg".
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=True)
    try:
        text = content.decode(found["encoding"] or "utf-8")
    except UnicodeError:
        raise BadInputError(f"{name} is not text in a known encoding. Save it as UTF-8.") from None
    # DOS tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_limited(file: BufferedIOBase, limit: int) -> bytes:
    """The whole file, or a little more than `limit`. Reads in chunks, since `read(limit)` allocates `limit` bytes."""
    return b"".join(islice(iter(lambda: file.read(_CHUNK_BYTES), b""), limit // _CHUNK_BYTES + 1))
