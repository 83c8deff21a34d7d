"""Reads the answerer's examples. README.md describes the files."""

import json
import random
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from research_assets.reading.chunks import chunks_of
from research_assets.reading.excerpts import Excerpt
from research_assets.reading.jats import read_jats
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of

EXAMPLES = Path(__file__).parent / "examples/answers"
SPELLINGS = {"0": "not said", "same": "no significant difference"}
REVERSED = {"increased": "decreased", "decreased": "increased"}
MAX_EVIDENCE_WORDS, SHARE_SWAPPED, SHARE_REWORDED, SHARE_OF_THE_METHODS = 70, 0.25, 0.35, 0.25
EFFECT_QUESTION = re.compile(r"What was the effect of (.+?) on (.+), compared with (.+)\?")
# An effect is what happened to the outcome, whichever way the question leans.
WORDINGS = (
    "Does {0} reduce {1} compared with {2}?",
    "Does {0} increase {1} compared with {2}?",
    "Does {0} cause less {1} than {2}?",
    "Does {0} cause more {1} than {2}?",
    "Do {0} cause fewer {1} than {2}?",
    "Is {1} lower with {0} than with {2}?",
    "Is {0} associated with higher {1} than {2}?",
    "Does {0} lower {1}?",
    "Does {0} increase {1}?",
    "Do {0} reduce {1}?",
    "Does {0} affect {1}?",
)
OF_THE_METHODS = ("What was the study design?", "How many took part?", "Who was studied?")
# Bare figures do not say that there was no difference, although doctors who saw the whole table marked them so.
STATES_A_RESULT = re.compile(
    r"(?i)signific|\bp\b|\bn\.?s\b|\bnot\b|\bno (?!\w+ group)|neither|none|differ|similar|compara|\bsame|equ|unch|"
    r"\bthan\b|(?:increas|decreas|reduc|improv)e[ds]\b"
)


class Example(NamedTuple):
    task: str
    group: str
    """The passage or the article. A group is trained on or set aside as a whole."""
    passage: str
    question: str
    label: str
    span: tuple[int, int] | None = None
    """Of a value, the places of its first and last word."""

    @property
    def lot(self) -> float:
        """A fixed number from 0 to 1 for the group."""
        return zlib.crc32(self.group.encode()) / 2**32

    def asked(self, chance: random.Random) -> Iterator["Example"]:
        """As the model meets it. An effect is a difference first, and its direction is a second question."""
        question = self.question
        if (parts := EFFECT_QUESTION.fullmatch(question)) and chance.random() < SHARE_REWORDED:
            question = chance.choice(WORDINGS).format(*parts.groups())
        if self.label not in REVERSED:
            yield self._replace(question=question)
            return
        direction = chance.choice(list(REVERSED))
        label = "yes" if direction == self.label else "no"
        yield self._replace(question=question, label="difference")
        yield self._replace(task="directions", question=f"{question} {direction}", label=label)


def read_examples() -> list[Example]:
    return [example for path in sorted(EXAMPLES.glob("*.txt")) for example in _examples_in(path)]


def _examples_in(path: Path) -> Iterator[Example]:
    task, passage = path.stem.split("-")[0], ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("> "):
            passage = " ".join(line[2:].split())
        elif line.startswith("? "):
            question, answer = line[2:].strip().split(" = ", 1)
            span = _span(answer[1:-1], passage) if answer.startswith("[") else None
            label = "value" if span else SPELLINGS.get(answer, answer)
            yield Example(task, passage, passage.replace("`", ""), question, label, span)


def _span(answer: str, passage: str) -> tuple[int, int]:
    """Whole words are preferred to parts of words, and the passage to its context."""
    pattern = ".*?".join(map(re.escape, answer.split(" ... ")))
    places = (passage.find(" :: ") + 1, 0)
    found = (re.compile(form).search(passage, at) for form in (rf"(?<!\w){pattern}(?!\w)", pattern) for at in places)
    start, end = next(filter(None, found)).span()
    return passage.count(" ", 0, start), passage.count(" ", 0, end)


