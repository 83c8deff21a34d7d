"""Checks that a quote stands on a saved page, and cuts out the piece that shows it."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from math import inf

from research_assets.text.charset import decode

CONTEXT = 100
"""How many characters an excerpt keeps to either side of its quote."""
_JSON_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})++|\\[\"'/\\nrt]")
_TAG = re.compile(r"<!--|-->|</?[a-zA-Z][^<>]*+>")
_MARKDOWN_TARGET = re.compile(r"\]\([^()\s]*+(?: \"[^\"\n]{0,200}\")?\)")
_LONG_ENTITY = re.compile(r"&#\d{9,}")
# White space, characters that do not show, and Markdown's marks.
_IGNORED = r"\s\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff*_`\\\[\]|"
_IGNORED_RUN = re.compile(f"[{_IGNORED}]+")
_KEPT_RUN = re.compile(f"[^{_IGNORED}]+")
_RAISED_DIGITS = re.compile("[⁰¹²³⁴-⁹]+")
_BREAK = "\0"
_BETWEEN_DIGITS = re.compile(rf"(?<=\d)[{_IGNORED}]+(?=\d)")
_NUMBER_GOES_ON = re.compile(rf"\d|[.,'’](?!00?(?!\d))\d|{_BREAK}000(?!\d)")
_NUMBER_BEGAN_EARLIER = re.compile(r"\d[.,'’]?\Z")


class PageText:
    """A page or a provider's reply: HTML, Markdown, plain text or JSON.

    Comparison ignores white space, tags, entities and JSON escapes, but never takes part of a number for the number.
    """

    def __init__(self, body: bytes, content_type: str | None) -> None:
        self._body = body
        self._content_type = content_type

    def holds(self, quote: str) -> bool:
        return self._find(quote) is not None

    def excerpt(self, quote: str) -> str | None:
        """The quote and its neighbouring words, as plain text in which the quote can still be verified."""
        if (found := self._find(quote)) is None:
            return None
        view, start, end = found
        excerpt = view.around(start, end)
        # Context cut in the middle of a tag or an escape can read differently.
        return excerpt if PageText(excerpt.encode(), "text/plain").holds(quote) else quote

    def located(self, quote: str, names: Collection[str] = (), all_names: Collection[str] = ()) -> tuple[str, int, int]:
        """The page as text, and where the quote starts and ends in it: at 0 if it is not there.

        Of equal quotes, it takes the one that follows one of `names` most closely, with none of `all_names` between.
        """
        is_html = "html" in (self._content_type or "html")
        if (found := self._find(quote, ("_rendered",) * is_html + ("_text", "_markup"))) is None:
            return self._rendered.text if is_html else self._source, 0, 0
        view, needle = found[0], _squeezed(_plain(quote))
        start = view.nearest(needle, names, all_names) if names else found[1]
        return view.text, view.place_of(start), view.place_of(start + len(needle) - 1) + 1

    def _find(
        self, quote: str, views: tuple[str, ...] = ("_text", "_markup", "_rendered")
    ) -> "tuple[_View, int, int] | None":
        needle = _squeezed(_plain(quote))
        if not needle:
            return None
        for name in views:
            view: _View = getattr(self, name)
            if (start := next(view.find(needle), None)) is not None:
                return view, start, start + len(needle)
        return None

    @cached_property
    def _source(self) -> str:
        return decode(self._body, self._content_type)

    @cached_property
    def _text(self) -> "_View":
        return _View(_MARKDOWN_TARGET.sub(" ", _plain(_TAG.sub(" ", _unescaped_json(self._source)))))

    @cached_property
    def _markup(self) -> "_View":
        return _View(_plain(self._source))

    @cached_property
    def _rendered(self) -> "_View":
        """The page's visible text. Needed where a script or a broken tag interrupts a quote in the source."""
        from research_assets.text.layout import Layout
        from research_assets.text.markup import parse_html

        return _View(_plain(Layout(parse_html(self._source).body).text))


class _View:
    """One version of the page's text, searched without its white space."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._squeezed = _squeezed(text)

    def find(self, needle: str) -> Iterator[int]:
        start = -1
        while (start := self._squeezed.find(needle, start + 1)) >= 0:
            if not self._cuts_a_number(needle, start):
                yield start

    def nearest(self, needle: str, names: Collection[str], all_names: Collection[str]) -> int:
        own = {_squeezed(_plain(name)).lower() for name in names}
        # Longest first, since one name may begin another.
        every = sorted(own | {_squeezed(_plain(name)).lower() for name in all_names}, key=len, reverse=True)
        named = list(re.finditer("|".join(map(re.escape, filter(None, every))), self._squeezed, re.IGNORECASE))

        def distance(start: int) -> float:
            place = bisect_right(named, start, key=re.Match.start) - 1
            return start - named[place].start() if place >= 0 and named[place][0].lower() in own else inf

        return min(self.find(needle), key=distance)

    def _cuts_a_number(self, needle: str, start: int) -> bool:
        if needle[0].isdecimal() and _NUMBER_BEGAN_EARLIER.search(self._squeezed, max(start - 2, 0), start):
            return True
        return needle[-1].isdecimal() and bool(_NUMBER_GOES_ON.match(self._squeezed, start + len(needle)))

    def place_of(self, squeezed_at: int) -> int:
        left = squeezed_at - self._squeezed.count(_BREAK, 0, squeezed_at)
        for word in _KEPT_RUN.finditer(self.text):
            if left < len(word[0]):
                return word.start() + left
            left -= len(word[0])
        return len(self.text)

    def around(self, start: int, end: int) -> str:
        """The whole words around a span of the squeezed text."""
        first = start - self._squeezed.count(_BREAK, 0, start)
        last = end - self._squeezed.count(_BREAK, 0, end)
        words, seen = [], 0
        for word in _KEPT_RUN.finditer(self.text):
            begins, seen = seen, seen + len(word[0])
            if begins >= last + CONTEXT:
                break
            if seen > first - CONTEXT:
                words.append(word[0][max(first - 2 * CONTEXT - begins, 0) : last + 2 * CONTEXT - begins])
        return " ".join(words)


def _plain(source: str) -> str:
    text = html.unescape(html.unescape(_LONG_ENTITY.sub(" ", _unescaped_json(source))))
    if text.isascii():
        return text.replace(_BREAK, "")
    return unicodedata.normalize("NFKC", _RAISED_DIGITS.sub(r" \g<0>", text)).replace(_BREAK, "")


def _unescaped_json(source: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[0][1] == "u":
            return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
        return " " if escape[0][1] in "nrt" else escape[0][1]

    return _JSON_ESCAPE.sub(character, source)


def _squeezed(text: str) -> str:
    """Removes white space, but leaves a marker between two digits: "4 99" is not "499"."""
    return _IGNORED_RUN.sub("", _BETWEEN_DIGITS.sub(_BREAK, text))
