"""Reads and unpacks a body without ever holding more than its limit."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import chain

_STEP_BYTES = 1 << 16
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_UNREAD_ENCODINGS = {"br", "zstd", "compress"}


class BodyError(Exception):
    """The body cannot be used. The message completes a sentence about its sender."""

    def __init__(self, complaint: str, *, retryable: bool = False) -> None:
        super().__init__(complaint)
        self.retryable = retryable


def too_large(max_bytes: int) -> BodyError:
    return BodyError(f"sent more than the limit of {max_bytes / 1e6:g} MB")


def cut_short() -> BodyError:
    return BodyError("cut its reply short", retryable=True)


def read_body(chunks: Iterable[bytes], encoding: str, max_bytes: int, *, truncate: bool) -> bytes:
    """With `truncate`, what lies past the limit is left unread instead of being an error."""
    encodings = {name.strip() for name in encoding.lower().split(",")}
    if encodings & _UNREAD_ENCODINGS:
        raise BodyError("used a compression that was not asked for")
    packed = bool(encodings & {"gzip", "x-gzip", "deflate"})
    body = bytearray()
    for piece in _unpacked(iter(chunks), max_bytes) if packed else chunks:
        body += piece
        if len(body) <= max_bytes:
            continue
        if truncate:
            return bytes(body[:max_bytes])
        if packed:
            raise BodyError(f"sent compressed data that unpacks to more than the limit of {max_bytes / 1e6:g} MB")
        raise too_large(max_bytes)
    return bytes(body)


def _unpacked(chunks: Iterator[bytes], max_bytes: int) -> Iterator[bytes]:
    if not (first := next(filter(None, chunks), b"")):
        return
    # Some servers send "deflate" without the zlib header.
    has_header = first[0] == 0x1F or first[0] & 0x0F == zlib.DEFLATED
    unpacker = zlib.decompressobj(_GZIP_OR_ZLIB if has_header else -zlib.MAX_WBITS)
    received = 0
    for chunk in chain([first], chunks):
        try:
            piece = unpacker.decompress(chunk, _STEP_BYTES)
            while piece:
                yield piece
                piece = b"" if unpacker.eof else unpacker.decompress(unpacker.unconsumed_tail, _STEP_BYTES)
        except zlib.error:
            raise BodyError("sent compressed data that is damaged") from None
        if (received := received + len(chunk)) > max_bytes:
            raise too_large(max_bytes)
    if not unpacker.eof:
        raise cut_short()
