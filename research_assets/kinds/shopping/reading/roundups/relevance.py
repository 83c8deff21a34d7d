"""Whether a list is about what the query asks for, and in the place that it names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from research_assets.errors import ResearchError
from research_assets.kinds.shopping.reading.query import parse_query
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.folding import fold

_WORD = re.compile(r"[^\W_]+")
_PLURAL = re.compile(r"(?:(?<=\w{3})(?:ies|y|es|e|s|x)|(?<=\w{4})en|(?<=\wv)s)$")
_CLAUSE_END = re.compile(r"[:|?(,&/]|\s(?:[–—-]|and|und|y|et)\s", re.IGNORECASE)
_OPENING_LENGTH = 200

Term = frozenset[str]
"""The stems of one word and of its synonyms and translations."""


@dataclass(frozen=True, slots=True)
class Wish:
    """The words of a query that a fitting list must bear out."""

    kind: tuple[Term, ...] = ()
    """The kind of thing; its head noun comes last."""
    place: Term = frozenset()
    rivals: tuple[Term, ...] = ()
    """Things that the query names: to compare them, or to find alternatives to them."""
    stems: frozenset[str] = frozenset()
    topic: str = ""
    """The kind of thing in the query's words, if they are English, as the model needs."""

    def is_named_by(self, name: str) -> bool:
        """A page called so is about the whole kind of thing, or the whole place, and not about one thing."""
        return bool(self.kind) and not self.rivals and self.stems.issuperset(stems(name))


@lru_cache(maxsize=64)
def wish_of(query: str | None) -> Wish:
    try:
        parsed = parse_query(query or "")
    except ResearchError:
        return Wish()
    named = [*parsed.excluded_items, *parsed.named_items]
    rivals = tuple(frozenset(stems(name)[:1]) for name in named)
    kind = [] if parsed.named_items else _kind_words(parsed.topic, {stem for name in named for stem in stems(name)})
    if parsed.language in ("es", "fr"):
        kind.reverse()
    place = [stem for stem in stems(parsed.location or "") if stem not in _listed("fillers")]
    place = [stem for stem in place if stem not in _listed("place_nouns")] or place
    return Wish(
        tuple(_with_synonyms(stem, "kinds", "varieties") for stem in kind),
        frozenset().union(*(_with_synonyms(stem, "places") for stem in place if len(stem) > 3 or stem == place[-1])),
        rivals,
        frozenset(stems(query or "")),
        parsed.topic if parsed.language == "en" else "",
    )


def is_about(wish: Wish, headlines: Sequence[str], names: Sequence[str], sections: Sequence[str]) -> bool:
    """Whether the list is of the wished kind, judged by its headlines, its items' names and their sections."""
    subjects = [_subject(headline) for headline in headlines]
    # Alternatives to something else may well include the rival.
    witnesses = headlines if any("alternativ" in fold(text) for text in headlines) else (*headlines, *names)
    if any(_holds(text, rival) for rival in wish.rivals for text in witnesses):
        return True
    if not wish.kind:
        return not wish.rivals
    *modifiers, head = wish.kind
    if any(_is_accessory(subject, head, wish) for subject in subjects[:1]):
        return False
    # "Management" or "fan" says little without the word before it; "vacuum" says enough, but for "robot".
    needed = [term for term in modifiers if term in _synonyms("varieties")] if _is_known(head) else modifiers[-1:]
    if not all(_share(headlines, term) or _share(sections, term) >= 0.25 for term in needed):
        return False
    if any(_has(subject, head) for subject in subjects) or _share(names, head) >= 0.3:
        return True
    if is_about_another_kind(wish, headlines):
        return False
    in_headline = any(_holds(headline, head) for headline in headlines)
    if any(_has(subject, modifier) for subject in subjects for modifier in modifiers):
        return in_headline or _share(sections, head) >= 0.2 or not _is_known(head)
    return not any(map(any, subjects)) or (not in_headline and _share(sections, head) >= 0.5)


def is_about_the_kind(wish: Wish, headlines: Sequence[str]) -> bool:
    """Not so for "A weekend in Porto", which names restaurants among much else."""
    terms = [*wish.kind, *wish.rivals]
    if wish.kind and not _is_known(wish.kind[-1]):
        # The headline may have another word for it, so any other word of the query will do, or a "best".
        terms += [frozenset({stem}) for stem in wish.stems - wish.place - _listed("fillers") if len(stem) > 4]
        terms.append(frozenset(stems(" ".join(words("subject", "superlative")))))
    return any(_holds(headline, term) for headline in headlines for term in terms)


