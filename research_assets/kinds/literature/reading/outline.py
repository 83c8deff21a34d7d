"""A brief's layout: its lines, and the sections that its headings, labels, lists and tables put them in."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from research_assets.errors import BadInputError
from research_assets.kinds.literature.reading.vocabulary import pattern

# A DOI may hold commas and paired brackets. It ends where the next one begins.
DOI = re.compile(
    r"(?:https?://\S{0,200}?|(?:dx\.)?doi\.org/|doi:?\s?)?\b(10\.\d{4,9}(?:/|%2F)"
    r"""(?:(?![,;](?:doi|http|10\.\d{4}))[^\s()<>\[\]"“”`*|?]|\([^\s()]*\)|<[^\s<>]*>)+)""",
    re.IGNORECASE,
)
MARKER = re.compile(r"^\s*(?:(?:#+|[-*+>o]|\[[ xX]\]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)])\s+|[•◦▪●·–—\uf0b7]\s*|-(?=\w))+")
_SECTIONS = ("include", "exclude", "seeds", "notes")
_MIN_WRAPPED_CHARS = 60
_MAX_LINES_AROUND = 100
_MAX_HEADING_WORDS = 7


@dataclass
class _Section:
    name: str
    depth: float
    """Of its heading. Markdown's headings are below zero, and a list's marker counts as an indent."""
    has_lines: bool = False
    is_nested: bool = False
    """Whether its lines stand deeper than its heading, so that the next at its depth ends it."""


def lines_of(text: str) -> list[str]:
    """The lines with words in them, unwrapped and without comments, front matter or emphasis."""
    text = re.sub(r"<!--.*?-->|\A---\n(?:\w+:[^\n?]*\n)+---\n|\*\*|__", "", text, flags=re.DOTALL)
    text = re.sub(r"(?<=[.;]) (?=(?:in|ex)clu\w+(?: criteria)?:)", "\n", text, flags=re.IGNORECASE)
    lines, typed = [""], list(_without_tables(text.splitlines()))
    width = max((len(line) for line in typed if " " in line and not DOI.search(line)), default=0)
    for at, line in enumerate(typed):
        # An editor wraps a line only where the next word does not fit.
        is_full = any(lines[-3:-1]) and len(" ".join([typed[at - 1], *line.split()[:1]])) > width
        around = lines[-_MAX_LINES_AROUND:], typed[at : at + _MAX_LINES_AROUND]
        if re.fullmatch("={3,}|-{4,}", line) and lines[-1][:1].isalpha():
            lines[-1] = f"# {lines[-1]}"
        elif _continues(line, lines[-1], is_full) or _keeps_side(*around):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line)
    return [line for line in lines if any(map(str.isalnum, line))]


def words_of_line(line: str) -> str:
    return " ".join(MARKER.sub("", line).strip(" *_").split())


def in_sections(lines: list[str], outermost: str) -> Iterator[tuple[str, str]]:
    """Each line but the headings, after the kind of section that it stands in, which may be none."""
    open_ = [_Section(outermost, -math.inf)]
    for line in lines:
        words, level = words_of_line(line), len(line) - len(line.lstrip("#"))
        depth = level - 10 if level else len(line) - len(line.lstrip()) + bool(MARKER.match(line))
        label, *rest = re.split(r":| [-–—] ", DOI.sub(":", words, count=1), maxsplit=1)
        name, is_alone = _section_named(label), not any(rest) and not DOI.search(words)
        is_heading = is_alone and bool(name or level or rest or pattern("unfinished").search(words))
        while depth <= open_[-1].depth and (open_[-1].is_nested or level or (is_heading and open_[-1].has_lines)):
            open_.pop()
        open_[-1].has_lines, open_[-1].is_nested = True, open_[-1].is_nested or depth > open_[-1].depth
        if is_heading and not name and (pattern("excluding").search(label) or pattern("doubting").match(label)):
            name = "exclude"
        if name or is_heading:
            open_.append(_Section(name or open_[-1].name, depth, is_nested=not is_alone))
        if name and not is_alone:
            yield name, words[len(label) :].lstrip(":-–— ")
        elif not is_heading or (not name and len(label.split()) > _MAX_HEADING_WORDS):
            yield open_[-1].name, words


