"""Reads a brief: the question, its sub-criteria, its years and its DOIs. What is none of these is named as unused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from research_assets.errors import BadInputError
from research_assets.kinds.literature.models.task import MAX_BRIEF_CHARS, MAX_CRITERIA, MAX_CRITERION_CHARS, Criterion
from research_assets.kinds.literature.reading.outline import DOI, MARKER, in_sections, lines_of, words_of_line
from research_assets.kinds.literature.reading.vocabulary import FILLER, pattern
from research_assets.kinds.literature.reading.years import unread_years, years_in
from research_assets.models.task import MAX_QUERY_CHARS
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import stop_words

_LABEL = re.compile(r"^\W*(?:(?:research |review )?question|brief|title|R?Q)\W*(?::\W*|$)", re.IGNORECASE)
_ASIDES = ("seeds", "notes")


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


def read_brief(text: str) -> Brief:
    if len(text) > MAX_BRIEF_CHARS:
        raise BadInputError(f"The brief has {len(text):,} characters. Shorten it to {MAX_BRIEF_CHARS:,} or fewer.")
    question, above, below = _around_question(lines_of(text))
    if not concepts_of(question):
        raise BadInputError("The brief asks nothing. Begin with the question, such as “Does exercise ease depression?”")
    if len(question) > MAX_QUERY_CHARS:
        raise BadInputError(
            f"The question has over {MAX_QUERY_CHARS:,} characters. Put the details on lines of their own."
        )
    brief, stated = Brief(question), list[tuple[str, bool]]()
    brief.years = years_in(question)[0]
    brief.unused = [] if brief.years else unread_years(question)
    lines = (*in_sections(above, "notes"), *in_sections(below, ""))
    for section, clause in (clause for line in lines for clause in _clauses(*line)):
        denies = bool(pattern("denying").match(clause))
        excludes = section == "exclude" or bool(pattern("excluding").search(clause))
        if DOI.search(clause):
            unwanted = excludes or denies
            (brief.excluded if unwanted else brief.seeds).extend(_dois_of(clause, section, excludes=unwanted))
            continue
        years, rest = years_in(clause, excludes=excludes or denies) if section not in _ASIDES else ({}, clause)
        brief.years |= years
        # How a review was run, or in what language, is nothing that an abstract can show.
        if concepts_of(rest) and section not in _ASIDES and not pattern("procedural").search(rest):
            # Under "Include", "No prior surgery" is what a paper must be.
            stated.append((clause, excludes or (denies and section != "include")))
            brief.unused += [] if years else unread_years(clause)
        elif concepts_of(rest) or not years:
            brief.unused.append(clause)
    if all(excludes for _, excludes in stated):
        stated = [*((concept, False) for concept in concepts_of(question)), *stated]
    brief.criteria = _numbered(list(dict.fromkeys(stated)))
    brief.seeds = [doi for doi in dict.fromkeys(brief.seeds) if doi not in brief.excluded]
    return brief


def dois_in(text: str) -> list[str]:
    """Each once, bare and in lower case."""
    return list(dict.fromkeys(unquote(found).rstrip(".,;:!'’_").lower() for found in DOI.findall(text)))


def concepts_of(text: str) -> list[str]:
    """The runs of words that name a subject."""
    empty = stop_words() | FILLER
    tokens = re.findall(r"[^\W_]+(?:-[^\W_]+)*|[^\w\s]", text)
    marked = " ".join("|" if token.lower() in empty or not token[0].isalnum() else token for token in tokens)
    return list(dict.fromkeys(run.strip() for run in marked.split("|") if any(map(str.isalpha, run))))


def _around_question(lines: list[str]) -> tuple[str, list[str], list[str]]:
    """The question, the lines above it and those below. It is labelled, or else asked, or else the first line."""
    plain = [DOI.sub("", words_of_line(line)) for line in lines]
    worded = [at for at, line in enumerate(plain) if any(map(str.isalpha, _LABEL.sub("", line)))]
    if not worded:
        return "", [], []
    labelled = [at for at, line in enumerate(plain) if _LABEL.match(line) and "title" not in line[:8].lower()]
    unlabelled = [at for at in worded if at == worded[0] or not re.match(r"\w+:", plain[at])]
    asked = [
        at
        for at in unlabelled
        if "?" in plain[at] and (at == worded[0] or lines[at][0] == "#" or not MARKER.match(lines[at]))
    ]
    at = next((at for at in worded if labelled and at >= labelled[0]), asked[0] if asked else worded[0])
    head, mark, rest = _LABEL.sub("", words_of_line(lines[at])).rpartition("?")
    if not mark or not rest[:1].isspace() or "http" in head.rpartition(" ")[2]:
        head, mark, rest = head + mark + rest, "", ""
    # Its DOIs are read with the words around them, which say whether they are wanted.
    cited = [sentence for sentence in split_sentences(head) if DOI.search(sentence)]
    return " ".join(DOI.sub("", head + mark).split()).strip(" *"), lines[:at], [*cited, rest, *lines[at + 1 :]]


def _clauses(section: str, line: str) -> Iterator[tuple[str, str]]:
    """The line's statements, each after its section."""
    sentences = split_sentences(line)
    # A reference is one statement, however many full stops it has.
    is_reference = section == "seeds" or any(DOI.fullmatch(sentence) for sentence in sentences[1:])
    for sentence in [line] if is_reference else sentences:
        parts = [part.strip(" ,;.") for part in pattern("clauses").split(sentence)]
        # What follows "We excluded" in its sentence is excluded too.
        inside = "exclude" if pattern("excluding").search(parts[0]) else section
        if inside == "exclude" and parts[1:] and re.match(r"\W*[a1i]\)", sentence.removeprefix(parts[0])):
            # The words that lead into a list are no item of it.
            parts = [f"{parts[0]} {part}" if concepts_of(parts[0]) else part for part in parts[1:]]
        yield from ((inside, part) for part in parts if any(map(str.isalnum, part)))


def _dois_of(clause: str, section: str, *, excludes: bool) -> list[str]:
    words = re.sub(r"(?i)\bdois?\b", "", DOI.sub("", clause))
    # A seed counts as a reviewer's 3, so a remark that is not understood must not make one.
    is_wanted = not concepts_of(words) or pattern("wanting").search(words)
    if not excludes and section != "seeds" and (not is_wanted or pattern("doubting").search(words)):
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
