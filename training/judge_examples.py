"""Reads the judge's examples into the pairs that it is trained on. README.md describes the files."""

import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from research_assets.reading.judge import PRAISE, TONE, as_input
from research_assets.text.terms import terms_of

EXAMPLES = Path(__file__).parent / "examples/judge"
SENTENCES = Path(__file__).parent / "sentences"
# In the order of the publisher's labels.
LABELS = ("-", "+", "0")
OPPOSITE = {"+": "-", "-": "+", "0": "0"}
LATE_TASKS = ("plain", "near", "pairs", "senses")
SHARE_OPPOSITE, SHARE_UNRELATED, SHARE_AS_SENTENCE = 0.45, 0.2, 0.25
PREDICATES = ("has ", "is ", "can ", "comes ", "works ", "offers ")


@dataclass
class Claim:
    wordings: list[str]
    opposites: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Example:
    task: str
    group: str
    """The subject or the passage. A group is trained on or set aside as a whole."""
    label: str
    statement: str
    claim: Claim
    subject: str | None = None
    """None where the claim is a whole sentence."""
    others: list[Claim] = field(default_factory=list)
    """The subject's other claims, of which the statement says nothing."""

    @property
    def lot(self) -> float:
        """A fixed number from 0 to 1 for the group."""
        return zlib.crc32(self.group.encode()) / 2**32

    def pairs(self, chance: random.Random) -> Iterator[tuple[tuple[str, str], int]]:
        """Inputs with their labels, in wordings that differ from one epoch to the next."""
        asked = [(self.claim.wordings, self.label)]
        if self.claim.opposites and "[" not in self.statement and chance.random() < SHARE_OPPOSITE:
            asked.append((self.claim.opposites, OPPOSITE[self.label]))
        if self.others and "[" not in self.statement and chance.random() < SHARE_UNRELATED:
            other = chance.choice(self.others)
            # Nearly any statement may show what kind of thing its subject is.
            if other is not self.claim and not other.wordings[0].startswith("is a"):
                asked.append((other.wordings + other.opposites, "0"))
        for wordings, label in asked:
            claim = chance.choice(wordings)
            texts = (self.statement, claim) if self.subject is None else as_input(self.statement, claim, self.subject)
            # `supports` is asked the same things in whole sentences.
            if claim.startswith(PREDICATES) and "[" not in self.statement and chance.random() < SHARE_AS_SENTENCE:
                texts = texts[0].replace("ITEM", "it"), f"It {claim}{chance.choice(('', '.'))}"
            yield texts, LABELS.index(label)


def unrelated(examples: list[Example], count: int, chance: random.Random) -> Iterator[Example]:
    """Statements paired with the needs of a subject nearby in the files, of which they say nothing."""
    needs = [each for each in examples if each.subject and each.task != "opinions" and "[" not in each.statement]
    for at in chance.sample(range(len(needs)), min(count, len(needs))):
        own, other = needs[at], needs[(at + chance.randint(-150, 150)) % len(needs)]
        wording = chance.choice(other.claim.wordings + other.claim.opposites)
        is_apart = set(terms_of(wording)).isdisjoint(terms_of(" ".join([own.statement, *own.claim.wordings])))
        if is_apart and other.subject != own.subject and not wording.startswith("is a"):
            yield Example("unrelated", own.group, "0", own.statement, Claim([wording]), own.subject)


def tones(examples: list[Example]) -> list[Example]:
    """The ordinary customers' sentences, asked about with no subject."""
    ordinary = (
        each for each in examples if each.claim.wordings == [PRAISE] and (each.task == "near" or not each.subject)
    )
    return [replace(each, claim=Claim([TONE]), subject="", others=[]) for each in ordinary]


def read_examples() -> list[Example]:
    own = [example for path in sorted(EXAMPLES.glob("*.txt")) for example in _examples_in(path)]
    return own + [example for path in sorted(SENTENCES.glob("en-*.txt")) for example in _opinions_in(path)]


def _opinions_in(path: Path) -> Iterator[Example]:
    """The multilingual sentiment classifier's English sentences."""
    label = "0"
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            label = {"[positive]": "+", "[negative]": "-", "[neutral]": "0"}[line]
        elif line and not line.startswith("#"):
            yield Example("opinions", line, label, line, Claim([PRAISE]), "")


def _examples_in(path: Path) -> Iterator[Example]:
    task, subject, passage, claims = path.stem.split("-")[0], "", "", []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        sign, text = line[:1], line[1:].strip()
        kind = "figures" if subject and "[" in (passage or text) and task not in LATE_TASKS else task
        if sign == ">":
            passage = text
        elif sign == "#":
            subject, passage, claims = text.partition(" |")[0].strip(), "", []
        elif sign == "?":
            claims.append(Claim([PRAISE] if text == "praise" else text.split(" | ")))
        elif sign == "!" and claims:
            claims[-1].opposites = text.split(" | ")
        elif sign in LABELS and passage:
            yield Example(kind, subject or passage, sign, passage, Claim([text]), subject or None)
        elif sign in LABELS and claims:
            yield Example(kind, subject or text, sign, text, claims[-1], subject, claims)
        elif sign not in ("", ";"):
            raise ValueError(f"{path.name}, line {number}: {line[:40]!r} is out of place")
