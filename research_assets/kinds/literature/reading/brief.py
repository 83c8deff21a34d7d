"""Reads a brief: the question, its sub-criteria, its years and its DOIs. What is none of these is named as unused."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from research_assets.errors import BadInputError
from research_assets.kinds.literature.models import Criterion
from research_assets.kinds.literature.models.task import MAX_BRIEF_CHARS, MAX_CRITERIA, MAX_CRITERION_CHARS
from research_assets.kinds.literature.reading.vocabulary import listed, pattern
from research_assets.kinds.literature.reading.years import years_in
from research_assets.models.task import MAX_QUERY_CHARS
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import stop_words

# A DOI may hold commas and paired brackets. It ends where the next one begins.
_DOI = re.compile(
    r"(?:https?://\S*?|(?:dx\.)?doi\.org/|doi:?\s?)?\b(10\.\d{4,9}(?:/|%2F)"
    r"""(?:(?![,;](?:doi|http|10\.\d{4}))[^\s()<>\[\]"“”`*|?]|\([^\s()]*\)|<[^\s<>]*>)+)""",
    re.IGNORECASE,
)
_MARKER = re.compile(r"^\s*(?:(?:#+|[-*+>o]|\[[ xX]\]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)])\s+|[•◦▪●·–—\uf0b7]\s*|-(?=\w))+")
_LABEL = re.compile(r"^\W*(?:(?:research |review )?question|brief|title|RQ)\W*(?::\W*|$)", re.IGNORECASE)
_ASIDES = ("seeds", "notes")
_SECTIONS = ("include", "exclude", *_ASIDES)
_MIN_WRAPPED_CHARS = 60
_MAX_HEADING_WORDS = 7


@dataclass
class Brief:
    question: str
    criteria: list[Criterion] = field(default_factory=list)
    seeds: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    """The DOIs of papers to leave out."""
    years: dict[str, int] = field(default_factory=dict)
    """`year_from` and `year_to`, where it gives them."""
    unused: list[str] = field(default_factory=list)


@dataclass
class _Section:
    name: str
    depth: float
    """Of its heading. Markdown's headings are below zero, and a list's marker counts as an indent."""
    has_lines: bool = False
    is_nested: bool = False
    """Whether its lines stand deeper than its heading, so that the next at its depth ends it."""


def read_brief(text: str) -> Brief:
    if len(text) > MAX_BRIEF_CHARS:
        raise BadInputError(f"The brief has {len(text):,} characters. Shorten it to {MAX_BRIEF_CHARS:,} or fewer.")
    question, above, below = _around_question(_lines(text))
    if not concepts_of(question):
        raise BadInputError("The brief asks nothing. Begin with the question, such as “Does exercise ease depression?”")
    if len(question) > MAX_QUERY_CHARS:
        raise BadInputError(
            f"The question has over {MAX_QUERY_CHARS:,} characters. Put the details on lines of their own."
        )
    brief, stated = Brief(question), list[tuple[str, bool]]()
    brief.years = years_in(question)[0]
    lines = (*_in_sections(above, "notes"), *_in_sections(below, ""))
    for section, clause in (clause for line in lines for clause in _clauses(*line)):
        denies = bool(pattern("denying").match(clause))
        excludes = section == "exclude" or bool(pattern("excluding").search(clause))
        if _DOI.search(clause):
            unwanted = excludes or denies
            (brief.excluded if unwanted else brief.seeds).extend(_dois_of(clause, section, excludes=unwanted))
            continue
        years, rest = years_in(clause, excludes=excludes or denies) if section not in _ASIDES else ({}, clause)
        brief.years |= years
        # How a review was run, or in what language, is nothing that an abstract can show.
        if concepts_of(rest) and section not in _ASIDES and not pattern("procedural").search(rest):
            # Under "Include", "No prior surgery" is what a paper must be.
            stated.append((clause, excludes or (denies and section != "include")))
        elif concepts_of(rest) or not years:
            brief.unused.append(clause)
    if all(excludes for _, excludes in stated):
        stated = [*((concept, False) for concept in concepts_of(question)), *stated]
    brief.criteria = _numbered(list(dict.fromkeys(stated)))
    brief.seeds = [doi for doi in dict.fromkeys(brief.seeds) if doi not in brief.excluded]
    return brief


def dois_in(text: str) -> list[str]:
    """Each once, bare and in lower case."""
    return list(dict.fromkeys(unquote(found).rstrip(".,;:!'’_").lower() for found in _DOI.findall(text)))


def concepts_of(text: str) -> list[str]:
    """The runs of words that name a subject."""
    empty = stop_words() | listed("filler")
    tokens = re.findall(r"[^\W_]+(?:-[^\W_]+)*|[^\w\s]", text)
    marked = " ".join("|" if token.lower() in empty or not token[0].isalnum() else token for token in tokens)
    return list(dict.fromkeys(run.strip() for run in marked.split("|") if any(map(str.isalpha, run))))


def _lines(text: str) -> list[str]:
    """The lines with words in them, unwrapped and without comments, front matter or emphasis."""
    text = re.sub(r"<!--.*?-->|\A---\n(?:\w+:[^\n?]*\n)+---\n|\*\*|__", "", text, flags=re.DOTALL)
    text = re.sub(r"(?<=[.;]) (?=(?:in|ex)clu\w+(?: criteria)?:)", "\n", text, flags=re.IGNORECASE)
    lines = [""]
    for line in text.splitlines():
        is_cut = len(lines[-1]) >= _MIN_WRAPPED_CHARS and lines[-1][-1] not in ".?:" and not _DOI.search(lines[-1])
        hangs = line.startswith("  ") and _MARKER.match(lines[-1]) and not lines[-1].endswith(":")
        if (is_cut or hangs) and re.match(r"\s*[a-z(\d](?!\w*:)", line) and not _MARKER.match(line):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line.rstrip())
    # Underlining makes a heading.
    pairs = zip(lines, [*lines[1:], ""], strict=True)
    lines = [
        f"# {line}" if re.fullmatch("={3,}|-{4,}", after) and line[:1].isalpha() else line for line, after in pairs
    ]
    return [line for line in lines if any(map(str.isalnum, line))]


