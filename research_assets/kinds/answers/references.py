"""Finds what the words of a follow-up stand for: "it", "she", "the second one"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from typing import NamedTuple

from research_assets.errors import BadInputError
from research_assets.reading.names import names_in
from research_assets.rendering.wording import counted
from research_assets.text.terms import stop_words, terms_of

MAX_NAME_CHARS = 200
_MAX_UNQUOTED_WORDS = 6
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_COUNTS = ["two", "three", "four", "five"]
_NOUNS = "one|option|pick|choice|candidate|result|item|paper|study|trial|article|document|source|passage"
_DETERMINER = r"\b(?:the|an?|my|our|your|which|each|any)"
_ROW = (
    rf"\bthe (?:first|top) (?P<count>{'|'.join(_COUNTS)}|[2-5])"
    r"(?: (?:{nouns})s| studies|(?= *[?,.]|$| (?:{verbs})\b))"
    rf"|\bthe (?P<place>{'|'.join(_ORDINALS)}|top|last|\d+(?:st|nd|rd|th))"
    r"(?: (?:{nouns})\b|(?=['’]s\b| *[?,.]|$| (?:{verbs})\b| \w+ than\b))"
    r"|(?:(?<!\w )\b|(?<=\bis )|(?<=\bdoes )|(?<=\babout ))(?:number |no\. ?)(?P<number>\d+)\b|(?<!\w)#(?P<hash>\d+)\b"
    r"|\b(?:the|your) (?P<role>pick|winner|runner-up)\b"
)
_VERBS = "is|are|has|have|do|does|and|or|with|costs?|says?|finds?|compare|differ"
_PRONOUN = r"\b(?:(?:this|that) (?:{nouns})|it|its(?! own)|they|them|their(?! own)|he|him|his|she|her)\b(?:['’]s\b)?"
_PERSONS, _POSSESSIVES = ("he", "him", "his", "she", "her"), ("its", "their", "his")
# "Is it safe to delete the log?" and "Is it true that…" are about no earlier thing.
_EMPTY_IT = re.compile(rf"it(?: is|['’]s)? (?:possible|necessary|(\w+) (?:that\b|to \w+ {_DETERMINER}\b))", re.I)
# In "Does the kettle stop when it boils?" the question has its own antecedent.
_OWN_ANTECEDENT = re.compile(
    rf"{_DETERMINER} .* (?:when|if|because|after|before|while|once|until|and)(?: \w+)?? $", re.I
)


class Turn(NamedTuple):
    """An earlier question of the thread, as it was understood."""

    question: str
    meanings: dict[str, str]
    answer: str


@dataclass(frozen=True)
class Conversation:
    """What a follow-up may refer to."""

    rows: Sequence[str]
    """The names of the mission's candidates, papers or documents, in their order."""
    turns: Sequence[Turn]
    """The latest first."""
    nouns: Sequence[str] = ()
    """What else a row may be called, such as "hotel"."""
    is_ranking: bool = False
    has_pick: bool = False
    """Whether "it" is the first row, until a question is about something else. A scan's "it" is its subject."""


@dataclass
class Understood:
    question: str
    meanings: dict[str, str] = field(default_factory=dict)


def understand(question: str, talk: Conversation) -> Understood:
    """The question with names in place of its references. Those that nothing fits stay as they are."""
    nouns, meanings = "|".join([_NOUNS, *map(re.escape, talk.nouns)]), dict[str, str]()

    def replaced(found: re.Match[str]) -> str:
        words = re.sub(r"['’]s$", "", found[0])
        is_row = any(found.groupdict().values())
        if not (names := _rows_meant(found, talk.rows) if is_row else _antecedents(found, talk, meanings)):
            return found[0]
        meanings[words] = " and ".join(name[:MAX_NAME_CHARS] for name in names)
        following = found.string[found.end() :].lower().split()[:1]
        # Of "her office" and "reports to her", only the first owns something.
        owns = words.lower() in _POSSESSIVES or (words.lower() == "her" and bool(terms_of("".join(following))))
        return " and ".join(map(_as_phrase, names)) + ("'s" if owns else found[0][len(words) :])

    pattern = f"{_ROW}|{_PRONOUN}".format(nouns=nouns, verbs=_VERBS)
    return Understood(re.sub(pattern, replaced, question, flags=re.IGNORECASE), meanings)