def is_about_another_kind(wish: Wish, headlines: Sequence[str]) -> bool:
    others = [kind for kind in _synonyms("kinds") if all(map(kind.isdisjoint, wish.kind))]
    return any(_has(_subject(headline), kind) for headline in headlines for kind in others)


def in_place(wish: Wish, framing: str, sections: Sequence[str]) -> list[bool]:
    """Which items are in the wished place: all, if the page as a whole is about it, else those that name it."""
    if not wish.place or _holds(framing, wish.place):
        return [True] * len(sections)
    named = [_holds(section, wish.place) for section in sections]
    if 2 * sum(named) >= len(named):
        return [True] * len(sections)
    # Further down, a place is more often where the chef trained than where the restaurant is.
    return [_holds(section[:_OPENING_LENGTH], wish.place) for section in sections]


@lru_cache(maxsize=64)
def kind_pattern(wish: Wish, *, or_signs: bool = False) -> re.Pattern[str]:
    """Matches a word for the wished kind of thing, `or_signs` of one, as "menu" is of a restaurant."""
    if not wish.kind:
        return re.compile("(?!)")
    signs = [term for term in _synonyms("signs") if or_signs and term & wish.kind[-1]]
    return re.compile(_pattern(wish.kind[-1].union(*signs)).pattern, re.IGNORECASE)


@lru_cache(maxsize=64)
def other_signs(wish: Wish) -> re.Pattern[str]:
    """Matches the signs of the other kinds that a general article tells of."""
    signs = [term for term in _synonyms("signs") if all(map(term.isdisjoint, wish.kind))]
    return re.compile(_pattern(frozenset().union(*signs)).pattern, re.IGNORECASE)


def stems(text: str) -> list[str]:
    return [_stem(word) for word in _WORD.findall(fold(text))]


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    return _PLURAL.sub("", word)


def _kind_words(topic: str, named: set[str]) -> list[str]:
    telling = [stem for stem in _subject(topic) if stem not in named and len(stem) > 1]
    return [stem for stem in telling if stem not in _listed("vague_nouns")]


def _subject(phrase: str) -> list[str]:
    """What a phrase is about: "grinders" in "best grinders for espresso". An empty word ends each clause."""
    subject: list[str] = []
    for clause in _CLAUSE_END.split(phrase):
        telling: list[str] = []
        for stem in stems(clause):
            if stem in _listed("purposes"):
                if set(telling) - _listed("vague_nouns"):
                    break
            elif stem not in _listed("fillers") and not stem.isdigit():
                telling.append(stem)
        subject += [*telling, ""]
    return subject


def _is_accessory(subject: list[str], head: Term, wish: Wish) -> bool:
    """ "Laptop bags" and "coffee grinders" are neither laptops nor coffee machines."""
    following = [after for word, after in pairwise(subject) if _has([word], head)]
    return bool(following) and all(
        word not in wish.stems and word not in head and (word in _listed("accessories") or _is_other_kind(word, head))
        for word in following
    )


def _is_other_kind(stem: str, head: Term) -> bool:
    return any(stem in kind for kind in _synonyms("kinds") if kind.isdisjoint(head))


def _is_known(term: Term) -> bool:
    return len(term) > 1


def _share(texts: Sequence[str], term: Term) -> float:
    return sum(_holds(text, term) for text in texts) / max(len(texts), 1)


def _holds(text: str, term: Term) -> bool:
    folded = fold(text)
    return any(stem in folded for stem in term) and bool(_pattern(term).search(folded))


def _has(found: Iterable[str], term: Term) -> bool:
    return any(word in term or _pattern(term).search(word) for word in found)


@lru_cache(maxsize=512)
def _pattern(term: Term) -> re.Pattern[str]:
    """A long stem may be part of a compound, as in "Familienhotels"; a short one only takes an ending."""
    either = (re.escape(stem) if len(stem) > 4 else rf"\b{re.escape(stem)}(?:e|s|es|en|y|ies)?\b" for stem in term)
    return re.compile(r"(?<!head)(?<!\bear)(?<!micro)(?:" + "|".join(either) + ")")


def _with_synonyms(stem: str, *purposes: str) -> Term:
    terms = [term for purpose in purposes for term in _synonyms(purpose)]
    exact = (term for term in terms if stem in term)
    compound = (term for term in terms if any(len(word) > 4 and stem.endswith(word) for word in term))
    return next(exact, None) or next(compound, None) or frozenset({stem})


@cache
def _synonyms(purpose: str) -> tuple[Term, ...]:
    return tuple(frozenset(stems(line)) for line in words("subjects", purpose))


@cache
def _listed(purpose: str) -> frozenset[str]:
    return frozenset(stem for word in words("subjects", purpose) for stem in stems(word))