def _bare(line: str) -> str:
    """Its words, without a list's marker. A table's row becomes a label and its value."""
    line = _MARKER.sub("", line).strip(" *_")
    return " ".join((line.strip("| ").replace("|", ":", 1).replace(" :", ":") if line[:1] == "|" else line).split())


def _around_question(lines: list[str]) -> tuple[str, list[str], list[str]]:
    """The question, the lines above it and those below. It is labelled, or else asked, or else the first line."""
    plain = [_DOI.sub("", _bare(line)) for line in lines]
    worded = [at for at, line in enumerate(plain) if any(map(str.isalpha, _LABEL.sub("", line)))]
    if not worded:
        return "", [], []
    labelled = [at for at, line in enumerate(plain) if _LABEL.match(line) and "title" not in line[:8].lower()]
    asked = [
        at
        for at in worded
        if "?" in plain[at] and (at == worded[0] or lines[at][0] == "#" or not _MARKER.match(lines[at]))
    ]
    at = next((at for at in worded if labelled and at >= labelled[0]), asked[0] if asked else worded[0])
    head, mark, rest = _LABEL.sub("", _bare(lines[at])).rpartition("?")
    if not mark or not (concepts_of(rest) and rest[0].isspace()) or "http" in head.rpartition(" ")[2]:
        head, mark, rest = head + mark + rest, "", ""
    # Its DOIs are read with the words around them, which say whether they are wanted.
    cited = [sentence for sentence in split_sentences(head) if _DOI.search(sentence)]
    return " ".join(_DOI.sub("", head + mark).split()).strip(" *"), lines[:at], [*cited, rest, *lines[at + 1 :]]


def _in_sections(lines: list[str], outermost: str) -> Iterator[tuple[str, str]]:
    """Each line but the headings, after the kind of section that it stands in, which may be none."""
    open_ = [_Section(outermost, -math.inf)]
    for line in lines:
        bare, level = _bare(line), len(line) - len(line.lstrip("#"))
        depth = level - 10 if level else len(line) - len(line.lstrip()) + bool(_MARKER.match(line))
        label, colon, rest = _DOI.sub(":", bare, count=1).partition(":")
        name = next((name for name in _SECTIONS if pattern(f"{name}_heading").fullmatch(label.strip(" ."))), "")
        is_alone = not rest and not _DOI.search(bare)
        is_heading = is_alone and bool(name or level or colon)
        while depth <= open_[-1].depth and (open_[-1].is_nested or level or (is_heading and open_[-1].has_lines)):
            open_.pop()
        open_[-1].has_lines, open_[-1].is_nested = True, open_[-1].is_nested or depth > open_[-1].depth
        if is_heading and not name and pattern("excluding").search(label):
            name = "include" if re.search(r"\binclusion", label, re.IGNORECASE) else "exclude"
        if name or is_heading:
            open_.append(_Section(name or open_[-1].name, depth, is_nested=not is_alone))
        if name and not is_alone:
            yield name, bare[len(label) :].lstrip(": ")
        elif not is_heading or (not name and len(label.split()) > _MAX_HEADING_WORDS):
            yield open_[-1].name, bare


def _clauses(section: str, line: str) -> Iterator[tuple[str, str]]:
    """The line's statements, each after its section."""
    sentences = split_sentences(line)
    # A reference is one statement, however many full stops it has.
    is_reference = section == "seeds" or any(_DOI.fullmatch(sentence) for sentence in sentences[1:])
    for sentence in [line] if is_reference else sentences:
        parts = [part.strip(" ,;.") for part in pattern("clauses").split(sentence)]
        # "Exclude a; b" goes on excluding, and "No a; b" need not.
        inside = "exclude" if pattern("excluding").search(parts[0]) else section
        yield from ((inside, part) for part in parts if any(map(str.isalnum, part)))


def _dois_of(clause: str, section: str, *, excludes: bool) -> list[str]:
    if not excludes and section != "seeds" and pattern("doubting").search(_DOI.sub("", clause)):
        raise BadInputError(
            f"The brief does not say clearly whether this paper is wanted: “{clause[:200]}”. "
            "Put its DOI under “Known papers:” or under “Exclude:”."
        )
    return dois_in(clause)


def _numbered(stated: list[tuple[str, bool]]) -> list[Criterion]:
    if len(stated) > MAX_CRITERIA:
        raise BadInputError(f"The brief has {len(stated)} criteria. Shorten it to {MAX_CRITERIA} or fewer.")
    if long := next((text for text, _ in stated if len(text) > MAX_CRITERION_CHARS), None):
        raise BadInputError(f"The criterion “{long[:60]}…” has over {MAX_CRITERION_CHARS:,} characters. Split it.")
    return [Criterion(id=f"c{n}", text=text, excludes=no) for n, (text, no) in enumerate(stated, 1)]
