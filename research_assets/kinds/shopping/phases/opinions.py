"""Turns a candidate's reviews into sentiment counts, topics, praise and complaints."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Candidate, Remark, SentimentCounts, Task, Topic
from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.phases.dossier import Sighting, naming_context
from research_assets.kinds.shopping.providers.sentiment import Side, model_for, sides_of
from research_assets.kinds.shopping.reading.opinions import listed_topics, recurring_topics
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.models.findings import Reader
from research_assets.reading.judge import SURE, chances_of
from research_assets.text.folding import fold, letters_of
from research_assets.text.sentences import guess_language, split_sentences

# For each candidate. Judging is the costliest thing that a mission computes, at about 20 ms a sentence.
_MAX_CONS, _MAX_PROS, _MAX_BY_USERS, _MAX_BY_EDITORS, _MAX_SOUGHT = 6, 3, 24, 8, 6
_MIN_CHARS, _MAX_CHARS = 12, 240
_SAME_REVIEW_CHARS = 80
_MAX_TOPICS, _MAX_QUOTES = 8, 5
_NO_SIDE = Side("neutral", 0)


@dataclass
class Sentence:
    """One sentence of a page and, once it is judged, its side and topics."""

    text: str
    page: Sighting
    language: str
    review: str | None = None
    """The opening of the review that it is a sample of. None if it was chosen for its side."""
    filed: Sentiment | None = None
    """The side that its page lists it under."""
    side: Side = _NO_SIDE
    topics: Sequence[str] = ()
    model: str | None = None
    """None where no model read it."""

    @property
    def quote(self) -> Remark:
        by: Reader = "local_model" if self.model else "rules"
        return Remark(text=self.text, source_id=self.page.source.id, by=by, language=self.language)

    @property
    def is_quotable(self) -> bool:
        """The model agrees with the page's list, or is sure by itself."""
        return self.filed == self.side.sentiment if self.filed else self.side.is_sure


def judge_reviews(task: Task, step: Step, candidate: Candidate, sightings: list[Sighting]) -> list[Sentence]:
    """Without the model, a page's own pros and cons keep their side, and all else is neutral."""
    parsed, sentences = task.parsed, _sentences(sightings, task.parsed.language)
    counts = Counter(sentence.language for sentence in sentences)
    # A stray review in another language is not worth the multilingual model's download.
    is_multilingual = parsed.language != "en" or counts["en"] < counts.total() * 2 / 3
    sentences = [sentence for sentence in sentences if sentence.language == "en" or is_multilingual]
    for language in sorted({sentence.language for sentence in sentences}):
        group = [sentence for sentence in sentences if sentence.language == language]
        texts = [sentence.text for sentence in group]
        sides = sides_of(texts, candidate.name, language, step.models())
        recurring = recurring_topics(texts, language=language, ignore=[candidate.name, naming_context(parsed)])
        for at, one in enumerate(group):
            one.side = sides[at] if sides else Side(one.filed or "neutral", 0)
            one.model = model_for(language).repo_id if sides else None
            one.topics = listed_topics(one.text, category=parsed.category, language=language) or recurring[at]
    # An editor's "sounds like it costs far more" reads as a complaint, but not as a problem.
    doubted = [s for s in sentences if s.side.sentiment == "negative" and s.side.is_sure and not _is_announced(s)]
    problems = chances_of([(one.text, "has a problem") for one in doubted], candidate.name, step.models())
    for one, (_, supported) in zip(doubted, problems or (), strict=False):
        one.side = one.side._replace(is_sure=supported >= SURE)
    return sentences


def sentiment_counts(judged: list[Sentence]) -> SentimentCounts:
    return SentimentCounts.model_validate(Counter(one.side.sentiment for one in _counted(judged)))


def topics_of(judged: list[Sentence]) -> list[Topic]:
    counted = _counted(judged)
    counts = Counter(topic for one in counted for topic in one.topics)
    topics = (_topic(name, [one for one in counted if name in one.topics]) for name, _ in counts.most_common())
    return [topic for topic in topics if topic.positive or topic.negative][:_MAX_TOPICS]


