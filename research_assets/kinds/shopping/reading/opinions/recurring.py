"""Topics that no list foresees: the things that several sentences about one candidate name, such as "steam wand"."""

import re
from collections.abc import Iterable, Sequence

from research_assets.kinds.shopping.reading.opinions.topics import is_listed_keyword
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import COMMON, any_of

_MIN_MENTIONS = 2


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
        if is_common and parts[-1].removesuffix("s") not in unwanted and not is_listed_keyword(thing, language):
            named = re.compile(rf"\b{thing.removesuffix('s')}s?\b", re.IGNORECASE)
            if len(naming := [each for each, rest in unread.items() if named.search(rest)]) >= _MIN_MENTIONS:
                mentions[thing] = naming
                unread |= {each: named.sub(".", unread[each]) for each in naming}
    return [[thing for thing, naming in mentions.items() if each in naming] for each in sentences]
