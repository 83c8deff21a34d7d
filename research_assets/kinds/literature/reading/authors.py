"""Authors' names, in the orders and the lists in which databases write them."""

import html
import re
from collections.abc import Callable
from itertools import zip_longest

_GROUP = re.compile(
    r"\b(?:and|of|for|the|group|consortium|collaborat\w+|committee|society|organi[sz]ation|institute|network|team|"
    r"investigators|association|council|initiative|project|agency|university|foundation)\b|&",
    re.IGNORECASE,
)
_PARTICLES = r"(?:(?:[Vv][ao]n|[Dd]e[rnl]?|d[aiu]|dos|la|le|te[rn]|bin|al) )+"
_SUFFIX = re.compile(r",? (Jr\.?|Sr\.?|2nd|3rd|\dth|III)(?=,|$)")
# Scopus adds an author's number, and Ovid a role.
_NO_NAME = re.compile(r" ?\(\d+\)| ?\[[^\[\]]*\]|,? ?\bet al\b\.?|^others$")


def is_group(author: str) -> bool:
    """Whether the name reads as a body's. "The, Anne" and "Of, B" are people."""
    family, comma, given = _SUFFIX.sub("", author).partition(",")
    return "," in given or bool(_GROUP.search(author) and (not comma or " " in family))


def name_parts(author: str) -> tuple[str, str, str]:
    """The family name, the given names and a suffix, of "Ada King", "King, Ada", "King A.B." or "King AB Jr"."""
    suffix = found[1] if (found := _SUFFIX.search(author)) else ""
    name = _SUFFIX.sub("", author)
    if "," in name or " " not in name:
        family, _, given = name.partition(",")
        return family.strip(), given.strip(), suffix
    words = name.split()
    initials = next((place for place in range(1, len(words)) if all(map(_is_initials, words[place:]))), None)
    # "JOHN DOE" and "J. LI" end in a family name.
    if initials and not (name.isupper() and (_has_dots(words[0]) or (words[-1].isalpha() and len(words[-1]) > 2))):
        return " ".join(words[:initials]), " ".join(words[initials:]), suffix
    family = found[1] if (found := re.search(rf"(?:^| )({_PARTICLES}\S+)$", name)) else words[-1]
    family = words[-1] if family == name and name.count(" ") == 1 and name[0].isupper() else family
    return family, name.removesuffix(family).strip(), suffix


def family_first(author: str) -> str:
    return author if is_group(author) else ", ".join(filter(None, name_parts(author)))


def authors_in(cell: str, *, comma_lists: bool = False) -> list[str]:
    """The names in a field, family name first. One that ends in a comma is a body's, as in RIS.

    `comma_lists` says that "Ada King, Bo Li" is two people, where it might be one with two family names.
    """
    cell = _NO_NAME.sub("", html.unescape(cell)).strip()
    if cell.endswith(",") and (_GROUP.search(cell) or not _has_initials(cell)):
        return [cell] if cell.strip(", ") else []
    pieces = (" ".join(piece.split()).strip(", ") for piece in re.split(r"[;\n]", cell))
    names = (name for piece in pieces for name in _split(piece, comma_lists=comma_lists))
    return [family_first(re.sub(r"(?:(?<=[A-Z]{2})|(?<=[a-z]{3}))\.$", "", name)) for name in names]


def has_comma_lists(column: list[str], note: Callable[[str], None]) -> bool:
    """Whether a comma parts people in a table's column, as its clear cells show. `note` is told if none does."""
    if any(";" in cell for cell in column):
        return False
    doubtful = dict.fromkeys(cell for cell in column if authors_in(cell) != authors_in(cell, comma_lists=True))
    firsts = ((cell, name) for cell in column if doubtful and cell not in doubtful for name in authors_in(cell)[:1])
    inverted = [cell.partition(",")[0] == name.partition(",")[0] for cell, name in firsts if ", " in name]
    if doubtful and not inverted:
        note(f"“{next(iter(doubtful))[:60]}” was read as two authors. If it is one, end it with a semicolon")
    return 2 * sum(inverted) <= len(inverted)


def _split(text: str, *, comma_lists: bool) -> list[str]:
    sides = re.split(r",? (?:and|&) ", text)
    first, comma, _ = text.partition(",")
    has_people = comma and not _GROUP.search(first) and (" " in first or len(sides) > 1 or _has_initials(text))
    is_pair = len(sides) > 1 and all(" " in side and not _GROUP.search(side) for side in sides)
    if _GROUP.search(text) and not (is_pair or has_people):
        return [text]
    names: list[str] = []
    comma_lists = comma_lists or (is_pair and "," not in sides[-1])
    for side in sides:
        parts, is_open = [part.strip() for part in side.split(",") if part.strip()], False
        for part, following in zip_longest(parts, parts[1:], fillvalue=" "):
            if names and _SUFFIX.fullmatch(f" {part}"):
                names[-1] += f", {part}"
            elif names and (is_open or (all(map(_is_initials, part.split())) and not _has_initials(names[-1]))):
                names[-1], is_open = f"{names[-1]}, {part}", False
            else:
                names.append(part)
                is_family = bool(re.fullmatch(rf"(?:{_PARTICLES})?\S+", part))
                is_listed = (comma_lists or len(parts) > 2) and " " in following
                is_open = is_family or not (is_listed or _has_initials(part))
    return names


def _has_initials(text: str) -> bool:
    words = text.replace(",", " ").split()
    # In "DE LA CRUZ" they would be any short word.
    return any(_is_initials(word) and (not text.isupper() or _has_dots(word)) for word in words) or (
        len(words) == 2 and _is_initials(words[1]) and len(words[1]) < 3
    )


def _is_initials(word: str) -> bool:
    letters = re.sub(r"[.\-‐]", "", word)
    return letters.isalpha() and letters.isupper() and len(letters) <= (5 if _has_dots(word) else 4)


def _has_dots(word: str) -> bool:
    return word[1:2] == "."