def remarks(judged: list[Sentence], sentiment: Sentiment) -> list[Remark]:
    """The pages' own points, and then the surest sentences, a new topic each."""
    quotable = [one for one in judged if one.side.sentiment == sentiment and one.is_quotable]
    listed = sorted((one for one in quotable if one.filed), key=lambda one: not one.side.is_sure)
    by_topic: dict[str, Sentence] = {}
    for one in sorted(quotable, key=lambda one: (not one.topics, -one.side.probability)):
        if not one.filed:
            by_topic.setdefault(next(iter(one.topics), one.text), one)
    kept: dict[str, Remark] = {}
    for one in (*listed, *by_topic.values()):
        text = one.text.casefold()
        if not any(text in other or other in text for other in kept):
            kept[text] = one.quote
    return list(kept.values())[:_MAX_QUOTES]


def _is_announced(complaint: Sentence) -> bool:
    is_editors = any(complaint.text in passage for passage in complaint.page.item.passages)
    return bool(complaint.filed or not is_editors or _reservations(complaint))


def _counted(judged: list[Sentence]) -> list[Sentence]:
    """The sample of the reviews or, where no model read it, the pages' lists."""
    return [one for one in judged if (one.review if one.model else one.filed)]


def _topic(name: str, about: list[Sentence]) -> Topic:
    counts = sentiment_counts(about)
    lead = counts.positive - counts.negative
    sentiment: Sentiment = "positive" if lead > 0 else "negative" if lead < 0 else "neutral"
    typical = max(about, key=lambda one: (one.side.sentiment == sentiment, -len(one.topics), one.side.probability))
    sides = counts.model_dump(exclude={"neutral"})
    return Topic(topic=name, count=len(about), sentiment=sentiment, quote=typical.quote, **sides)


def _sentences(sightings: list[Sighting], language: str) -> list[Sentence]:
    """What is worth judging: the pages' lists, a sample of the reviews, and the editors' reservations."""
    # A seller's or maker's description is not a review.
    independent = [page for page in sightings if not page.own_site]
    editorial = [page for page in independent if page.reading.page.kind in ("roundup", "review")]
    by_users = _reviews(((page, review.text) for page in sightings for review in page.item.reviews), language)
    by_editors = list(_reviews(((page, "\n".join(page.item.passages)) for page in editorial), language))
    prose = list(chain.from_iterable(by_editors))
    chosen: dict[str, Sentence] = {}

    def take(groups: Iterable[list[Sentence]], limit: int) -> None:
        """Each group's first, then each one's second, and so on."""
        in_turn = filter(None, chain.from_iterable(zip_longest(*groups)))
        new = (s for s in in_turn if s.text not in chosen and len(s.text) <= _MAX_CHARS)
        for sentence in islice((s for s in new if s.page.reading.text.holds(s.text)), limit):
            chosen[sentence.text] = sentence

    def listed(page: Sighting, purpose: str, side: Sentiment) -> list[Sentence]:
        headed = (s.text for s in prose if s.page is page and _heading(s.text) in words("pros_cons", purpose))
        points = [*getattr(page.item, purpose), *headed]
        spoken = guess_language(" ".join([*points, *page.item.passages[:3]]), language)
        return [Sentence(text, page, spoken, filed=side) for text in points]

    take((listed(page, "cons", "negative") for page in sightings), _MAX_CONS)
    take((listed(page, "pros", "positive") for page in independent), _MAX_PROS)
    take(islice(by_users, _MAX_BY_USERS // 2), _MAX_BY_USERS)
    take(by_editors, _MAX_BY_EDITORS)
    # Editors come to the faults last, where the sample does not reach.
    doubting = sorted(filter(_reservations, reversed(prose)), key=_reservations, reverse=True)
    take([[Sentence(s.text, s.page, s.language) for s in doubting]], _MAX_SOUGHT)
    return list(chosen.values())


def _reviews(texts: Iterable[tuple[Sighting, str]], default_language: str) -> Iterator[list[Sentence]]:
    """Each review's sentences. One that is seen twice counts once."""
    seen = {""}
    for page, text in texts:
        if (opening := letters_of(text)[:_SAME_REVIEW_CHARS]) not in seen:
            seen.add(opening)
            language = guess_language(text, default_language)
            pieces = chain.from_iterable(map(split_sentences, text.splitlines()))
            yield [Sentence(piece, page, language, opening) for piece in pieces if len(piece) >= _MIN_CHARS]


def _heading(text: str) -> str:
    """As in "Drawbacks: it is loud"."""
    return fold(text.partition(": ")[0]).replace("’", "'") if ": " in text else ""


def _reservations(sentence: Sentence) -> int:
    return len(word_pattern("aspects", "reservations", sentence.language).findall(sentence.text.replace("’", "'")))
