"""How much a video is worth as evidence about an item, and which of its words to quote."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from research_assets.kinds.shopping.models.videos import Chunk, Video
from research_assets.kinds.shopping.reading.locales import page_language
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words
from research_assets.kinds.shopping.reading.names.words import name_words
from research_assets.kinds.shopping.reading.opinions import listed_topics
from research_assets.kinds.shopping.reading.titles import words_extending_name
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.folding import fold

# The first kind of word that a title holds sets its grade.
_GRADES = (("adverts", 0.2), ("reviews", 1.0), ("off_topic", 0.25), ("glances", 0.5), ("comparisons", 0.8))
_PLAIN_GRADE = 0.65
_NAMED_ONLY_IN_DESCRIPTION = 0.4
_NOT_INDEPENDENT = 0.35
_WELL_WATCHED = 100_000

_MIN_WORDS, _USUAL_WORDS, _MAX_WORDS = 20, 32, 60
_LONGEST_PAUSE_S = 20
_SPONSOR_READ_S = 45
# Eight hours or so: a stream's captions would take long to weigh.
_MAX_CHUNKS = 10_000
_MAX_JUDGED = 6
_SENTENCE_END = re.compile(r"[.!?…][\"”»)]?$")


class Excerpt(NamedTuple):
    start_s: int
    text: str
    has_verdict: bool
    """Whether the speaker announces one, as with "I recommend"."""


def video_relevance(video: Video, description: str, names: Sequence[str], context: str = "") -> float:
    """From 0 to 1: how surely this is an independent review of the item that goes by these names."""
    aboutness = _aboutness(names, video.title, description, context)
    independent = not (_is_makers_channel(video.channel, names) or _says(_without_disclaimers(description), "paid"))
    grade = _grade(video.title, " ".join([*names, context])) * (1 if independent else _NOT_INDEPENDENT)
    weight = _length_weight(video.title, video.duration_s) * _audience_weight(video.view_count)
    return round(aboutness * grade * weight, 3)


def _says(text: str, purpose: str) -> bool:
    return bool(word_pattern("videos", purpose).search(fold(text)))


def _aboutness(names: Sequence[str], title: str, description: str, context: str) -> float:
    if any(mentions(title, name, context=context) and not _names_a_sibling(title, name, context) for name in names):
        return 1
    # The review of a successor names this model in its description, and shares a word with it in its title.
    own = {word.text for name in names for word in name_words(name)} - generic_words()
    titled = name_words(title)
    names_another = any(word.text in own or (word.has_digit and not word.text.isdigit()) for word in titled)
    is_roundup = _says(title, "comparisons") and not names_another
    listed = is_roundup and any(mentions(description, name, context=context) for name in names)
    return _NAMED_ONLY_IN_DESCRIPTION if listed else 0


def _names_a_sibling(title: str, name: str, context: str) -> bool:
    """One unknown word stands between the name and the end of its phrase: "Brewer Express Impulse review"."""
    rest = words_extending_name(title, name, context=context)

    def is_title_word(at: int) -> bool:
        text = " ".join(word.text for word in rest[at:])
        return any(word_pattern("videos", purpose).match(text) for purpose in ("chatter", *dict(_GRADES)))

    ends_phrase = len(rest) < 2 or rest[1].after_break or rest[1].text in generic_words() or is_title_word(1)
    return bool(rest) and ends_phrase and not is_title_word(0)


def _without_disclaimers(text: str) -> str:
    return word_pattern("videos", "unpaid").sub(" ", fold(text))


def _grade(title: str, own: str) -> float:
    """The item's own words do not count: the review of a bike trailer is no trailer."""
    for purpose, grade in _GRADES:
        pattern = word_pattern("videos", purpose)
        if set(pattern.findall(_without_disclaimers(title))) - set(pattern.findall(fold(own))):
            return grade
    return _PLAIN_GRADE


def _is_makers_channel(channel: str, names: Sequence[str]) -> bool:
    """The channel's name, without "Official" or a country, is how the item's name begins."""
    generic = generic_words().union(words("videos", "official"))
    owner = "".join(word.text for word in name_words(channel) if word.text not in generic)
    for name in names:
        own = [word.text for word in name_words(name) if word.text not in generic]
        beginnings = {"".join(own[:end]) for end in range(1, len(own) + 1)}
        if any(owner == start + ending for start in beginnings for ending in ("", *words("videos", "official"))):
            return True
    return False


