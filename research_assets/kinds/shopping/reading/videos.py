"""How much a video is worth as evidence about an item, and which of its words to quote."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from research_assets.kinds.shopping.models.videos import Chunk, Video
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.kinds.shopping.reading.names.mentions import words_extending_name
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words
from research_assets.kinds.shopping.reading.names.words import name_words
from research_assets.kinds.shopping.reading.opinions import listed_topics
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.folding import fold
from research_assets.text.sentences import guess_language

# The first kind of word that a title holds sets its grade.
_GRADES = (("adverts", 0.2), ("reviews", 1.0), ("off_topic", 0.25), ("glances", 0.5), ("comparisons", 0.8))
_PLAIN_GRADE, _NAMED_ONLY_IN_DESCRIPTION, _NOT_INDEPENDENT, _UNKNOWN_LENGTH = 0.65, 0.4, 0.35, 0.8
_LENGTHS = ((60, 0.3), (180, 0.65), (3600, 1.0), (math.inf, 0.7))  # up to so many seconds, and the weight
_WELL_WATCHED = 100_000

_MIN_WORDS, _USUAL_WORDS, _MAX_WORDS = 20, 32, 60
_LONGEST_PAUSE_S = 20
_SPONSOR_READ_S = 45
# Eight hours or so: a stream's captions would take long to weigh.
_MAX_CHUNKS = 10_000
_MAX_JUDGED = 6
SENTENCE_END = re.compile(r"[.!?…][\"”»)]?$")


class Excerpt(NamedTuple):
    start_s: int
    text: str
    has_verdict: bool
    """Whether the speaker announces one, as with "I recommend"."""


def video_relevance(video: Video, description: str, names: Sequence[str], context: str = "") -> float:
    """From 0 to 1: how surely this is an independent review of the item that goes by these names."""
    title, told = (word_pattern("videos", "unpaid").sub(" ", fold(text)) for text in (video.title, description))
    # The item's own words do not count: the review of a bike trailer is no trailer.
    own = " ".join([*names, context])
    grade = next((grade for purpose, grade in _GRADES if _says(title, purpose) - _says(own, purpose)), _PLAIN_GRADE)
    grade *= _NOT_INDEPENDENT if _is_makers_channel(video.channel, names) or _says(told, "paid") else 1
    seconds = 0 if "#short" in title else video.duration_s
    length = _UNKNOWN_LENGTH if seconds is None else next(weight for most, weight in _LENGTHS if seconds <= most)
    # Views only break ties: a small channel's review still beats a large one's unboxing.
    audience = 0.75 + 0.25 * min(math.log1p(max(video.view_count or 0, 0)) / math.log(_WELL_WATCHED), 1)
    return round(_aboutness(names, video.title, description, context) * grade * length * audience, 3)


def _says(text: str, purpose: str) -> set[str]:
    return set(word_pattern("videos", purpose).findall(fold(text)))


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

    def ends_at(at: int) -> bool:
        tail = " ".join(word.text for word in rest[at:])
        return not tail or any(word_pattern("videos", purpose).match(tail) for purpose in ("chatter", *dict(_GRADES)))

    return not ends_at(0) and (ends_at(1) or rest[1].after_break or rest[1].text in generic_words())


def _is_makers_channel(channel: str, names: Sequence[str]) -> bool:
    """The channel's name, without "Official" or a country, is how the item's name begins."""
    generic = generic_words().union(endings := words("videos", "official"))
    owner, *own = ([w.text for w in name_words(name) if w.text not in generic] for name in (channel, *names))
    return any("".join(owner) == start + end for each in own for start in accumulate(each) for end in ("", *endings))


def passages_about(
    chunks: Sequence[Chunk], names: Sequence[str], *, dedicated: bool, context: str = ""
) -> list[Excerpt]:
    """The few passages that are likeliest to judge the item, the likeliest first.

    Unless the video is `dedicated` to this item alone, a passage must open with its name.
    """
    chunks = chunks[:_MAX_CHUNKS]
    language = guess_language(" ".join(chunk.text for chunk in chunks[:200]))
    weighed = []
    for span in _spans(chunks):
        text = " ".join(chunks[i].text for i in span)
        if (score := _score(text, language)) > 0:
            # What is said before the name is about the previous item. The name may run over into the next line.
            reach = len(chunks[span.start].text.split()) - 1
            openings = {name: " ".join(text.split()[: reach + len(name.split())]) for name in names}
            named = any(all(mentions(t, name, context=context) for t in (openings[name], text)) for name in names)
            is_whole = all(i < 0 or SENTENCE_END.search(chunks[i].text) for i in (span.start - 1, span[-1]))
            if named or dedicated:
                weighed.append((score + named + is_whole, span, text))
    best: dict[str, range] = {}
    for _, span, text in sorted(weighed, key=lambda one: -one[0]):
        if len(best) < _MAX_JUDGED and all(set(span).isdisjoint(taken) for taken in best.values()):
            best.setdefault(text, span)
    return [
        Excerpt(int(chunks[span.start].start_s), text, bool(_says(text, "verdicts"))) for text, span in best.items()
    ]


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
                ends.append((not SENTENCE_END.search(chunks[i].text), abs(count - _USUAL_WORDS), i + 1))
        if ends:
            yield range(start, min(ends)[-1])


def _score(text: str, language: str) -> float:
    """Words that announce a verdict or a reservation, and known topics. Banter and questions count against."""
    if _says(text, "asides") or _says(text, "sponsors"):
        return 0
    verdicts = len(_says(text, "verdicts"))
    has_reservation = bool(word_pattern("aspects", "reservations", language).search(text))
    topics = max(len(listed_topics(text, category=category, language=language)) for category in ("product", "hotel"))
    banter = len(word_pattern("videos", "banter", language).findall(fold(text))) + text.count("?")
    return 2 * min(verdicts, 2) + has_reservation + min(topics, 2) - banter