def trial_examples(folder: Path, chance: random.Random) -> Iterator[Example]:
    """The doctors' evidence for each question in `fitting.jsonl`, and sentences of its article that are none."""
    rows = [json.loads(line) for line in (folder / "fitting.jsonl").read_text("utf-8").splitlines()]
    with tarfile.open(folder / "articles.tar.gz") as archive:
        names = {row["article"] for row in rows}
        files = {Path(each.name).name: archive.extractfile(each) for each in archive if Path(each.name).name in names}
        bodies = {name: file.read() for name, file in files.items() if file}
    articles = {name: list(_sentences(body)) for name, body in bodies.items()}
    for row in rows:
        sentences, outcome = articles.get(row["article"], []), set(terms_of(row["outcome"]))
        asked = {row["question"]: row["effect"]}
        if chance.random() < SHARE_SWAPPED:
            swapped = f"{row['comparator']} on {row['outcome']}, compared with {row['intervention']}?"
            asked[f"What was the effect of {swapped}"] = REVERSED.get(row["effect"], row["effect"])
        stated = [each for each in _evidence(row, sentences) if STATES_A_RESULT.search(each.text)]
        for excerpt in stated[:2]:
            for question, effect in asked.items():
                yield Example("trials", row["article"], excerpt.as_read(), question, effect)
        # A result names groups and counts, but does not say who took part.
        for excerpt in stated[2:3] or stated[: chance.random() < SHARE_OF_THE_METHODS]:
            as_abstract = excerpt._replace(context="Abstract").as_read()
            yield Example("trials", row["article"], as_abstract, chance.choice(OF_THE_METHODS), "not said")
        others = [each for other in rows if other["article"] == row["article"] for each in _evidence(other, sentences)]
        others = [
            each for each in others if outcome.isdisjoint(terms_of(each.text)) and each.text not in row["evidence"]
        ]
        terms = set(terms_of(row["question"]))
        before = [each for each in sentences if re.match("(?i)intro|background|[^/]*method", each.context)]
        before.sort(key=lambda each: -len((own := set(terms_of(each.text))) & terms) - 2 * len(own & outcome))
        captions = sorted(
            _captions(bodies.get(row["article"])), key=lambda each: -len(set(terms_of(each.text)) & terms)
        )
        for some in (others, before[:4], captions[:1], captions[1:3]):
            if some:
                yield Example("trials", row["article"], chance.choice(some).as_read(), row["question"], "not said")


def _sentences(article: bytes) -> Iterator[Excerpt]:
    for chunk in chunks_of(read_jats(article).blocks):
        for sentence in split_sentences(chunk.text):
            if len(sentence.split()) <= MAX_EVIDENCE_WORDS and " | " not in sentence:
                yield Excerpt(sentence, " / ".join(chunk.headings[1:3]))


def _captions(article: bytes | None) -> Iterator[Excerpt]:
    """They have all of a question's words, and seldom its answer."""
    for caption in ElementTree.fromstring(article).iter("caption") if article else ():
        for text in split_sentences(" ".join(" ".join(caption.itertext()).split()))[:2]:
            if len(text.split()) <= MAX_EVIDENCE_WORDS and not STATES_A_RESULT.search(text):
                yield Excerpt(text, "Results")


def _evidence(row: dict[str, Any], sentences: list[Excerpt]) -> list[Excerpt]:
    """Each marked text as the sentence that holds it, if there is one. Longer ones are mostly whole tables."""
    found = []
    for text in (" ".join(each.split()) for each in row["evidence"] if 5 < len(each.split()) <= MAX_EVIDENCE_WORDS):
        terms = set(terms_of(text))
        found.append(next((each for each in sentences if terms <= set(terms_of(each.text))), Excerpt(text, "Results")))
    return list(dict.fromkeys(found))
