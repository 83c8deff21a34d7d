"""Finds noun phrases without a tagger: an article opens one, and the first word that cannot be a noun ends it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile, takewhile

from research_assets.kinds.shopping.reading.opinions.lexicon import is_opinion_word
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import COMMON

LONGEST_PHRASE = 3
_TOKEN = re.compile(r"[^\W_]+(?:['-][^\W_]+)*|[^\w\s]")
_FRENCH_ARTICLE = re.compile(r"\b[lL]'(?=\w)")
_ENGLISH_ADVERB_OR_PARTICIPLE = re.compile(r"\w{2}(?:[^bp]ly|[^e]ed)$")
_LETTERS_IN_A_NOUN = range(3, 30)
_WORDS_AFTER_ARTICLE = 7

Phrase = tuple[str, ...]


def split_words(sentence: str) -> list[str]:
    """Words and punctuation marks, in their own case."""
    return _TOKEN.findall(_FRENCH_ARTICLE.sub("le ", sentence.replace("’", "'")))


def noun_phrases(tokens: Sequence[str], language: str) -> Iterator[Phrase]:
    """Common nouns only: outside German, a capital letter marks a name."""
    for position, token in enumerate(tokens):
        if token.lower() not in _listed("articles", language):
            continue
        following = tokens[position + 1 : position + 1 + _WORDS_AFTER_ARTICLE]
        if language == "de":
            yield from _capitalised_noun(following)
            continue
        rest = list(dropwhile(lambda word: _is_modifier(word, language), following))
        yield from _english_compound(rest) if language == "en" else _linked_nouns(rest, language)


def _capitalised_noun(following: Sequence[str]) -> Iterator[Phrase]:
    for word in following:
        if word.istitle() and _may_be_noun(word.lower(), "de"):
            yield (word,)
        if not (word.islower() and word.endswith(("e", "en", "er", "es", "em"))):
            return


def _english_compound(rest: Sequence[str]) -> Iterator[Phrase]:
    nouns = list(takewhile(lambda word: _may_be_noun(word, "en"), rest))
    before_copula = len(rest) > len(nouns) and rest[len(nouns)] in _listed("copulas", "en")
    if not before_copula:
        # In "the grinder clogs", a later word in -s is more likely the verb than a plural.
        nouns[1:] = takewhile(lambda word: not word.endswith("s") or word.endswith("ss"), nouns[1:])
    if 0 < len(nouns) <= LONGEST_PHRASE:
        yield tuple(nouns)


def _linked_nouns(rest: Sequence[str], language: str) -> Iterator[Phrase]:
    """The noun comes first in "depósito de agua" and "buse à vapeur". Dutch compounds are one word."""
    if rest and _may_be_noun(rest[0], language):
        linked = len(rest) > 2 and rest[1] in _listed("links", language) and _may_be_noun(rest[2], language)
        yield tuple(rest[: 3 if linked else 1])


def _is_modifier(word: str, language: str) -> bool:
    return word in _listed("modifiers", language) or is_opinion_word(word, language)


def _may_be_noun(word: str, language: str) -> bool:
    return (
        len(word) in _LETTERS_IN_A_NOUN
        and word.islower()
        and word.replace("-", "").isalpha()
        and not _is_function_word(word, language)
        and not _is_modifier(word, language)
        and not (language == "en" and _ENGLISH_ADVERB_OR_PARTICIPLE.search(word))
    )


def _is_function_word(word: str, language: str) -> bool:
    grammar = ("articles", "copulas", "stops")
    return word in COMMON.words("sentences", "function_words", language) or any(
        word in _listed(p, language) for p in grammar
    )


@cache
def _listed(purpose: str, language: str) -> frozenset[str]:
    return frozenset(words("aspects", purpose, language))
