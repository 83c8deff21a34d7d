"""Cuts running text into sentences, and tells which language a sentence is in."""

import re
from collections.abc import Iterator

from research_assets.text.word_lists import COMMON

_STOP = re.compile(r"[.!?…。！？]+[\"'”’»)\]]*")
_NEXT_WORD = re.compile(r"\s{0,9}[\"'“„‘«(\[¿¡]?(\w{1,2}|\S)")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
# Names such as "Hotel de la Plage" say nothing about the language.
_NAME = re.compile(r"\b[A-Z]\w{2,20}(?: (?:[dly]\w{0,2} ){1,2}[A-Z]\w{2,20}){1,3}")
# Abstracts often have a space inside a figure: "9. 6%".
_REST_OF_A_DECIMAL = re.compile(r" \d+(?:%|[),;])")
_LOOK_BACK = 24
# One shared word proves nothing: "La Palma is lovely" is not Spanish.
_MARGIN_OVER_DEFAULT = 2


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, each a verbatim piece of it. A line break always ends one."""
    pieces = (piece.strip() for line in text.splitlines() for piece in _split_line(line))
    return [piece for piece in pieces if any(map(str.isalnum, piece))]


def _split_line(line: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(line):
        if _ends_sentence(line, stop, start):
            yield line[start : stop.end()]
            start = stop.end()
    yield line[start:]


def _ends_sentence(line: str, stop: re.Match[str], start: int) -> bool:
    following = _NEXT_WORD.match(line, stop.end())
    if following is None or stop[0][0] in "。！？":
        return True
    lead = line[max(start, stop.start() - _LOOK_BACK) : stop.start()].replace("(", " ").split()
    before, after = lead[-1] if lead else "", following[1]
    if stop[0] == "." and (_is_abbreviation(before, after) or _is_ordinal(lead)):
        return False
    if stop[0] == "." and before[-1:].isdigit() and _REST_OF_A_DECIMAL.match(line, stop.end()):
        return False
    if not line[stop.end()].isspace():
        # Hurried reviewers leave out the space: "Great pool.The bar was shut."
        return len(before) > 2 and before.isalpha() and before.islower() and len(after) == 2 and after.istitle()
    if after[0].islower():
        # Reviewers also leave out capitals, but after a short word or an ellipsis the sentence more likely goes on.
        return stop[0].strip("!?") in ("", ".") and before.isalpha() and len(before) > 3
    return True


def _is_abbreviation(word: str, after: str) -> bool:
    """A lone capital is not taken for an initial: in reviews it more often ends a model's name."""
    before_number = after[0].isdigit() and word.casefold() in COMMON.words("sentences", "before_numbers")
    return before_number or word.casefold() in COMMON.words("sentences", "abbreviations")


def _is_ordinal(lead: list[str]) -> bool:
    """A list's "1." or the German "im 3. Stock"."""
    if not (lead and lead[-1].isdigit() and len(lead[-1]) <= 2):
        return False
    return len(lead) == 1 or lead[-2].casefold() in COMMON.words("sentences", "before_ordinals")


def guess_language(text: str, default: str = "en") -> str:
    """The language whose function words `text` uses most, or `default` where none is clearly ahead of it."""
    found = set(_WORD.findall(_NAME.sub(" ", text).lower().replace("’", "'")))

    def votes(language: str) -> int:
        return len(found.intersection(COMMON.words("sentences", "function_words", language)))

    best = max(COMMON.data_file("sentences"), key=votes)
    return best if votes(best) - votes(default) >= _MARGIN_OVER_DEFAULT else default
