"""Topics that no list foresees: the things that several sentences about one candidate name, such as "steam wand"."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

from research_assets.kinds.shopping.reading.opinions.nouns import LONGEST_PHRASE, Phrase, noun_phrases, split_words
from research_assets.kinds.shopping.reading.opinions.topics import is_listed_keyword
from research_assets.kinds.shopping.reading.word_lists import words

_MAX_TOPICS = 8
_MIN_MENTIONS = 2
_SENTENCES_PER_MENTION = 40


def recurring_topics(sentences: Sequence[str], *, language: str, ignore: Iterable[str] = ()) -> list[list[str]]:
    """For each sentence, the things it names that other sentences name too.

    Left out are keywords of the listed topics, and phrases that end in a word of `ignore`.
    """
    tokens = {sentence: split_words(sentence) for sentence in sentences}
    unwanted = _unwanted_nouns(ignore, language)
    spellings: dict[Phrase, str] = {}
    named: Counter[Phrase] = Counter()
    for sentence_tokens in tokens.values():
        for phrase in dict.fromkeys(noun_phrases(sentence_tokens, language)):
            stems = _stems(phrase)
            if stems[-1] not in unwanted:
                spellings.setdefault(stems, " ".join(phrase))
                named[stems] += 1
    # A single word must follow an article twice: elsewhere it may well be a verb.
    things = {stems for stems, count in named.items() if len(stems) > 1 or count >= _MIN_MENTIONS}
    stemmed = {sentence: _stems(found) for sentence, found in tokens.items()}
    things = set(_recurring([_mentions(found, things) for found in stemmed.values()]))
    mentions = {sentence: _mentions(found, things) for sentence, found in stemmed.items()}
    unlisted = [p for p in _recurring(list(mentions.values())) if not is_listed_keyword(spellings[p], language)]
    kept = unlisted[:_MAX_TOPICS]
    return [[spellings[phrase] for phrase in mentions[sentence] if phrase in kept] for sentence in sentences]


def _unwanted_nouns(ignore: Iterable[str], language: str) -> set[str]:
    own_words = [word for text in ignore for word in split_words(f"{text} {text.replace('-', ' ')}")]
    return set(_stems([*own_words, *words("aspects", "vague", language)]))


def _stems(tokens: Iterable[str]) -> Phrase:
    """Enough to bring most plurals and their singulars together."""
    return tuple(token.lower().removesuffix("s") for token in tokens)


def _mentions(stems: Phrase, things: Container[Phrase]) -> list[Phrase]:
    """The longest match wins, so "steam wand" is no mention of "steam"."""
    found = []
    start = 0
    while start < len(stems):
        phrases = (stems[start : start + length] for length in range(LONGEST_PHRASE, 0, -1))
        phrase = next((phrase for phrase in phrases if phrase in things), ())
        if phrase:
            found.append(phrase)
        start += len(phrase) or 1
    return list(dict.fromkeys(found))


def _recurring(mentions: Sequence[Sequence[Phrase]]) -> list[Phrase]:
    """The most mentioned first. The more sentences there are, the more often a word recurs by chance."""
    enough = max(_MIN_MENTIONS, len(mentions) // _SENTENCES_PER_MENTION)
    counts = Counter(phrase for phrases in mentions for phrase in phrases)
    return [phrase for phrase, count in counts.most_common() if count >= enough]
