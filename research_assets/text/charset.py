"""Turns a page's bytes into text. Declarations are often wrong, so the bytes themselves have the last word."""

import codecs
import re

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Browsers read each of these labels as a superset, and pages rely on that.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_ALIASES = {"x-sjis": "cp932", "windows-31j": "cp932", "x-gbk": "gbk", "windows-874": "cp874", "iso-8859-8-i": "hebrew"}
# Python also knows codecs that are no charsets, such as rot13 and punycode.
_LEGACY_CHARSET = re.compile(r"cp\d+|iso8859-|iso2022_|koi8-|euc_|gb|big5|mac-")
_IN_HEADER = re.compile(r"charset\s*=\s*[\"']?([\w.:-]{1,40})", re.IGNORECASE)
_IN_MARKUP = re.compile(rb"<(?:meta|\?xml)\s[^<>]{0,200}?(?:charset|encoding)\s{0,3}=[\s\"']{0,4}([\w.:-]{1,40})", re.I)


def decode(body: bytes, content_type: str | None = None) -> str:
    """Trusts a byte order mark, then bytes that form UTF-8, then the header, then the markup."""
    return decode_keeping_utf8(body, content_type)[0]


def decode_keeping_utf8(body: bytes, content_type: str | None = None) -> tuple[str, bytes | None]:
    """The text, and the body too if it is exactly that text in UTF-8."""
    if unicode_charset := _marked_charset(body) or _unmarked_utf16(body):
        return body.decode(unicode_charset, "replace"), None
    as_utf8 = body.decode("utf-8", "replace")
    if _is_mostly_utf8(body, as_utf8):
        return as_utf8, None if "\ufffd" in as_utf8 else body
    fallback = "utf-8" if body.isascii() else "cp1252"
    return body.decode(_declared_charset(body, content_type) or fallback, "replace"), None


def _marked_charset(body: bytes) -> str | None:
    return next((charset for mark, charset in _BYTE_ORDER_MARKS if body.startswith(mark)), None)


def _unmarked_utf16(body: bytes) -> str | None:
    """Markup is ASCII, so in UTF-16 every other byte of it is zero."""
    start = body[:200]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) * 4 <= len(start):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _is_mostly_utf8(body: bytes, as_utf8: str) -> bool:
    """Other charsets seldom form UTF-8 sequences, while a UTF-8 page may hold a few stray bytes."""
    if body.isascii():
        return b"\x1b$" not in body  # ISO-2022 writes Japanese in ASCII bytes
    if "\ufffd" not in as_utf8:
        return True
    broken = as_utf8.count("\ufffd") - body.count("\ufffd".encode())
    beyond_ascii = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    return broken * 3 <= beyond_ascii


def _declared_charset(body: bytes, content_type: str | None) -> str | None:
    labels = _IN_HEADER.findall(content_type or "") + [label.decode() for label in _IN_MARKUP.findall(body[:65536])]
    for label in labels:
        try:
            name = codecs.lookup(_ALIASES.get(label.lower(), label)).name
        except LookupError:
            continue
        name = _SUPERSETS.get(name, name)
        if _LEGACY_CHARSET.match(name):
            return name
    return None
