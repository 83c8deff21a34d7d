"""Reads a brief: the question, its sub-criteria and the DOIs of known papers."""

import re
from dataclasses import dataclass

from research_assets.errors import BadInputError
from research_assets.kinds.literature.models import Criterion
from research_assets.kinds.literature.models.task import MAX_BRIEF_CHARS
from research_assets.kinds.literature.reading.vocabulary import listed, pattern
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import stop_words

_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi:\s?)?(10\.\d{4,9}/(?:[^\s()<>\]]|\([^\s()]*\))+)", re.IGNORECASE)
_MARKER = re.compile(r"^\s*(?:#+|[-*+•]|\d+[.)])\s+")
_LABEL = re.compile(r"^\W*(?:(?:research )?(?:question|brief)|title)\W*(?::\W*|$)", re.IGNORECASE)
_NUMBERED = re.compile(r"[,;]?\s(?:and |or )?\(?(?:\d|[a-e]|i{1,3})\)\s")
_MOST_CRITERIA = 12


@dataclass(frozen=True)
class Brief:
    question: str
    criteria: list[Criterion]
    seeds: list[str]


def read_brief(text: str) -> Brief:
    if len(text) > MAX_BRIEF_CHARS:
        raise BadInputError(f"The brief has {len(text):,} characters. Shorten it to {MAX_BRIEF_CHARS:,} or fewer.")
    seeds = list(dict.fromkeys(found.rstrip(".,;").lower() for found in _DOI.findall(text)))
    # A line that goes on in lower case was wrapped by an editor.
    lines = re.sub(r"(?<![?\n])\n(?=[a-z(])", " ", _DOI.sub("", text)).splitlines()
    lines = [line for line in lines if any(map(str.isalpha, _LABEL.sub("", _MARKER.sub("", line))))]
    if len(lines) > 1 and "?" not in lines[0] and lines[1].rstrip(" *").endswith("?"):
        del lines[0]  # A title above the question.
    question = " ".join(_LABEL.sub("", _MARKER.sub("", lines[0])).strip(" *").split()) if lines else ""
    if not concepts_of(question):
        raise BadInputError("The brief asks nothing. Begin with the question, such as “Does exercise ease depression?”")
    stated = _stated_criteria(lines[1:])
    if all(excludes for _, excludes in stated):
        stated = [*((concept, False) for concept in concepts_of(question)), *stated]
    distinct = list(dict.fromkeys(stated))[:_MOST_CRITERIA]
    criteria = [Criterion(id=f"c{n}", text=text[:1000], excludes=no) for n, (text, no) in enumerate(distinct, 1)]
    return Brief(question, criteria, seeds)


def concepts_of(text: str) -> list[str]:
    """The runs of words that name a subject."""
    empty = stop_words() | listed("filler")
    tokens = re.findall(r"[^\W_]+(?:-[^\W_]+)*|[^\w\s]", text)
    marked = " ".join("|" if token.lower() in empty or not token[0].isalnum() else token for token in tokens)
    return list(dict.fromkeys(run.strip() for run in marked.split("|") if any(map(str.isalpha, run))))


def _stated_criteria(lines: list[str]) -> list[tuple[str, bool]]:
    found, under_exclusions = [], False
    for line in lines:
        bare = _MARKER.sub("", line).strip(" *")
        if line.lstrip().startswith("#") or (bare.endswith(":") and len(bare.split()) < 8):
            under_exclusions = bool(pattern("excluding").search(bare))
            continue
        for sentence in split_sentences(bare):
            excludes = under_exclusions or bool(pattern("excluding").search(sentence))
            parts = (part.strip(" ,;.") for part in _NUMBERED.split(sentence))
            # How a review was run, or in what language, is nothing that an abstract can show.
            found += [
                (part, excludes) for part in parts if concepts_of(part) and not pattern("procedural").search(part)
            ]
    return found