def _section_named(label: str) -> str:
    label = re.sub(r"^[\d.]+ |\(.*\)", "", label).strip(" .")
    return next((name for name in _SECTIONS if pattern(f"{name}_heading").fullmatch(label)), "")


def _continues(line: str, above: str, is_full: bool) -> bool:
    """Whether an editor wrapped the line above."""
    if not above or above[-1] in ".?:" or MARKER.match(line) or DOI.search(above) or re.match(r"\s*\w+:", line):
        return False
    hangs = line.startswith("  ") and bool(MARKER.match(above))
    if re.match(r"\s*[a-z(\d]", line) and (hangs or len(above) >= _MIN_WRAPPED_CHARS):
        return True
    if not (above[0] == "#" or _section_named(words_of_line(above)) or _section_named(line) or DOI.search(line)):
        # However short, a list's item, or a sentence that fills its line or excludes, goes on in lower case.
        is_open = MARKER.match(above) or (above[0].isupper() and (is_full or pattern("excluding").search(above)))
        goes_on = is_open and line.lstrip()[:1].islower() and not pattern("excluding").match(line)
        if line and (goes_on or pattern("unfinished").search(above) or pattern("continuing").match(line)):
            return True
    return "?" in line and bool(pattern("asking").match(above)) and not pattern("asking").match(line)


def _keeps_side(before: list[str], ahead: list[str]) -> bool:
    """Whether the next line ends the statement above, where apart only one of them would exclude."""
    above, line = before[-1], ahead[0]
    rest = list(takewhile(lambda each: each.strip() and not MARKER.match(each) and ":" not in each, ahead))
    if not (rest and re.search(r"[\w,)]$", above) and any(before[:-1])) or "#" in above[0] + line[0]:
        return False
    starts = (pattern(name).match(line.strip()) for name in ("opening", "excluding", "denying"))
    if any(starts) or _section_named(line) or _section_named(words_of_line(above)) or DOI.search(above + line):
        return False
    if above.endswith(",") or (MARKER.match(above) and line.startswith("  ") and not above.startswith(" ")):
        return True
    last = list(in_sections([*filter(str.strip, before), line], ""))[-2:]
    sentences = [words_of_line(above).rpartition(". ")[2], line.partition(". ")[0]]
    sides = [
        name == "exclude" or bool(pattern("excluding").search(s)) for (name, _), s in zip(last, sentences, strict=False)
    ]
    if len(last) < 2 or not (sides[0] != sides[1] or (pattern("denying").match(sentences[0]) and not sides[1])):
        return False
    is_sentence = bool(re.search(r"\.(?: |$)", " ".join(rest)))
    is_in_list = MARKER.match(above) and any(map(MARKER.match, ahead[1:2]))
    if is_in_list or (is_sentence and (". " in words_of_line(above) or not (sides[1] or MARKER.match(above)))):
        return True
    if any(sides) and len(f"{above} {line.split()[0]}") > len(line):
        raise BadInputError(
            f"The brief does not say clearly whether “{line.strip()[:80]}” continues “{above[-80:]}”, and one of them "
            "excludes. Join the two lines, or put an empty line between them."
        )
    return False


def _without_tables(lines: list[str]) -> Iterator[str]:
    """A table's row becomes a label and its value. Under columns such as Include and Exclude, each cell does."""
    columns: list[str] = []
    for line in map(str.rstrip, lines):
        cells = [cell.strip() for cell in re.split(r"[|\t]", line.removeprefix("|"))]
        names = list(map(_section_named, cells))
        if len(cells) > 1 and {"include", "exclude"} <= set(names):
            # The first of three columns says what its row is about, whatever it is called.
            columns = [cell if name else "" for cell, name in zip(cells, names, strict=True)]
            columns[0] = "" if names.count(names[0]) > 1 else columns[0]
        elif columns and len(cells) > 1:
            filled = ((name, cell) for name, cell in zip(columns, cells, strict=False) if cell.strip("-: "))
            yield from (f"{name}: {cell}" for name, cell in filled if name)
        else:
            columns = []
            yield f"{cells[0]}: {'; '.join(filter(None, cells[1:]))}" if line.startswith("|") else line