def _length_weight(title: str, duration_s: int | None) -> float:
    if "#short" in title.lower():
        return 0.3
    if duration_s is None:
        return 0.8
    return 0.3 if duration_s <= 60 else 0.65 if duration_s <= 180 else 1 if duration_s <= 3600 else 0.7


def _audience_weight(view_count: int | None) -> float:
    """Views only break ties: a small channel's review still beats a large one's unboxing."""
    return 0.75 + 0.25 * min(math.log1p(max(view_count or 0, 0)) / math.log(_WELL_WATCHED), 1)


def passages_about(
    chunks: Sequence[Chunk], names: Sequence[str], *, dedicated: bool, context: str = ""
) -> list[Excerpt]:
    """The few passages that are likeliest to judge the item, the likeliest first.

    Unless the video is `dedicated` to this item alone, a passage must open with its name.
    """
    chunks = chunks[:_MAX_CHUNKS]
    language = page_language((), " ".join(chunk.text for chunk in chunks[:200])) or "en"
    weighed = []
    for span in _spans(chunks):
        text = " ".join(chunks[i].text for i in span)
        if (score := _score(text, language)) > 0:
            named = any(_opens_with_name(text, chunks[span.start], name, context) for name in names)
            is_whole = all(i < 0 or _SENTENCE_END.search(chunks[i].text) for i in (span.start - 1, span[-1]))
            if named or dedicated:
                weighed.append((score + named + is_whole, span, text))
    best: dict[str, range] = {}
    for _, span, text in sorted(weighed, key=lambda one: -one[0]):
        if len(best) < _MAX_JUDGED and all(set(span).isdisjoint(taken) for taken in best.values()):
            best.setdefault(text, span)
    return [Excerpt(int(chunks[span.start].start_s), text, _says(text, "verdicts")) for text, span in best.items()]


def _opens_with_name(text: str, first: Chunk, name: str, context: str) -> bool:
    """What is said before the name is about the previous item. The name may run over into the next line."""
    opening = " ".join(text.split()[: len(first.text.split()) + len(name.split()) - 1])
    return mentions(opening, name, context=context) and mentions(text, name, context=context)


def sponsored_lines(chunks: Sequence[Chunk]) -> set[int]:
    """The lines of a sponsor's read, which goes on after the word that gives it away."""
    lines, until_s = set(), -1.0
    for at, chunk in enumerate(chunks):
        until_s = chunk.start_s + _SPONSOR_READ_S if _says(chunk.text, "sponsors") else until_s
        if chunk.start_s <= until_s:
            lines.add(at)
    return lines


def _spans(chunks: Sequence[Chunk]) -> Iterator[range]:
    """From each line, a run of quotable length: to the end of a sentence, where the captions have any."""
    lengths, unquotable = [len(chunk.text.split()) for chunk in chunks], sponsored_lines(chunks)
    for start in range(len(chunks)):
        count, ends = 0, []
        for i in range(start, min(start + _MAX_WORDS, len(chunks))):
            count += lengths[i]
            paused = i > start and chunks[i].start_s - chunks[i - 1].start_s > _LONGEST_PAUSE_S
            if count > _MAX_WORDS or paused or i in unquotable:
                break
            if count >= _MIN_WORDS:
                ends.append((not _SENTENCE_END.search(chunks[i].text), abs(count - _USUAL_WORDS), i + 1))
        if ends:
            yield range(start, min(ends)[-1])


def _score(text: str, language: str) -> float:
    """Words that announce a verdict or a reservation, and known topics. Banter and questions count against."""
    if _says(text, "asides") or _says(text, "sponsors"):
        return 0
    verdicts = len(set(word_pattern("videos", "verdicts").findall(fold(text))))
    has_reservation = bool(word_pattern("aspects", "reservations", language).search(text))
    topics = max(len(listed_topics(text, category=category, language=language)) for category in ("product", "hotel"))
    banter = len(word_pattern("videos", "banter", language).findall(fold(text))) + text.count("?")
    return 2 * min(verdicts, 2) + has_reservation + min(topics, 2) - banter
