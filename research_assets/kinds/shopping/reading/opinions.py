"""What a sentence is about. `providers.sentiment` says whether it praises or complains."""

import re
from collections.abc import Iterable, Iterator, Sequence

from research_assets.kinds.shopping.reading.word_lists import data_file, words
from research_assets.text.caching import once
from research_assets.text.folding import fold
from research_assets.text.word_lists import COMMON, any_of

_DROPPED = re.compile(r"\b(?:[cdjlmns]|qu)'|'s\b")
_TOKEN = re.compile(r"[\w*]+|[,;:.!?()]")
_MIN_STEM, _MAX_STEM, _MAX_KEYWORD_WORDS = 3, 20, 6
_MIN_MENTIONS = 2


def listed_topics(sentence: str, *, category: str, language: str) -> list[str]:
    """The category's topics that the sentence touches, in its order. An unknown category counts as a product."""
    category = category if category in data_file("categories") else "product"
    return list(dict.fromkeys(topic for topics in _scan(sentence, category, language) for topic in topics if topic))


def recurring_topics(sentences: Sequence[str], *, language: str, ignore: Iterable[str] = ()) -> list[list[str]]:
    """For each sentence, the things that it and another name. A thing is the subject of some "the ... is".

    Left out are names, keywords of the listed topics, and phrases that end in a word of `ignore`.
    """
    articles, copulas, links, vague = (words("aspects", p, language) for p in ("articles", "copulas", "links", "vague"))
    subject = re.compile(rf"\b{any_of(articles)} ((?:[^\W\d]+ ){{1,3}}?){any_of(copulas)}\b", re.IGNORECASE)
    unwanted = {word.removesuffix("s") for word in (*vague, *re.findall(r"\w+", " ".join(ignore).lower()))}
    grammar = set(COMMON.words("sentences", "function_words", language)) - set(links)
    things = {found.strip() for sentence in sentences for found in subject.findall(sentence)}
    unread, mentions = {sentence: sentence for sentence in sentences}, {}
    # The longest phrase wins, so "steam wand" is no mention of "wand".
    for thing in sorted(things, key=lambda thing: (-len(thing), thing)):
        parts = thing.lower().split()
        is_common = (thing.islower() or language == "de") and grammar.isdisjoint(parts)
        if is_common and parts[-1].removesuffix("s") not in unwanted and not _is_keyword(thing, language):
            named = re.compile(rf"\b{thing.removesuffix('s')}s?\b", re.IGNORECASE)
            if len(naming := [each for each, rest in unread.items() if named.search(rest)]) >= _MIN_MENTIONS:
                mentions[thing] = naming
                unread |= {each: named.sub(".", unread[each]) for each in naming}
    return [[thing for thing, naming in mentions.items() if each in naming] for each in sentences]


def _is_keyword(phrase: str, language: str) -> bool:
    """Whether the whole phrase is a keyword of some category's topic."""
    scans = (list(_scan(phrase, category, language)) for category in data_file("categories"))
    return any(len(found) == 1 and any(found[0]) for found in scans)


def _scan(text: str, category: str, language: str) -> Iterator[list[str]]:
    """The topics of each longest keyword, and none for each word in between."""
    keywords, rest = _keywords(category, language), _tokens(text.replace("*", " "))
    while rest:
        lengths = (n for n in range(min(len(rest), _MAX_KEYWORD_WORDS), 0, -1) if rest[: n - 1] in keywords)
        phrases = ((*rest[: n - 1], form) for n in lengths for form in _forms(rest[n - 1]))
        found = next(filter(keywords.get, phrases), rest[:1])
        yield keywords.get(found, [])
        rest = rest[len(found) :]


@once
def _keywords(category: str, language: str) -> dict[tuple[str, ...], list[str]]:
    """Each keyword's topics, and none for its opening words. A language without lists gets those of all."""
    keywords: dict[tuple[str, ...], list[str]] = {}
    rows = map(str.split, data_file("categories")[category]["topics"])
    for name, topic in [("idioms", ""), *((name, row[0]) for row in rows for name in row)]:
        for phrase in map(_tokens, words("topics", name, language if language in data_file("topics") else None)):
            keywords.setdefault(phrase, []).append(topic)
            for length in range(len(phrase)):
                keywords.setdefault(phrase[:length], [])
    return keywords


def _tokens(text: str) -> tuple[str, ...]:
    """Words without case, accents or apostrophes, and the marks that end a clause."""
    return tuple(_TOKEN.findall(_DROPPED.sub(" ", fold(text.casefold())).replace("'", "")))


def _forms(word: str) -> Iterator[str]:
    """The keywords that would match the word, the most exact first: `clean*` takes any ending."""
    yield word
    for length in range(min(len(word), _MAX_STEM), _MIN_STEM - 1, -1):
        yield from (f"{word[:length]}*", f"*{word[-length:]}")
