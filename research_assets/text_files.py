"""Reads the files that people edit, up to a size limit."""

from io import BufferedIOBase
from itertools import islice
from pathlib import Path

from research_assets.errors import BadInputError

MAX_FILE_BYTES = 64 * 2**20
_CHUNK_BYTES = 2**18
# These files are short. Given more encodings to choose from, charset-normalizer reads "España" as "Espańa".
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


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
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    # The library can rank Windows-1252 above valid UTF-8.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None:
        raise BadInputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    # DOS tools end a file with Ctrl-Z.
    return str(match).lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_limited(file: BufferedIOBase, limit: int) -> bytes:
    """The whole file, or a little more than `limit`. Reads in chunks, since `read(limit)` allocates `limit` bytes."""
    return b"".join(islice(iter(lambda: file.read(_CHUNK_BYTES), b""), limit // _CHUNK_BYTES + 1))
