"""Reads the marked queries of `examples/queries/`, and varies them."""

import random
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from research_assets.reading.tagger import CLASSES, MARKS, SHOPPING

LETTERS = dict(zip("tmubcpdwnxr", MARKS, strict=True))
Part = tuple[str | None, str]
"""A mark, or None for context, and its words."""


@dataclass(frozen=True)
class Example:
    language: str
    label: str
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(words for _, words in self.parts)

    @property
    def spans(self) -> list[tuple[str, int, int]]:
        found, start = [], 0
        for mark, words in self.parts:
            if mark:
                found.append((mark, start, start + len(words)))
            start += len(words)
        return found

    @property
    def bucket(self) -> int:
        """From 0 to 99. It stays the same as other examples are added."""
        return zlib.crc32(self.text.lower().encode()) % 100


def read_examples() -> list[Example]:
    examples = []
    for path in sorted((Path(__file__).parent / "examples" / "queries").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if line.strip() and not line.startswith(";"):
                label, _, marked = line.partition(": ")
                example = Example(path.name[:2], label, _parts(marked.strip()))
                if label not in (*CLASSES, "change") or re.search(r"[][]", example.text):
                    raise ValueError(f"{path.name}: cannot read {line!r}")
                examples.append(example)
    return examples


def _parts(marked: str) -> tuple[Part, ...]:
    """An excluded item inside the thing parts it: "[t alternative to] [x Notion]"."""
    parts: list[Part] = []
    marks: list[str | None] = [None]
    for piece in re.split(rf"(\[[{''.join(LETTERS)}] |\])", marked):
        if piece == "]":
            marks.pop()
        elif re.fullmatch(r"\[. ", piece):
            marks.append(LETTERS[piece[1]])
        else:
            before, words, after = re.fullmatch(r"(\s*)(.*?)(\s*)", piece).groups()
            parts += [(None, before), (marks[-1], words), (None, after)] if marks[-1] else [(None, piece)]
    return tuple(part for part in parts if part[1])


class Augmenter:
    """Swaps spans and clauses between examples, and types them less carefully."""

    def __init__(self, examples: list[Example], seed: int) -> None:
        self.random = random.Random(seed)
        self.spans, self.clauses = defaultdict(list), defaultdict(list)
        for example in examples:
            for mark, words in example.parts:
                if mark and not (mark == "thing" and _names_an_item(example)):
                    self.spans[_pool(example, mark)].append(words)
            if example.label in SHOPPING:
                for clause in _clauses(example):
                    marks = {mark for mark, _ in clause} - {None}
                    if marks <= {"must", "budget", "use", "cheap"} and (marks or len(clause[0][1].split()) > 3):
                        self.clauses[example.language, example.label].append(clause)

    def varied(self, example: Example) -> Example:
        chance, parts = self.random.random, list(example.parts)
        if chance() < 0.65:
            swaps = {}  # Each mention of the same words gets the same others.
            for at, (mark, words) in enumerate(parts):
                pool = mark and not (mark == "thing" and _names_an_item(example)) and self.spans[_pool(example, mark)]
                if pool:
                    parts[at] = mark, swaps.setdefault(words, self._one_of(pool) if chance() < 0.5 else words)
        if (clauses := self.clauses[example.language, example.label]) and len(example.text) < 110 and chance() < 0.25:
            clause, gap = self.random.choice(clauses), (None, self.random.choice([", ", ", ", ". "]))
            if len(clause) == 1 and not clause[0][0] and chance() < 0.4:
                parts = [*clause, gap, *parts]
            elif parts[-1][0] or parts[-1][1][-1].isalnum():
                parts = [*parts, gap, *clause]
        if chance() < 0.1:
            parts = [(mark, words if mark else re.sub(r"[,.?!](?= |$)", "", words)) for mark, words in parts]
        case = self.random.choices([str, str.lower, str.upper, str.title], [75, 20, 2, 3])[0]
        parts = [(mark, case(re.sub(r"[a-z]{5,}", self._mistyped, words))) for mark, words in parts if words]
        if chance() < 0.15:
            parts[0] = parts[0][0], parts[0][1][0].upper() + parts[0][1][1:]
        if example.label in ("scan", "question") and chance() < 0.4:
            parts[-1] = None, parts[-1][1].rstrip("?") + self.random.choice(["", "?"])
        return replace(example, parts=tuple(parts))

    def _one_of(self, pool: list[str]) -> str:
        """Long spans are rarer and harder, so they are drawn more often."""
        return max(self.random.choices(pool, k=self.random.choice([1, 1, 3])), key=len)

    def _mistyped(self, word: re.Match[str]) -> str:
        if self.random.random() > 0.015:
            return word[0]
        at = self.random.randrange(1, len(word[0]))
        return word[0][:at] + word[0][at + 1 :]


def _names_an_item(example: Example) -> bool:
    return any(mark == "excluded" for mark, _ in example.parts)


def _pool(example: Example, mark: str) -> tuple[str, ...]:
    """Spans of one pool can stand for each other."""
    if mark == "place":
        return (mark,)
    if mark in ("named", "excluded"):
        return "name", example.label
    if mark in ("dates", "cheap", "retracted") or (example.label == "change" and mark != "must"):
        return mark, example.language
    return mark, example.language, "product" if example.label == "change" else example.label


def _clauses(example: Example) -> list[list[Part]]:
    clauses: list[list[Part]] = [[]]
    for mark, words in example.parts:
        first, *others = [words] if mark else re.split(r"[,.?!](?: |$)", words)
        clauses[-1].append((mark, first))
        clauses += [[(None, other)] for other in others]
    return [kept for clause in clauses if (kept := [part for part in clause if part[1]])]