def _rows_meant(found: re.Match[str], rows: Sequence[str]) -> Sequence[str]:
    word = next(filter(None, found.groupdict().values())).lower()
    places = {"top": 1, "pick": 1, "winner": 1, "runner-up": 2, "last": len(rows)}
    places |= {each: at for words, start in ((_ORDINALS, 1), (_COUNTS, 2)) for at, each in enumerate(words, start)}
    place = places[word] if word in places else int(word.rstrip("stndrh")[:9])
    if rows and not 1 <= place <= len(rows):
        raise BadInputError(f"“{found[0]}” means nothing here, as the mission has {counted(len(rows), 'row')}.")
    return rows[0 if found["count"] else place - 1 : place]


def _antecedents(found: re.Match[str], talk: Conversation, meanings: dict[str, str]) -> list[str]:
    word, before = found[0].lower(), found.string[: found.start()]
    empty = _EMPTY_IT.match(found.string, found.start())
    # Of a product, "How long does it take to boil a litre?" does ask about the product.
    is_empty = empty and not (talk.is_ranking and empty[1] == "take")
    is_named = meanings or _row_named(before, talk.rows) or names_in(before) or _OWN_ANTECEDENT.search(before)
    if is_empty or found[0] == "IT" or (is_named and not before.endswith((" than ", " to ", " with "))):
        return []
    earlier = (name for turn in talk.turns for name in _subjects(turn, talk, is_person=word in _PERSONS))
    # Of a ranking, "they" are all of its rows, which need no naming.
    is_first = word.startswith(("this", "that")) or (talk.has_pick and word.startswith("it"))
    first = talk.rows[:1] if talk.is_ranking and is_first else ()
    return list(islice(chain(earlier, first), 1))


def _subjects(turn: Turn, talk: Conversation, *, is_person: bool) -> Iterator[str]:
    """What an earlier question and its answer were about, the likeliest first."""
    asks = turn.question.lower().split()[0]
    persons = [name for words, name in turn.meanings.items() if words.lower() in _PERSONS]
    if names_in(f"of {turn.answer}") and asks in (("who", "whom") if is_person else ("which",)):
        yield _row_named(turn.answer, talk.rows) or turn.answer
    if is_person:
        yield from persons
    else:
        yield from (name for name in turn.meanings.values() if name not in persons)
        if talk.is_ranking:
            yield from filter(None, [_row_named(turn.question, talk.rows)])
            return
    yield from (name for name in names_in(turn.question) if not any(name in each for each in turn.meanings.values()))
    if not (is_person or turn.meanings):
        yield from _noun_phrases(turn.question)


def _noun_phrases(question: str) -> Iterator[str]:
    for found in re.finditer(r"(\b(?:does|did|will|can) )?\b(the|an?|my|our) (?=([\w -]+))", question, re.IGNORECASE):
        words = list(takewhile(lambda word: word.lower() not in stop_words(), found[3].split()))
        # After "does", the last word is the verb.
        if words := words[:-1] if found[1] else words:
            yield " ".join([found[2].lower(), *words])


def _row_named(text: str, rows: Sequence[str]) -> str | None:
    """The one row whose name the text gives best, by words that are not in every name."""
    names, said = {row: set(terms_of(row)) for row in rows}, set(terms_of(text))
    capitalized = set(terms_of(" ".join(names_in(text))))
    shares = {row: len(own & said) / len(own) for row, own in names.items() if own & said}
    best = [row for row, share in shares.items() if share == max(shares.values())]
    for row in best if len(best) == 1 else ():
        rare = {term for term in names[row] & said if sum(term in own for own in names.values()) == 1}
        if shares[row] == 1 or (rare and (shares[row] >= 1 / 3 or rare & capitalized)):
            return row
    return None


def _as_phrase(name: str) -> str:
    """A title stands in quotation marks, and loses a question mark that would divide the question."""
    name = name[:MAX_NAME_CHARS]
    return f"“{name.replace('?', ':').rstrip(':')}”" if len(name.split()) > _MAX_UNQUOTED_WORDS or "?" in name else name
