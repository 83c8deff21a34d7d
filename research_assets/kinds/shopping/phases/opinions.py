"""Turns a candidate's reviews into sentiment counts, topics and quotes."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Candidate, Opinion, SentimentCounts, Task, Topic
from research_assets.kinds.shopping.models.base import Sentiment
from research_assets.kinds.shopping.phases.dossier import Sighting, naming_context
from research_assets.kinds.shopping.providers.sentiment import load_judge
from research_assets.kinds.shopping.reading.opinions import recurring_topics, tally_opinion
from research_assets.kinds.shopping.reading.opinions.quotable import informs, side_by_heading
from research_assets.models import Quote
from research_assets.store.documents import digest
from research_assets.store.evidence import Reply, Request
from research_assets.text.folding import letters_of
from research_assets.text.sentences import guess_language, split_sentences

# Judging is the costliest thing that a mission computes, and an editor's prose says less per sentence.
_MAX_USER_SENTENCES = 200
_MAX_EDITOR_SENTENCES = 16
_MAX_SENTENCES_PER_REVIEW = 16
_SENTENCE_CHARS = range(12, 400)
_SAME_REVIEW_CHARS = 80
_MAX_TOPICS = 8
_MAX_SOUGHT = 5


@dataclass(frozen=True)
class Sentence:
    quote: Quote
    language: str
    review: int
    """Which review it belongs to."""
    by_editor: bool
    sampled: bool = True
    """False for one that was sought out as a complaint, and so must not be counted."""
    headed: Sentiment | None = None
    """What its own heading says it is. That outranks the model."""
    informs: bool = True


@dataclass(frozen=True)
class Judged:
    sentence: Sentence
    sentiment: Sentiment
    topics: list[str]
    model: str


def judge_reviews(task: Task, step: Step, candidate: Candidate, sightings: list[Sighting]) -> list[Judged]:
    sentences = _sentences(sightings, task.parsed.language)
    sentences += _complaints(sightings, task.parsed.language, sentences)
    sentences = [_placed(sentence, sightings, task.parsed.topic) for sentence in sentences]
    judged: list[Judged] = []
    for language in _languages_needed(task, sentences):
        group = [sentence for sentence in sentences if sentence.language == language]
        texts = [sentence.quote.text for sentence in group]
        model, opinions = _recorded_opinions(task, step, texts, language)
        recurring = recurring_topics(texts, language=language, ignore=[candidate.name, naming_context(task.parsed)])
        judged += [
            Judged(sentence, sentence.headed or opinion.sentiment, opinion.topics or more, model)
            for sentence, opinion, more in zip(group, opinions, recurring, strict=True)
        ]
    return judged


def sentiment_counts(judged: list[Judged]) -> SentimentCounts:
    return SentimentCounts.model_validate(Counter(one.sentiment for one in judged if one.sentence.sampled))


def topics_of(judged: list[Judged]) -> list[Topic]:
    judged = [one for one in judged if one.sentence.sampled]
    counts = Counter(topic for one in judged for topic in one.topics)
    topics = (_topic(name, [one for one in judged if name in one.topics]) for name, _ in counts.most_common())
    return [topic for topic in topics if topic.positive or topic.negative][:_MAX_TOPICS]


def telling_quotes(judged: list[Judged], sentiment: Sentiment) -> list[Quote]:
    """Sentences of that sentiment that can stand alone, a new topic each. One of no known topic comes last."""
    by_topic: dict[str, Quote] = {}
    for one in sorted(
        judged, key=lambda one: (not one.sentence.headed, not one.topics, -_force(one), _quotability(one))
    ):
        if one.sentiment == sentiment and one.sentence.informs and (one.sentence.headed or _is_plain(one)):
            by_topic.setdefault(next(iter(one.topics), ""), one.sentence.quote)
    return list(by_topic.values())


def _force(one: Judged) -> float:
    tally = tally_opinion(one.sentence.quote.text, one.sentence.language)
    return min(abs(tally.praise - tally.complaints), 2)


def _is_plain(one: Judged) -> bool:
    """Editors set scenes and weigh rivals, so only a sentence whose every opinion word agrees is quoted."""
    if not one.sentence.by_editor:
        return True
    tally = tally_opinion(one.sentence.quote.text, one.sentence.language)
    praises, complains = tally.praise >= 1, bool(tally.complaints or tally.bare_negations)
    return praises != complains and (praises if one.sentiment == "positive" else tally.complaints >= 1)


def _topic(name: str, about: list[Judged]) -> Topic:
    counts = sentiment_counts(about)
    lead = counts.positive - counts.negative
    sentiment: Sentiment = "positive" if lead > 0 else "negative" if lead < 0 else "neutral"
    typical = min(about, key=lambda one: (one.sentiment != sentiment, _quotability(one)))
    return Topic(
        topic=name,
        count=len(about),
        sentiment=sentiment,
        positive=counts.positive,
        negative=counts.negative,
        quote=typical.sentence.quote,
    )


def _quotability(one: Judged) -> tuple[int, int]:
    """Lower is better: about one thing, and about a line long."""
    return len(one.topics), abs(len(one.sentence.quote.text) - 90)


def _sentences(sightings: list[Sighting], default_language: str) -> list[Sentence]:
    """A sample from every review in turn. A review or sentence seen twice counts once."""
    by_users = [(s, review.text) for s in sightings for review in s.item.reviews]
    # A seller's or maker's description is not a review.
    editorial = (s for s in sightings if s.reading.page.kind in ("roundup", "review") and not s.own_site)
    by_editors = [(s, "\n".join(s.item.passages)) for s in editorial]
    seen: set[str] = set()
    sample: list[Sentence] = []
    for reviews, limit in ((by_users, _MAX_USER_SENTENCES), (by_editors, _MAX_EDITOR_SENTENCES)):
        split: list[list[Sentence]] = []
        for sighting, text in reviews:
            opening = letters_of(text)[:_SAME_REVIEW_CHARS]
            if opening not in seen and len(split) < limit:
                seen.add(opening)
                language, by_editor = guess_language(text, default_language), reviews is by_editors
                split.append([Sentence(quote, language, len(seen), by_editor) for quote in _quotes(sighting, text)])
        in_turn = filter(None, chain.from_iterable(zip_longest(*split)))
        sample += islice({sentence.quote.text: sentence for sentence in in_turn}.values(), limit)
    return sample


def _complaints(sightings: list[Sighting], language: str, sample: list[Sentence]) -> list[Sentence]:
    """Editors come to the faults last, where the sample does not reach."""
    known = {sentence.quote.text for sentence in sample}
    found = [
        (side_by_heading(text) != "negative", -tally.complaints, Quote(text=text, source_id=sighting.source.id))
        for sighting in sightings
        if sighting.reading.page.kind in ("roundup", "review") and not sighting.own_site
        for text in split_sentences("\n".join(sighting.item.passages))
        if len(text) in _SENTENCE_CHARS and text not in known
        if (
            (tally := tally_opinion(text, language)).complaints >= 1 > tally.praise
            or side_by_heading(text) == "negative"
        )
        and sighting.reading.text.holds(text)
    ]
    quotes = [quote for *_, quote in sorted(found, key=lambda each: each[:2])[:_MAX_SOUGHT]]
    review = sample[-1].review if sample else 0
    return [Sentence(q, guess_language(q.text, language), review, by_editor=True, sampled=False) for q in quotes]


def _placed(sentence: Sentence, sightings: list[Sighting], topic: str) -> Sentence:
    text = sentence.quote.text
    item = next(sighting.item for sighting in sightings if sighting.source.id == sentence.quote.source_id)
    under_pros, under_cons = (any(text in point for point in points) for points in (item.pros, item.cons))
    headed = "positive" if under_pros else "negative" if under_cons else side_by_heading(text)
    return replace(sentence, headed=headed, informs=informs(text, item.name, topic, by_editor=sentence.by_editor))


def _quotes(sighting: Sighting, text: str) -> list[Quote]:
    fitting = (piece for line in text.splitlines() for piece in split_sentences(line) if len(piece) in _SENTENCE_CHARS)
    quotable = islice(filter(sighting.reading.text.holds, fitting), _MAX_SENTENCES_PER_REVIEW)
    return [Quote(text=piece, source_id=sighting.source.id) for piece in quotable]


def _languages_needed(task: Task, sentences: list[Sentence]) -> list[str]:
    """A stray review in another language is not worth the multilingual model's download."""
    counts = Counter(sentence.language for sentence in sentences)
    needs_more = task.parsed.language != "en" or counts["en"] < counts.total() * 2 / 3
    return sorted(language for language in counts if counts[language] and (language == "en" or needs_more))


def _recorded_opinions(task: Task, step: Step, texts: list[str], language: str) -> tuple[str, list[Opinion]]:
    """Through the evidence, so that a resume judges nothing twice and a replay needs no model."""

    def judge() -> Reply:
        model = load_judge(language, download=not (task.config.sample_web or evidence.replaying))
        opinions = model.judge(texts, category=task.parsed.category, language=language)
        body = {"model": model.name, "opinions": [opinion.model_dump() for opinion in opinions]}
        return Reply("ok", json.dumps(body).encode(), "application/json")

    evidence = step.evidence
    request = Request(
        "opinions", "sentiment model", digest(texts), {"category": task.parsed.category, "language": language}
    )
    entry = evidence.recorded(request, judge, offline=True)
    stored = json.loads(evidence.body(entry))
    return stored["model"], [Opinion(**opinion) for opinion in stored["opinions"]]
